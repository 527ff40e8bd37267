// The primes up to some depth, prepared for one set of planes. Built once, then read by every lane.
#pragma once

#include <span>
#include <vector>

#include "kernels/kernels.hpp"
#include "parallel/job.hpp"
#include "sieve/eratosthenes/planes.hpp"

namespace sievekit::detail {

// No depth is less than this, so that the wheel's primes are always among the listed ones.
inline constexpr u32 kLeastDepth = kWheelPrimes.back();

// For limits below 2^32.
std::vector<u32> primes_up_to(Job& job, u64 limit);

// Modulo `modulus`, the first row of plane c that is struck from row r on is zero + c * step - r.
struct Congruence {
  u32 modulus;
  u32 zero;
  u32 step;
};

class SievingPrimes {
 public:
  SievingPrimes(Job& job, const Planes& planes, u64 depth);

  // With the memory of each lane's PlaneSieve.
  static Footprint footprint(u64 depth, size_t offsets = 1);

  // The sieve strikes these primes themselves, so its callers take them from here.
  [[nodiscard]] std::span<const u32> listed(Range range) const;
  [[nodiscard]] u64 depth() const { return depth_; }

 private:
  friend class PlaneSieve;

  void add_pattern(const Planes& planes, std::span<const u32> group);
  void add_strides(const Planes& planes, std::span<const u32> primes);

  u64 depth_;
  std::vector<u32> primes_;

  // The tiny primes, a few to a pattern. A pattern's congruence gives the bit at which it starts over.
  std::vector<u8> table_;
  std::vector<Periodic> patterns_;
  std::vector<Congruence> pattern_starts_;

  // The others, once for each offset: the fields of a Congruence, in arrays for the vector kernels.
  std::vector<u32> stride_;
  std::vector<u32> zero_;
  std::vector<u32> step_;
  std::vector<float> ratio_;
};

}  // namespace sievekit::detail
