#include "prime_files/copy.hpp"

#include "base/errors.hpp"
#include "io/output/plan_output.hpp"
#include "prime_files/listing.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

constexpr u64 kCopiedBitmapBytes = 8 * blocks::kBitmapBytes;  // in each task

Partition copied_parts(Range range) { return {range, 30 * kCopiedBitmapBytes, 30}; }

}  // namespace

Copy::Copy(Job& job, Readers readers, Range stored, Range whole, const Output& output)
    : job_(job),
      readers_(readers),
      pattern_(readers[0]->origin().pattern),
      frame_(job.frame()),
      stored_(stored),
      whole_(whole),
      output_(output),
      encoding_(job, listing_form(output, pattern_), pattern_,
                largest_member(pattern_, whole_range(output, frame_.numbers(whole)).last),
                output.first_index.value_or(1)) {
  if (!encoding_.has_blocks()) measure();
  plan_output(job, output, layout_named(0));
  plan(firsts());
}

Range Copy::firsts() const { return frame_.offsets(firsts_in(frame_.numbers(stored_), pattern_)); }

// Finds the size of the list, and refuses a format that cannot hold it.
void Copy::measure() {
  const WideRange added = frame_.numbers(whole_.above(stored_.last));
  if (!added.empty()) {
    expected_rows_ = likely_matches(added, &pattern_);
    largest_ = largest_member(pattern_, added.last);
  }
  const WideRange wanted = frame_.numbers(firsts());
  for (const PrimeReader* const reader : readers_) {
    const u64 count = reader->count(wanted);
    if (count == 0) continue;
    const std::vector<u128> last_row = reader->row(reader->rows_below(wanted.first) + count - 1);
    largest_ = std::max(largest_, std::ranges::max(last_row));
    expected_rows_ += count;
  }
  const Format format = encoding_.form().format;
  refuse_if_too_large(format, std::max(largest_, frame_.number(whole_.last)));
  if (format == Format::raw32 && largest_ >= kFirstPrimeAbove32Bits)
    reject("the u32 format ends at 4294967295, and these primes go beyond; choose u64");
}

Layout Copy::layout_named(u64 identity) const {
  const std::string name = formatted("copy {} of files {}", frame_.describe(frame_.numbers(whole_)), identity);
  return encoding_.layout(name, whole_, expected_rows_, largest_);
}

// A journal of version 1.0 has the inputs' names, sizes and times.
Layout Copy::layout() const {
  if (output_.path.empty() || is_written_in_place(output_.path)) return layout_named(0);
  u64 identity = checksum(describe_pattern(pattern_));
  u64 former_identity = 0;
  for (const PrimeReader* const reader : readers_) {
    const u128 start = reader->rows() != 0 ? reader->start_of(0) : 0;
    identity = checksum(formatted("{} {} {}", reader->fingerprint(job_), reader->rows(), start), identity);
    const FileStatus& status = reader->origin().status;
    const std::string stamp = formatted("{} {} {}", reader->origin().path, status.size, status.modified_at[0]);
    former_identity = checksum(stamp, former_identity);
  }
  Layout layout = layout_named(identity);
  layout.former_job = layout_named(former_identity).job;
  return layout;
}

// A .primes file promises all the primes of its range. Another such file has made that promise already, and any
// other input is held to it by the sieve.
bool Copy::is_trusted() const {
  return std::ranges::all_of(
      readers_, [](const PrimeReader* reader) { return reader->origin().stored_range.has_value(); });
}

