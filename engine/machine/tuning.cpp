#include "machine/tuning.hpp"

#include <bit>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "kernels/kernels.hpp"
#include "machine/machine.hpp"

namespace sievekit::detail::inline machine_layer {

Tuning Tuning::for_caches(const Processor& processor, const Caches& caches, u64 tile_bytes, u64 block_bytes) {
  if (tile_bytes == 0) {
    const u64 l1 = caches[0] == 0 ? 32 * kKiB : caches[0];
    tile_bytes = std::clamp(round_down(l1, kPlaneStep), 16 * kKiB, processor.max_tile_bytes);
    if (block_bytes != 0) tile_bytes = std::clamp<u64>(std::bit_floor(block_bytes), kPlaneStep, tile_bytes);
  }
  if (tile_bytes % kPlaneStep != 0 || tile_bytes > kMiB)
    reject("the tile must be a multiple of 512 bytes, up to 1 MiB");
  if (block_bytes == 0) {  // half of L2: the sieving primes stream through the other half
    const u64 l2 = caches[1] == 0 ? 512 * kKiB : caches[1];
    block_bytes = std::max(std::clamp(std::bit_floor(l2 / 2), 128 * kKiB, processor.max_block_bytes),
                           std::bit_ceil(tile_bytes));
  }
  if (!std::has_single_bit(block_bytes) || block_bytes < tile_bytes || block_bytes > 4 * kMiB) {
    reject("the block must be a power of two, from the tile's size up to 4 MiB");
  }
  return {
      .tile_bytes = static_cast<u32>(tile_bytes),
      .block_bytes = static_cast<u32>(block_bytes),
      // One core's share of L3 on most servers. A virtual machine reports far more than it gets.
      .l3_block_bytes = static_cast<u32>(std::max(2 * kMiB, block_bytes)),
      .presieve_limit = kPresieveLimit,
      // Beyond these, a prime misses the tile or block too often to be worth asking.
      .tile_limit = static_cast<u32>(8 * tile_bytes),
      .block_limit = static_cast<u32>(std::max(8 * block_bytes, 256 * kKiB)),
      .l3_limit = static_cast<u32>(std::max(8 * block_bytes, 16 * kMiB)),
      // Eight multiples for each cache line that emptying the bucket brings in.
      .bucket_size = static_cast<u32>(std::max<u64>(block_bytes / 8, 256)),
      .processor = &processor,
  };
}

const Tuning& Tuning::detected() {
  static const Tuning tuning = for_caches(Processor::detected(), core_caches());
  return tuning;
}

Tuning Tuning::of(const Options& options) {
  if (options.tile_bytes == 0 && options.block_bytes == 0) return detected();
  return for_caches(Processor::detected(), core_caches(), options.tile_bytes, options.block_bytes);
}

}  // namespace sievekit::detail::inline machine_layer
