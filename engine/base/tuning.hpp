// The sizes that fit the sieves to the caches. They change speed, never results; tests shrink them to bring
// every edge within reach of a simple oracle.
#pragma once

#include <atomic>

#include "kernels/types.hpp"

namespace sievekit::detail {

struct Tuning {
  u32 tile_bytes;      // the part of a plane worked in L1; a multiple of kPlaneStep
  u32 block_bytes;     // the part worked in L2; a power of two
  u32 stretch_bytes;   // the part worked in L3; a multiple of the block
  u32 presieve_limit;  // primes up to here are vector patterns,
  u32 tile_limit;      // ... up to here they are struck tile by tile,
  u32 block_limit;     // ... up to here block by block,
  u32 plane_limit;     // ... up to here stretch by stretch, and larger ones go through bins
  u32 bin_hits;        // what a block's bins hold, over all threads

  // Choices that the engine makes for itself when they are 0.
  u32 wheel = 0;   // a primorial
  u64 window = 0;  // numbers sieved at once when there are large primes
  u32 depth = 0;   // how far `auto` sieves before it tests the survivors

  // Numbers below which one more thread costs more to start than it saves.
  u64 thread_grain = 10'000'000;

  // Sprague-Grundy tables: values below this are worked in 16 bits; so many heaps without a rare value make it
  // worth running ahead; and tests can have work shared that is too small to pay.
  u32 narrow_values = 65536;
  u32 quiet_heaps = 1024;
  bool always_share = false;

  // If set, the linear sieves add the number of their writes to it.
  std::atomic<u64>* writes = nullptr;

  // Derives the rest from two sizes, either of which may be 0 for this machine's. Rejects unusable ones.
  static Tuning for_sizes(u64 tile_bytes, u64 block_bytes);
  static const Tuning& detected();

  [[nodiscard]] u32 tile_rows() const { return 8 * tile_bytes; }
  [[nodiscard]] u32 block_rows() const { return 8 * block_bytes; }
  [[nodiscard]] u32 stretch_rows() const { return 8 * stretch_bytes; }

  // The rows of a plane worth sieving at once with primes up to `limit`: no more than the fastest cache that
  // suits them all.
  [[nodiscard]] u32 rows_for(u64 limit) const {
    return limit <= tile_limit ? tile_rows() : limit <= block_limit ? block_rows() : stretch_rows();
  }
};

}  // namespace sievekit::detail
