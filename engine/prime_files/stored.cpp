#include "prime_files/stored.hpp"

#include "arithmetic/primality.hpp"
#include "base/errors.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

[[noreturn]] void refuse_extra(const PrimeReader& reader, u128 n, const std::string& cause) {
  reader.refuse(formatted("is wrong: {} is extra: {}", n, cause));
}

}  // namespace

StoredChunks::StoredChunks(Readers readers, Frame frame, Range firsts)
    : frame_(frame), firsts_(frame.numbers(firsts)) {
  for (const PrimeReader* const reader : readers) {
    if (const Range chunks = reader->chunks_in(firsts_); !chunks.empty())
      parts_.push_back({reader, chunks, count()});
  }
}

std::span<const u64> StoredChunks::load(u64 number, LoadedChunk& loaded) const {
  const Part& part = *std::prev(std::ranges::upper_bound(parts_, number, {}, &Part::before));
  const std::span<u64> members = part.reader->load(part.chunks.first + number - part.before, firsts_, loaded);
  if (frame_.is_wide()) add_to_each(members, frame_.offset(0));
  return members;
}

Stage StoredChunks::plan(Job& job, const char* method, u64 slot_bytes) const {
  return job.plan(method, {"load chunks", count(), count() * PrimeReader::kMaxChunkMembers},
                  {0, kLoadedChunkBytes, slot_bytes}, count() / 4);
}

Readers readers_in(Readers readers, WideRange firsts) {
  const auto begun_by = [&](u128 n) {
    return static_cast<size_t>(std::ranges::partition_point(readers,
                                                            [&](const PrimeReader* reader) {
                                                              return reader->chunks() == 0 ||
                                                                     reader->start_of(0) <= n;
                                                            }) -
                               readers.begin());
  };
  const size_t first = saturating_sub(begun_by(firsts.first), 1);
  return readers.subspan(first, std::max(begun_by(firsts.last), first + 1) - first);
}

void compare_rows(Readers readers, Frame frame, Range firsts, LoadedChunk& loaded,
                  FunctionRef<void(NumbersVisitor)> read) {
  readers = readers_in(readers, frame.numbers(firsts));
  const StoredChunks chunks(readers, frame, firsts);
  const size_t columns = readers[0]->columns();
  const auto refuse = [&](u64 offset, bool is_missing) {
    const u128 n = frame.number(offset);
    const PrimeReader& reader = *readers_in(readers, {n, n})[0];
    if (!is_missing)
      refuse_extra(reader, n, columns == 1 ? "it is not prime" : "its row has a member that is not prime");
    reader.refuse(
        formatted("is wrong: the {} {} is missing", columns == 1 ? "prime" : "match that begins at", n));
  };
  u64 next = 0;
  std::span<const u64> held;
  const auto has_more = [&] {
    while (held.empty() && next < chunks.count()) held = chunks.load(next++, loaded);
    return !held.empty();
  };
  read([&](std::span<const u64> sieved) {
    while (!sieved.empty()) {
      if (!has_more()) refuse(sieved[0], true);
      const size_t size = std::min(sieved.size(), held.size());
      if (!std::ranges::equal(sieved.first(size), held.first(size))) {
        const size_t row =
            round_down(static_cast<size_t>(std::ranges::mismatch(sieved, held).in1 - sieved.begin()), columns);
        refuse(std::min(sieved[row], held[row]), sieved[row] < held[row]);
      }
      sieved = sieved.subspan(size);
      held = held.subspan(size);
    }
  });
  if (has_more()) refuse(held[0], false);
}

void check_file(const PrimeReader& reader, const Options& options) {
  Job job(options);
  const Stage stage = job.plan("checking a file", {"load chunks", reader.chunks(), reader.origin().plain_bytes},
                               {0, kLoadedChunkBytes}, reader.chunks() / 16);
  PerWorker<LoadedChunk> loaded(stage.workers);
  execute_in_order<FaultInOrder>(
      job, stage,
      [&](const Task& task, FaultInOrder& slot) {
        slot.catch_in([&] { reader.load(task.index, loaded.get(task.worker)); });
      },
      [](const FaultInOrder& slot) { return slot.pass(); });
}

namespace {

void verify_file(const PrimeReader& reader, WideRange range, SieveRun& sieve, const Options& options) {
  // Finding a chunk relies on the order, which only an array leaves to be checked.
  if (is_binary(reader.origin().format) && !reader.origin().stored_range) check_file(reader, options);
  const WideRange firsts = firsts_in(range, reader.origin().pattern);
  const auto refuse_outside = [&](u64 row) {
    refuse_extra(reader, reader.row(row)[0], formatted("it lies outside {} to {}", range.first, range.last));
  };
  if (reader.rows() != 0 && (firsts.empty() || reader.rows_below(firsts.first) != 0)) refuse_outside(0);

  // A pattern's tasks leave out the numbers at which no match can begin, and a file may have rows there.
  const std::array readers{&reader};
  PerWorker<LoadedChunk> loaded(sieve.workers());
  struct Slot : FaultInOrder {
    u64 rows = 0;
  };
  u64 rows = 0;
  sieve.in_order<Slot>(
      [&](const SieveTask& task, Slot& slot) {
        slot.rows = 0;
        slot.catch_in([&] {
          compare_rows(readers, task.frame, task.numbers, loaded.get(task.worker), [&](NumbersVisitor visit) {
            task.read([&](std::span<const u64> run) {
              slot.rows += run.size() / reader.columns();
              visit(run);
            });
          });
        });
      },
      [&](const Slot& slot) {
        rows += slot.rows;
        return slot.pass();
      });
  if (rows != reader.count(firsts)) reader.refuse("is wrong: it has a row that is no match");
  if (rows != reader.rows()) refuse_outside(rows);
  if (const auto stored = reader.origin().stored_range; stored && (range & *stored).size() != stored->size())
    check_file(reader, options);
}

}  // namespace

Work<void> plan_verification(Job& job, const PrimeReader& reader, WideRange range) {
  const Query query{.range = job.frame().offsets(range),
                    .pattern = &reader.origin().pattern,
                    .memory = {0, kLoadedChunkBytes}};
  return [&job, &reader, range, sieve = SieveRun(job, query)]() mutable {
    verify_file(reader, range, sieve, job.options());
  };
}

std::optional<u128> first_match_in(WideRange firsts, const Pattern& pattern) {
  if (is_every_prime(pattern)) return first_prime_in(firsts);
  std::optional<u128> found;
  const auto keep_first = [&](u128 origin, std::span<const u64> offsets) {
    found = found.value_or(origin + offsets[0]);
  };
  for (u64 width = 1 << 16; !found && !firsts.empty(); width = std::min<u64>(2 * width, u64{1} << 62)) {
    const WideRange part = firsts & WideRange::starting(firsts.first, width);
    wide::for_each_match_block(pattern, part.first, wide_saturating_add(part.last, pattern.span()), keep_first,
                               {.threads = 1});
    firsts = firsts.above(part.last);
  }
  return found;
}

}  // namespace sievekit::detail::inline prime_files_layer
