#include "primes/copy.hpp"

#include "base/errors.hpp"
#include "formats/blocks/block_writer.hpp"
#include "parallel/executor.hpp"
#include "primes/row_writer.hpp"
#include "primes/write.hpp"
#include "sievekit/iterator.hpp"

namespace sievekit::detail {
namespace {

NumberCursor chain(std::span<const CopyPart> parts, Range range, ReadProgress progress) {
  return [=, next = NumberCursor()]() mutable {
    for (;; parts = parts.subspan(1)) {
      if (const auto run = next ? next() : std::span<const u64>(); !run.empty() || parts.empty()) return run;
      next = parts.front().reader->read(range, progress);
    }
  };
}

// Reading is serial. Each round reads a few runs on the calling thread, for the workers to encode.
void copy_to_rows(Job& job, const Stage& round, const NumberCursor& next, RowWriter& writer) {
  std::vector<std::vector<u64>> runs(round.phases[0].tasks);
  u64 done = 0;
  const auto encode = [&](const Task& task, RowWriter::Encoded& slot) {
    const std::vector<u64>& run = runs[task.index];
    writer.encode(
        done + task.index,
        [&](NumbersVisitor visit) {
          if (!run.empty()) visit(run);
        },
        slot);
  };
  for (bool more = true; more; done += runs.size()) {
    for (std::vector<u64>& run : runs) {
      const std::span<const u64> read = more ? next() : std::span<const u64>();
      run.assign(read.begin(), read.end());
      more = !read.empty();
    }
    execute_in_order<RowWriter::Encoded>(job, round, encode, [&](RowWriter::Encoded& slot) {
      const bool on = writer.reserve(slot);
      slot.write();
      return on;
    });
  }
}

void copy_to_blocks(Job& job, const NumberCursor& next, BlockWriter& writer) {
  Buffer<u8> bitmap(blocks::kBitmapBytes);
  BlockWriter::Encoded encoded;
  std::span<const u64> run = next();
  const auto refuse = [&](u64 n, const char* cause) {
    writer.abandon();
    fail(ErrorKind::bad_data, "the input {} {}, so it is no list of primes that .primes can hold", cause, n);
  };
  const Partition grid = blocks::grid(writer.rest());
  for (u64 index = 0; index < grid.count(); ++index) {
    const Segment block = Segment::blank(grid[index], bitmap.data());
    for (const u64 prime : {2, 3, 5}) {  // these have no bits: the range alone implies them
      if (!block.range().contains(prime)) continue;
      if (run.empty() || run.front() > prime) refuse(prime, "lacks");
      if (run.front() < prime) refuse(run.front(), "has");
      run = run.size() > 1 ? run.subspan(1) : next();
    }
    for (; !run.empty() && run.front() <= block.range().last; run = run.size() > 1 ? run.subspan(1) : next()) {
      if (kMask30[run.front() % 30] == 0) refuse(run.front(), "has");
      block.add(run.front());
    }
    writer.encode(block, encoded);
    writer.reserve(encoded);
    encoded.write();
    job.poll();
  }
  writer.finish();
}

}  // namespace

std::optional<u64> first_prime_in(Range range) {
  for (const u64 prime : PrimeRange(range.first, range.last, {.threads = 1})) return prime;
  return std::nullopt;
}

void copy_primes(std::span<const CopyPart> parts, Range range, const Output& output, const Options& options) {
  const Format format = listing_format(output, {});
  u64 bytes = 0;
  u64 rows = 0;
  u64 largest = 0;
  u64 identity = 0;
  for (const CopyPart& part : parts) {
    const struct stat status = part.reader->file().status();
    bytes += static_cast<u64>(status.st_size);
    rows += part.count;
    largest = std::max(largest, part.count == 0 ? 0 : part.largest);
    identity =
        checksum(formatted("{} {} {}", part.reader->file().path(), status.st_size, status.st_mtime), identity);
  }
  if (format == Format::raw32 && largest > kMax32)
    reject("the u32 format ends at 4294967295, and these primes go beyond; choose u64");
  const std::string description =
      formatted("copy {} {} of files {} as {}", range.first, range.last, identity, name_of(format));
  Job job(options, bytes);
  const auto progress = [&](u64 read) { job.advance(read); };
  if (format == Format::primes) {
    BlockWriter writer(job.kernels(), Sink::open(output, BlockWriter::layout(range, description)), range);
    return copy_to_blocks(job, chain(parts, writer.rest(), progress), writer);
  }
  const PrimeRows encoder(job.kernels(), format, 1);
  constexpr u64 kRunsPerWorker = 4;
  constexpr u64 kMaxRun = 100'000;  // from any reader, unless a block is full of non-primes
  const Footprint memory{0, 8 * kMaxRun * kRunsPerWorker, kMaxRun * (8 + encoder.row_bytes(largest))};
  const Stage round = job.plan([&](const Resources& machine) {
    const unsigned workers = machine.workers(std::min<u64>(rows / kMaxRun, 8), memory);
    return Stage{"copying primes", workers, memory, {{"encode", kRunsPerWorker * workers}}};
  });
  const auto sink = Sink::open(output, encoder.layout(description, rows, largest));
  RowWriter writer(encoder, 1, *sink, kMax64);
  copy_to_rows(job, round, chain(parts, sink->rest(range), progress), writer);
  sink->finish(encoder.late_header(sink->at().rows));
}

}  // namespace sievekit::detail
