// The bucket sieve, for the sieving primes above the L3 tier, up to kMaxBucketPrime. The idea is Oliveira e
// Silva's ("Fast implementation of the segmented sieve of Eratosthenes", 2002), but here a bucket holds
// multiples and not primes.
//
// These primes are never stored. For each window they are sieved afresh, and the workers share them out, so
// each is found once however many workers there are. The buckets hold only part of a window's multiples, so the
// primes are taken in several passes. A pass has two steps, in different phases, so no locks are needed:
//
//   fill   Each task lists the multiples of its primes, and appends each to its own bucket for that L2 block.
//   empty  Each L2 block is brought into the cache, and the multiples in all its buckets are crossed off.
//
// The buckets of one block lie together, so that they can be on the NUMA node that empties them. They share a
// fixed capacity, so their memory does not grow with the workers until those are very many.
#pragma once

#include "base/array.hpp"
#include "parallel/per_worker.hpp"
#include "sieve/eratosthenes/plane_sieve.hpp"

namespace sievekit::detail::inline sieve_layer {

// Some rows of every plane of a wheel, in one array.
struct Window {
  u64 number;  // from 0 in its stage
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

  // The window lies above the sieving limit. There is one filling task for each worker, and filling does not
  // touch the window's words. Blocks are numbered along each plane in turn.
  void fill(const Window& window, u64 pass, u64 task, unsigned worker);
  void empty(const Window& window, u64 pass, Range blocks);

  // After the last window: see free_on_workers.
  void free_buffers();

 private:
  // The multiples in one bucket, and those that are still in its write buffer.
  struct Contents {
    std::span<const u32> flushed;
    std::span<const u32> waiting;
  };
  // One task's buckets in one set.
  struct Filler {
    Filler(const BucketSieve& owner, u64 number);
    Contents take(u64 key);  // valid until the next fill
    u32** cursors;           // these three are the tables of Buckets
    u32* counts;
    u32** buckets;
    Array<u32> overflow;  // the multiples for which a bucket had no room, in order
  };
  struct Worker {
    explicit Worker(const BucketSieve& owner);
    PlaneSieve sieve;
    Buffer<u32> multiples;
  };

  [[nodiscard]] u64 key(u64 block) const;
  [[nodiscard]] std::span<u32> words_of(const Window& window, u64 block) const;
  Filler& filler(const Window& window, u64 pass, u64 task);

  Job& job_;
  const Planes& planes_;
  const Blocking& blocking_;
  unsigned tasks_;
  u32 block_shift_;
  u64 fourth_root_;  // the sieving limit for the sieving primes
  std::shared_ptr<const SievingPrimes> roots_primes_;
  u64 blocks_per_plane_;
  u32 capacity_;
  Array<u32> rank_;  // these two are the tables of MultiplesWindow
  Array<u32> half_;
  Buffer<u32> store_;  // by block, then set, then task
  // Emptying a block reads a little of these from every filler, so they share a few huge pages.
  Buffer<u32> filler_words_;
  Buffer<u32*> filler_pointers_;
  PerWorker<Filler> fillers_;
  PerWorker<Worker> workers_;
};

}  // namespace sievekit::detail::inline sieve_layer
