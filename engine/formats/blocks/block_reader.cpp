// Reads a .primes file. Nothing is believed before its checksum has passed, and a query reads only the index
// entries and the blocks that it needs.
#include "formats/blocks/block_format.hpp"
#include "formats/input/reader.hpp"

namespace sievekit::detail {
namespace {

using namespace blocks;

class BlockReader final : public PrimeReader {
 public:
  explicit BlockReader(File opened)
      : PrimeReader(std::move(opened), Format::primes),
        header_(decode_header(file().read_at(0, kHeaderBytes), file().path())),
        grid_(grid(header_.range)) {
    require_size(header_.file_bytes);
    const Entry last = entry_before(grid_.count());
    if (last.primes != header_.primes || last.end != header_.file_bytes - payloads_at(header_.range)) {
      refuse("is damaged: its header and its index disagree");
    }
  }

  [[nodiscard]] Summary summary(ReadProgress progress) const override {
    if (header_.primes == 0) return {0, 0, 0, header_.range};
    return {header_.primes, at(0, progress), at(header_.primes - 1, progress), header_.range};
  }

  [[nodiscard]] u64 count(Range range, ReadProgress /*progress*/) const override {
    range = range & header_.range;
    if (range.empty()) return 0;
    return rank(range.last) - (range.first == header_.range.first ? 0 : rank(range.first - 1));
  }

  [[nodiscard]] u64 at(u64 index, ReadProgress /*progress*/) const override {
    u64 low = 0;
    for (u64 high = grid_.count(); high - low > 1;) {
      const u64 middle = low + (high - low) / 2;
      (entry_before(middle).primes <= index ? low : high) = middle;
    }
    Block block;
    load(low, block);
    if (index - block.before >= block.primes.size()) refuse("is damaged: its index does not ascend");
    return block.primes.span()[index - block.before];
  }

  [[nodiscard]] NumberCursor read(Range range, ReadProgress progress) const override {
    range = range & header_.range;
    const u64 end = range.empty() ? 0 : block_of(range.last) + 1;
    return [=, this, next = range.empty() ? 0 : block_of(range.first),
            block = std::make_shared<Block>()]() mutable {
      std::span<const u64> run;
      while (run.empty() && next < end) {
        progress(load(next++, *block));
        const auto primes = block->primes.span();
        run = {std::ranges::lower_bound(primes, range.first), std::ranges::upper_bound(primes, range.last)};
      }
      return run;
    };
  }

 private:
  struct Block {
    Buffer<u8> bitmap{kBitmapBytes};
    Appender<u64> primes;
    u64 before = 0;
  };

  [[nodiscard]] u64 block_of(u64 n) const { return (n - round_down(header_.range.first, 30)) / kWidth; }

  // The totals of all the blocks before this one.
  [[nodiscard]] Entry entry_before(u64 block) const {
    if (block == 0) return {};
    const auto entry = decode_entry(file().read_at(kHeaderBytes + (block - 1) * kEntryBytes, kEntryBytes),
                                    header_.range, block - 1);
    if (!entry) refuse(formatted("is damaged: the index entry of block {} fails its checksum", block - 1));
    return *entry;
  }

  // Returns the bytes read.
  u64 load(u64 index, Block& block) const {
    const Range range = grid_[index];
    const auto damaged = [&](const char* cause) {
      refuse(formatted("is damaged: block {} ({} to {}) {}", index, range.first, range.last, cause));
    };
    const Entry before = entry_before(index);
    const Entry own = entry_before(index + 1);
    if (own.end < before.end || own.end - before.end > kMaxPayloadBytes || own.end > header_.file_bytes)
      damaged("has an impossible size");
    const std::string payload = file().read_at(payloads_at(header_.range) + before.end, own.end - before.end);
    if (checksum(payload) != own.checksum) damaged("fails its checksum");
    const auto segment = decode_payload(payload, range, block.bitmap.data());
    if (!segment) damaged("is not well formed");
    block.primes.clear();
    segment->visit(*supported_kernels().back(), [&](std::span<const u64> run) { block.primes.append(run); });
    if (own.primes < before.primes || own.primes - before.primes != block.primes.size())
      damaged("disagrees with the index");
    block.before = before.primes;
    return payload.size() + kEntryBytes;
  }

  // How many primes the file has up to n.
  [[nodiscard]] u64 rank(u64 n) const {
    if (n == header_.range.last) return header_.primes;
    Block block;
    load(block_of(n), block);
    return block.before +
           static_cast<u64>(std::ranges::upper_bound(block.primes.span(), n) - block.primes.span().begin());
  }

  Header header_;
  Partition grid_;
};

}  // namespace

std::unique_ptr<PrimeReader> open_block_reader(File file) {
  return std::make_unique<BlockReader>(std::move(file));
}

}  // namespace sievekit::detail
