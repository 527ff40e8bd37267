#include "primes/copy.hpp"

#include "base/errors.hpp"
#include "formats/blocks/block_writer.hpp"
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

// Reads a few pieces at a time on the calling thread, for the lanes to encode.
class CursorSource final : public Source {
 public:
  CursorSource(NumberCursor next, unsigned lanes)
      : next_(std::move(next)), lanes_(lanes), pieces_(kPiecesPerLane * lanes) {}

  static constexpr u64 kPiecesPerLane = 4;
  static constexpr u64 kMostNumbers = 100'000;  // in a run of any reader, unless a block is full of non-primes

  Batch next_batch() override {
    u64 count = 0;
    for (; count < pieces_.size(); ++count) {
      const auto run = next_();
      if (run.empty()) break;
      pieces_[count].assign(run.begin(), run.end());
    }
    return {count, lanes_};
  }

  void read(u64 index, unsigned /*lane*/, NumbersVisitor visit) override { visit(pieces_[index]); }

 private:
  NumberCursor next_;
  unsigned lanes_;
  std::vector<std::vector<u64>> pieces_;
};

void copy_to_blocks(Job& job, const NumberCursor& next, BlockWriter& writer) {
  Buffer<u8> bitmap(blocks::kBitmapBytes);
  BlockWriter::Encoded encoded;
  std::span<const u64> run = next();
  const auto refuse = [&](u64 n, const char* cause) {
    writer.abandon();
    fail(ErrorKind::bad_data, "the input " + std::string(cause) + " " + std::to_string(n) +
                                  ", so it is no list of primes that .primes can hold");
  };
  const Pieces grid = blocks::grid(writer.rest());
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
    writer.write(encoded);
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
    identity = checksum(part.reader->file().path() + " " + std::to_string(status.st_size) + " " +
                            std::to_string(status.st_mtime),
                        identity);
  }
  if (format == Format::raw32 && largest > kMax32)
    reject("the u32 format ends at 4294967295, and these primes go beyond; choose u64");
  const std::string description = "copy " + std::to_string(range.first) + " " + std::to_string(range.last) +
                                  " of files " + std::to_string(identity) + " as " + name_of(format);
  Job job(options, bytes);
  const auto progress = [&](u64 read) { job.advance(read); };
  if (format == Format::primes) {
    BlockWriter writer(job.kernels(), output, range, description);
    return copy_to_blocks(job, chain(parts, writer.rest(), progress), writer);
  }
  const PrimeRows encoder(job.kernels(), format, 1);
  const u64 lane_bytes = CursorSource::kMostNumbers *
                         (8 * CursorSource::kPiecesPerLane + kSlotsPerLane * (8 + encoder.row_bytes(largest)));
  const unsigned lanes = job.fit({0, lane_bytes}, std::min<u64>(rows / CursorSource::kMostNumbers, 8),
                                 "copying primes");  // reading is serial
  const auto sink = Sink::open(output, encoder.layout(description, rows, largest));
  CursorSource source(chain(parts, sink->rest(range), progress), lanes);
  write_rows(job, source, encoder, 1, *sink);
  sink->finish(encoder.late_header(sink->at().rows));
}

}  // namespace sievekit::detail
