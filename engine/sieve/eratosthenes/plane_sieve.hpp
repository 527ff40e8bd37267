// One worker's means to sieve any part of any plane, by the primes up to the L3 tier's limit.
//
// Each L1 tile is pre-sieved, and the small primes cross off in it. Larger primes then cross off in each L2
// block, and the largest in all the rows at once. Calls may come in any order, so workers need no coordination.
// Consecutive calls for the same rows reuse the first multiples.
#pragma once

#include "base/array.hpp"
#include "sieve/eratosthenes/blocking.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "sieve/segment.hpp"

namespace sievekit::detail::inline sieve_layer {

// A bitmap is made from eight planes of at most so many rows.
inline u64 max_segment_rows(const Tuning& tuning) { return std::min<u64>(tuning.tile_rows(), kSegmentBytes); }

// The tuning's tiers for a pattern of so many members, cut off at two limits.
Tiers tiers_for(const Tuning& tuning, u64 members, u64 l3_limit, u64 sieving_limit);

class PlaneSieve {
 public:
  PlaneSieve(Job& job, std::shared_ptr<const SievingPrimes> primes, const Tiers& tiers);

  // A sieve for segments below 2^32.
  explicit PlaneSieve(Job& job);

  // The same for segments up to the square of a limit, with the primes that `primes_for_segments` has prepared
  // for it.
  static std::shared_ptr<const SievingPrimes> primes_for_segments(Job& job, u64 limit);
  PlaneSieve(Job& job, std::shared_ptr<const SievingPrimes> primes, u64 limit);

  // Overwrites plane_words(rows) words with the rows of a plane that hold `terms`. A bit is left clear if it is
  // one of the terms, is above the sieving limit, and survives. Unless buckets are to follow, it is then a
  // match.
  void sieve(Range terms, u32 residue, u32* plane);

  // All the primes of a range, from the planes of the wheel 2 or 30. Valid until the next call.
  // With fewer planes than the wheel has, only their primes are sure to be there.
  Segment segment(Range range, size_t max_planes = 8);

  // For a caller whose segments of the wheel 30 grow up to so many rows. The allocator would keep every block
  // that they outgrow.
  void reserve_segment(u64 rows);

 private:
  void seek(Range rows, u64 root);
  void sieve_tiers(u32 residue, u32* plane);
  void cross_off_kept(size_t begin, size_t end, u32 rows, u32* words);
  void cross_off_once(size_t begin, size_t end, u32 residue, Range rows, u32* words);
  void test_survivors(u64 first_term, u64 last_first, std::span<u32> plane);

  Job& job_;
  const Kernels& kernels_;
  std::shared_ptr<const SievingPrimes> primes_;
  Tiers tiers_;
  std::span<const u64> shifts_;

  Range rows_ = Range::none();
  u64 root_ = 0;
  size_t tile_end_ = 0;  // where each tier ends among the crossing primes
  size_t block_end_ = 0;
  size_t l3_end_ = 0;
  size_t kept_end_ = 0;  // the primes before this carry their multiples in `next_`
  std::vector<PresieveBuffer> buffers_;
  Array<u32> first_bits_;  // the bit of each buffer that belongs at rows_.first in plane 0
  Buffer<u32> base_;       // each prime's first multiple from rows_.first on, in plane 0
  Buffer<u32> next_;       // for each shift in turn
  Buffer<u32> segment_;    // its planes, and then its bitmap
};

}  // namespace sievekit::detail::inline sieve_layer
