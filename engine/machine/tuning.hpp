// The sizes that fit the sieves to the caches. They never change a result.
#pragma once

#include "machine/processor.hpp"
#include "machine/topology.hpp"
#include "sievekit/options.hpp"

namespace sievekit::detail::inline machine_layer {

// A pre-sieve buffer costs as much as crossing off the multiples of a prime near here.
inline constexpr u32 kPresieveLimit = 200;

struct Tuning {
  u32 tile_bytes;      // the part of a plane that is sieved in L1; a multiple of kPlaneStep
  u32 block_bytes;     // the part that is sieved in L2; a power of two
  u32 l3_block_bytes;  // the part that is sieved in L3; a multiple of the block
  u32 presieve_limit;  // primes up to here are pre-sieved,
  u32 tile_limit;      // ... up to here they cross off tile by tile,
  u32 block_limit;     // ... up to here L2 block by L2 block,
  u32 l3_limit;        // ... up to here L3 block by L3 block, and larger ones may go through buckets
  u32 bucket_size;     // the multiples that a block's buckets hold, over all workers
  const Processor* processor = &Processor::detected();

  // Numbers below which one more thread costs more to start than it saves.
  u64 thread_grain = 10'000'000;

  // For Sprague-Grundy tables.
  u32 narrow_values = 65536;  // values below this are worked in 16 bits
  u32 quiet_heaps = 1024;     // so many heaps without a rare value make it worth running ahead
  u64 plain_heaps = 20;       // for each value: so many heaps have too few splits for a vector search to pay

  // Derives the rest from two sizes, either of which may be 0 to follow the caches. Rejects unusable ones.
  static Tuning for_caches(const Processor& processor, const Caches& caches, u64 tile_bytes = 0,
                           u64 block_bytes = 0);
  static const Tuning& detected();
  static Tuning of(const Options& options);  // on this machine

  [[nodiscard]] u32 tile_rows() const { return 8 * tile_bytes; }
  [[nodiscard]] u32 block_rows() const { return 8 * block_bytes; }
  [[nodiscard]] u32 l3_block_rows() const { return 8 * l3_block_bytes; }

  // A plane is cut into equal blocks of at most so many rows. The extra quarter, which L2 still holds, saves a
  // plane just over a block from being cut in two, with twice the visits of its primes.
  [[nodiscard]] u32 max_block_rows() const { return block_rows() + block_rows() / 4; }
};

}  // namespace sievekit::detail::inline machine_layer
