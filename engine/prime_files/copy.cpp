#include "prime_files/copy.hpp"

#include "base/errors.hpp"
#include "io/output/plan_output.hpp"
#include "prime_files/write.hpp"

namespace sievekit::detail {
namespace {

class Copy {
 public:
  Copy(Readers readers, WideRange range, const Output& output, const Options& options,
       std::optional<u128> sieved_to)
      : job_(options),
        readers_(readers),
        pattern_(readers[0]->origin().pattern),
        whole_(job_.place({range.first, sieved_to.value_or(range.last)})),
        frame_(job_.frame()),
        stored_(frame_.offsets(range)),
        extends_(sieved_to.has_value()),
        output_(output),
        format_(listing_format(output, pattern_)) {}

  void run() { format_ == Format::primes ? to_blocks() : to_rows(); }

 private:
  // A journal names its inputs by their contents. One that was stored by version 1.0 has their names, sizes and
  // times.
  std::unique_ptr<Sink> open(FunctionRef<Layout(const std::string& job)> layout_of) {
    const auto name = [&](u64 identity) {
      return formatted("copy {} of files {} as {}", frame_.describe(frame_.numbers(whole_)), identity,
                       journal_name_of(format_));
    };
    u64 identity = checksum(describe_pattern(pattern_));
    u64 former = 0;
    for (const PrimeReader* const reader : readers_) {
      if (output_.path.empty() || is_written_in_place(output_.path)) break;
      const PrimeReader::Origin& origin = reader->origin();
      identity = checksum(formatted("{} {} {}", reader->fingerprint(job_), reader->rows(),
                                    reader->rows() != 0 ? reader->start_of(0) : 0),
                          identity);
      former = checksum(formatted("{} {} {}", origin.path, origin.status.size, origin.status.modified_at[0]),
                        former);
    }
    Layout layout = layout_of(name(identity));
    layout.former_job = layout_of(name(former)).job;
    plan_output(job_, output_, layout);
    return Sink::open(output_, layout);
  }

  // A fault in the input leaves nothing that could be resumed.
  static void abandon_on_bad_data(FunctionRef<void()> work, FunctionRef<void()> abandon) {
    try {
      work();
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::bad_data) abandon();
      throw;
    }
  }

  void to_rows() {
    const Range firsts = Query{stored_, Query::Use::segments, &pattern_}.firsts();
    u64 rows = extends_ ? likely_matches(frame_.numbers(whole_.above(stored_.last)), &pattern_) : 0;
    u128 largest = extends_ ? largest_member(pattern_, frame_.number(whole_.last)) : 0;
    for (const PrimeReader* const reader : readers_) {
      const u64 count = reader->count(frame_.numbers(firsts));
      if (count != 0)
        largest = std::max(
            largest,
            std::ranges::max(reader->row(reader->rows_below(frame_.number(firsts.first)) + count - 1)));
      rows += count;
    }
    refuse_if_too_large(format_, std::max(largest, frame_.number(whole_.last)));
    if (format_ == Format::raw32 && largest > u64{kMax32} + (extends_ ? 15 : 0))  // the next prime is 2^32 + 15
      reject("the u32 format ends at 4294967295, and these primes go beyond; choose u64");
    const PrimeRows encoder(job_.kernels(), format_, pattern_, frame_, output_.first_index.value_or(1));
    u64 header_bytes = 0;
    bool has_our_header = false;
    const auto sink = open([&](const std::string& job) {
      Layout layout = encoder.layout(job, rows, largest);
      header_bytes = layout.header.size();
      has_our_header = layout.late_header || readers_[0]->origin().first_bytes.starts_with(layout.header);
      return layout;
    });

    const StoredChunks chunks(readers_, frame_, sink->rest(firsts));
    const u64 row_bytes = encoder.row_bytes(largest) / pattern_.members() + (encoder.numbered() ? 9 : 1);
    const Stage stage = chunks.plan(job_, "copying primes", PrimeReader::kMaxChunkMembers * row_bytes);
    const bool was_copied = extends_ && sink->at().rows > readers_[0]->rows();
    PerWorker<LoadedChunk> loaded(stage.workers);
    RowWriter writer(encoder, *sink, kMax64);
    const auto encode = [&](const Task& task, RowWriter::Encoded& slot) {
      writer.encode(
          task.number,
          [&](NumbersVisitor visit) {
            const auto members = chunks.load(task.number, loaded.get(task.worker));
            for (size_t at = 0, step = 2048 * pattern_.members(); at < members.size(); at += step)
              visit(members.subspan(at, std::min(step, members.size() - at)));
          },
          slot);
    };
    abandon_on_bad_data(
        [&] {
          execute_in_order<RowWriter::Encoded>(
              job_, stage, encode, [&](RowWriter::Encoded& slot) { return writer.reserve(slot); },
              sink->writes_later());
          // Our rows are as short as rows can be, so a file of their size has no room for anything else.
          const bool is_ours =
              has_our_header && header_bytes + sink->finished_body_bytes() == readers_[0]->origin().plain_bytes;
          if (extends_ && !was_copied && !is_ours)
            readers_[0]->refuse(
                "is not laid out as sievekit writes it, so extending it would lose something; convert it "
                "first");
        },
        [&] { sink->abandon(); });
    if (extends_) {
      SieveRun sieve(job_, rows_query(frame_, sink->rest(whole_), pattern_, encoder));
      write_rows(sieve, encoder, *sink, kMax64);
    }
    sink->finish(encoder.late_header(sink->at().rows));
  }

