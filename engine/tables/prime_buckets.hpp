// The bucket sieve of the tables. A prime above the size of a block divides at most one of its numbers, and
// most divide none, so a block should not have to ask them all.
//
// These primes are not stored. For each window, the tasks sieve a slice of them each, and sort every prime into
// the buckets of the blocks in which it has a multiple. A block then applies the primes of its buckets.
#pragma once

#include "base/array.hpp"
#include "parallel/executor.hpp"
#include "sieve/eratosthenes/plane_sieve.hpp"

namespace sievekit::detail::inline tables_layer {

class PrimeBuckets {
 public:
  // Blocks have 2^block_shift numbers, and there are at most 2^32 in a window.
  struct Sizes {
    Range primes;
    u32 block_shift;
    u64 window_blocks;

    [[nodiscard]] u64 width() const { return window_blocks << block_shift; }
    [[nodiscard]] double multiples() const;  // in a window
    [[nodiscard]] u64 tasks(unsigned workers) const;
    [[nodiscard]] Footprint footprint(const Tuning& tuning, unsigned workers) const;
  };

  PrimeBuckets(Job& job, const Sizes& sizes, unsigned workers);

  void fill(Range window, const Task& task);

  // Sets `primes` to the stored ones and then those that have a multiple in this block of the window, in
  // ascending order.
  void gather(std::span<const u32> stored, u64 block, Array<u32>& primes) const;

 private:
  struct Slice {
    Range primes;
    std::span<u32> room;  // its part of the store, which is a little more than it should need
    Buffer<u32> larger_room;
    const u32* sorted = nullptr;  // by block
    Array<u32> starts;            // of each block's, and the end
  };
  struct Multiple {
    u32 prime;
    u32 block;
  };
  struct Worker {
    explicit Worker(Job& job) : sieve(job) {}
    PlaneSieve sieve;
    Appender<Multiple> multiples;
  };

  [[nodiscard]] u64 slice_start(u64 index) const;

  Job& job_;
  Sizes sizes_;
  Array<Slice> slices_;
  Buffer<u32> store_;
  PerWorker<Worker> workers_;
};

}  // namespace sievekit::detail::inline tables_layer
