// The bucket sieve, for the sieving primes above the L3 tier, up to 2^32.
//
// These primes are never stored. For each window they are sieved afresh, and the workers share them out, so
// each is found once however many workers there are. The buckets hold only part of a window's multiples, so the
// primes are taken in several passes. A pass has two phases, so no locks are needed:
//
//   fill   Each task lists the multiples of its primes, and appends each to its own bucket for that L2 block.
//   empty  Each L2 block is brought into the cache, and the multiples in all its buckets are crossed off.
#pragma once

#include "parallel/per_worker.hpp"
#include "sieve/eratosthenes/plane_sieve.hpp"

namespace sievekit::detail {

// Some rows of every plane of a wheel, in one array.
struct Window {
  Range numbers;
  Range rows;
  u32* words;
  size_t spacing;

  // The word of a plane that holds a row.
  [[nodiscard]] u32* at(size_t plane, u64 row) const {
    return words + plane * spacing + (row - rows.first) / 32;
  }
};

class BucketSieve {
 public:
  // For the planner: the most rows that 32-bit multiples can address; the multiples that a window has, and the
  // passes that they need; the L2 blocks of a window; and the memory.
  static u64 max_rows(const Tuning& tuning, u32 wheel);
  static double multiples(const Blocking& blocking, double width);
  static u64 passes(const Tuning& tuning, const Blocking& blocking, unsigned workers);
  static u64 blocks(const Tuning& tuning, const Blocking& blocking);
  static Footprint footprint(const Tuning& tuning, const Blocking& blocking, unsigned workers);

  BucketSieve(Job& job, const Planes& planes, const Blocking& blocking, unsigned workers);

  // The window lies above the sieving limit. There is one filling task for each worker.
  void fill(const Window& window, u64 pass, unsigned task);
  void empty(const Window& window, Range blocks);

 private:
  struct Filler {
    explicit Filler(const BucketSieve& owner);
    PlaneSieve sieve;
    Buffer<u32> multiples;
    Buffer<u32> store;  // the write buffers lie with the buckets, so that they too get huge pages
    std::vector<u32*> cursors;
    std::vector<u32> counts;
    std::vector<u32*> buckets;
  };

  [[nodiscard]] u64 key(u64 block) const;
  [[nodiscard]] std::span<u32> words_of(const Window& window, u64 block) const;
  void cross_off_now(const Window& window, const u32* write_buffer) const;

  Job& job_;
  const Planes& planes_;
  const Blocking& blocking_;
  unsigned workers_;
  u32 block_shift_;
  std::vector<u32> rank_;  // these two are the tables of MultiplesWindow
  std::vector<u32> half_;
  PerWorker<Filler> fillers_;
};

}  // namespace sievekit::detail