  // A .primes file promises all the primes of its range. Another such file has made that promise already, and
  // any other input is held to it by the sieve.
  void to_blocks() {
    BlockWriter writer(job_.kernels(),
                       open([&](const std::string& job) { return BlockWriter::layout(frame_, whole_, job); }),
                       frame_, whole_);
    const Range rest = writer.rest();
    const bool is_trusted = std::ranges::all_of(
        readers_, [](const PrimeReader* reader) { return reader->origin().stored_range.has_value(); });
    abandon_on_bad_data(
        [&] { is_trusted ? copy_blocks(rest & stored_, writer) : compare_blocks(rest, writer); },
        [&] { writer.abandon(); });
    if (extends_) {
      SieveRun sieve(job_, blocks_query(frame_, rest.above(stored_.last)));
      write_blocks(sieve, writer);
    }
    writer.finish();
  }

  void copy_blocks(Range range, BlockWriter& writer) {
    constexpr u64 kTaskBytes = 8 * blocks::kBitmapBytes;
    const Partition parts(range, 30 * kTaskBytes, 30);
    const Stage stage = job_.plan("copying primes", {"copy blocks", parts.count(), range.size()},
                                  {0, kLoadedChunkBytes + kTaskBytes, kTaskBytes}, parts.count() / 2);
    struct Worker {
      LoadedChunk loaded;
      Buffer<u8> bitmap{kTaskBytes};
    };
    PerWorker<Worker> workers(stage.workers);
    const auto encode = [&](const Task& task, BlockWriter::Encoded& slot) {
      Worker& worker = workers.get(task.worker);
      const Segment segment = Segment::blank(parts[task.index], worker.bitmap.data());
      const StoredChunks chunks(readers_in(readers_, frame_.numbers(segment.range())), frame_, segment.range());
      for (u64 number = 0; number < chunks.count(); ++number) {
        for (const u64 prime : chunks.load(number, worker.loaded)) segment.add(prime);
      }
      writer.encode(segment, slot);
    };
    execute_in_order<BlockWriter::Encoded>(
        job_, stage, encode, [&](BlockWriter::Encoded& slot) { return writer.reserve(slot); },
        writer.writes_later());
  }

  void compare_blocks(Range range, BlockWriter& writer) {
    struct Slot : BlockWriter::Encoded, FaultInOrder {};
    Query query = blocks_query(frame_, range);
    query.memory = {0, kLoadedChunkBytes};
    SieveRun sieve(job_, query);
    PerWorker<LoadedChunk> loaded(sieve.workers());
    const auto encode = [&](const SieveTask& task, Slot& slot) {
      const Segment segment = task.segment();
      slot.catch_in([&] {
        compare_rows(readers_, frame_, segment.range(), loaded.get(task.worker),
                     [&](NumbersVisitor visit) { segment.visit(task.kernels, visit); });
      });
      writer.encode(segment, slot);
    };
    sieve.in_order<Slot>(
        encode, [&](Slot& slot) { return slot.pass() && writer.reserve(slot); }, writer.writes_later());
  }

  Job job_;
  Readers readers_;
  const Pattern& pattern_;
  Range whole_;
  Frame frame_;
  Range stored_;
  bool extends_;
  const Output& output_;
  Format format_;
};

}  // namespace

void copy_rows(Readers readers, WideRange range, const Output& output, const Options& options,
               std::optional<u128> sieved_to) {
  // Finding a chunk relies on the order, which only an array leaves to be checked.
  for (const PrimeReader* const reader : readers) {
    const bool is_array = is_binary(reader->origin().format) && !reader->origin().stored_range;
    if (is_array && reader->count(range) == reader->rows()) check_file(*reader, options);
  }
  Copy(readers, range, output, options, sieved_to).run();
}

}  // namespace sievekit::detail