void Copy::plan(Range rest) {
  planned_ = rest;
  job_.withdraw(stage_);
  if (!encoding_.has_blocks()) {
    const u64 member_bytes = encoding_.rows().batch_bytes_per_row(largest_) / pattern_.members() + 1;
    const u64 slot_bytes = PrimeReader::kMaxChunkMembers * member_bytes;
    stage_ = StoredChunks(readers_, frame_, rest).plan(job_, "copying primes", slot_bytes);
  } else if (is_trusted()) {
    const u64 tasks = copied_parts(rest).count();
    const Footprint memory{.per_worker = kLoadedChunkBytes + kCopiedBitmapBytes,
                           .per_slot = kCopiedBitmapBytes};
    stage_ = job_.plan("copying primes", {"copy blocks", tasks, rest.size()}, memory, tasks / 2);
  } else if (sieve_) {
    sieve_->aim_at(rest);
  } else {
    Query query = encoding_.query(rest);
    query.memory = {.per_worker = kLoadedChunkBytes};
    sieve_.emplace(job_, query);
  }
}

void Copy::run(ListWriter& writer) {
  if (const Range rest = writer.rest() & firsts(); rest != planned_) plan(rest);
  if (!encoding_.has_blocks()) return copy_rows(writer.rows());
  sieve_ ? compare_blocks(writer.blocks()) : copy_blocks(writer.blocks());
}

void Copy::copy_rows(RowWriter& writer) {
  constexpr size_t kRowsInRun = 2048;  // the encoder asks for room for the longest rows
  const StoredChunks chunks(readers_, frame_, planned_);
  PerWorker<LoadedChunk> loaded(stage_.workers);
  writer.write(StageTasks{job_, stage_}, [&](const Task& task, RowWriter::Batch& batch) {
    const auto read = [&](NumbersVisitor visit) {
      for (auto rest = chunks.load(task.number, loaded.get(task.worker)); !rest.empty();) {
        const size_t size = std::min(kRowsInRun * pattern_.members(), rest.size());
        visit(rest.first(size));
        rest = rest.subspan(size);
      }
    };
    encoding_.rows().encode(writer, task.number, read, batch);
  });
}

void Copy::copy_blocks(BlockWriter& writer) {
  struct Worker {
    LoadedChunk loaded;
    Buffer<u8> bitmap{kCopiedBitmapBytes};
  };
  const Partition parts = copied_parts(planned_);
  PerWorker<Worker> workers(stage_.workers);
  writer.write<BlockWriter::Encoded>(StageTasks{job_, stage_}, [&](const Task& task,
                                                                   BlockWriter::Encoded& slot) {
    Worker& worker = workers.get(task.worker);
    const Segment segment = Segment::blank(parts[task.index], worker.bitmap.data());
    const StoredChunks chunks(readers_in(readers_, frame_.numbers(segment.range())), frame_, segment.range());
    for (u64 number = 0; number < chunks.count(); ++number) {
      for (const u64 prime : chunks.load(number, worker.loaded)) segment.add(prime);
    }
    writer.encode(segment, slot);
  });
}

void Copy::compare_blocks(BlockWriter& writer) {
  struct Slot : BlockWriter::Encoded, FaultInOrder {};
  SieveRun& sieve = sieve_.value();  // NOLINT(bugprone-unchecked-optional-access)
  PerWorker<LoadedChunk> loaded(sieve.workers());
  writer.write<Slot>(sieve, [&](const SieveTask& task, Slot& slot) {
    const Segment segment = task.segment();
    const auto read = [&](NumbersVisitor visit) { segment.visit(task.kernels, visit); };
    slot.catch_in([&] { compare_rows(readers_, frame_, segment.range(), loaded.get(task.worker), read); });
    writer.encode(segment, slot);
  });
}

void copy_rows(Readers readers, WideRange range, const Output& output, const Options& options) {
  // Finding a chunk relies on the order, which only an array leaves to be checked.
  for (const PrimeReader* const reader : readers) {
    const bool is_array = is_binary(reader->origin().format) && !reader->origin().stored_range;
    if (is_array && reader->count(range) == reader->rows()) check_file(*reader, options);
  }
  Job job(options);
  const Range whole = job.place(range);
  Copy copy(job, readers, whole, whole, output);
  ListWriter writer(job, copy.encoding(), output, copy.layout(), whole);
  copy.run(writer);
  writer.finish();
}

}  // namespace sievekit::detail::inline prime_files_layer
