// Reads a .primes file. Nothing is believed before its checksum has passed, and a query reads only the index
// entries and the blocks that it needs.
#include "base/errors.hpp"
#include "prime_files/blocks/block_format.hpp"
#include "prime_files/reading/reader.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

using namespace blocks;

class BlockReader final : public PrimeReader {
 public:
  BlockReader(Origin origin, StoredBytes file)
      : PrimeReader(std::move(origin)),
        file_(std::move(file)),
        header_(decode_header(file_.read_at(0, kHeaderBytes), origin_.path)),
        frame_(Frame::of(header_.range)),
        grid_(grid(frame_.offsets(header_.range))),
        payloads_at_(payloads_at(frame_.offsets(header_.range))) {
    if (columns() != 1 || origin_.pattern.modulus() != 1)
      reject("{} holds all the primes of a range, not the matches of a pattern", origin_.path);
    require_size(file_.size(), header_.file_bytes);
    const Entry last = entry_before(grid_.count());
    if (last.primes != header_.primes || last.end != header_.file_bytes - payloads_at_) {
      refuse("is damaged: its header and its index disagree");
    }
    origin_.stored_range = header_.range;
  }

  [[nodiscard]] u64 chunks() const override { return grid_.count(); }
  [[nodiscard]] u64 rows_before(u64 chunk) const override { return entry_before(chunk).primes; }
  [[nodiscard]] u128 start_of(u64 chunk) const override { return frame_.number(grid_[chunk].first); }

  // The index has the checksums of all the blocks.
  [[nodiscard]] u64 fingerprint(Job& job) const override { return checksum_of(job, file_, payloads_at_); }

  void load(u64 chunk, LoadedChunk& loaded) const override {
    const Range range = grid_[chunk];
    const auto damaged = [&](const char* cause) {
      refuse(formatted("is damaged: block {} ({} to {}) {}", chunk, frame_.number(range.first),
                       frame_.number(range.last), cause));
    };
    const Entry before = entry_before(chunk);
    const Entry own = entry_before(chunk + 1);
    if (own.end < before.end || own.end - before.end > kMaxPayloadBytes || own.end > header_.file_bytes)
      damaged("has an impossible size");
    const std::string payload = file_.read_at(payloads_at_ + before.end, own.end - before.end);
    if (checksum(payload) != own.checksum) damaged("fails its checksum");
    const auto segment = decode_payload(payload, frame_, range, loaded.bitmap.room(kBitmapBytes));
    if (!segment) damaged("is not well formed");
    const Kernels& kernels = *supported_kernels().back();
    const u64 count = segment->count(kernels);
    if (own.primes < before.primes || own.primes - before.primes != count) damaged("disagrees with the index");
    loaded.members.clear();
    u64* const primes = loaded.members.room(count);
    segment->copy_to(kernels, primes);
    if (frame_.is_wide()) add_to_each({primes, count}, static_cast<u64>(frame_.origin));
    loaded.members.keep(primes + count);
  }

 private:
  // The totals of all the blocks before this one.
  [[nodiscard]] Entry entry_before(u64 block) const {
    if (block == 0) return {};
    const auto entry = decode_entry(file_.read_at(kHeaderBytes + (block - 1) * kEntryBytes, kEntryBytes),
                                    header_.range, block - 1);
    if (!entry) refuse(formatted("is damaged: the index entry of block {} fails its checksum", block - 1));
    return *entry;
  }

  StoredBytes file_;
  Header header_;
  Frame frame_;
  Partition grid_;
  u64 payloads_at_;
};

}  // namespace

std::unique_ptr<PrimeReader> open_block_reader(PrimeReader::Origin origin, StoredBytes file) {
  return std::make_unique<BlockReader>(std::move(origin), std::move(file));
}

}  // namespace sievekit::detail::inline prime_files_layer
