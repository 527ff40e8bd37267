// What the formula keeps of the numbers up to y: the primes, and the square-free composites that can be the m
// of a leaf. They are built once, and then read by every worker.
#pragma once

#include "base/array.hpp"
#include "base/range.hpp"
#include "parallel/job.hpp"
#include "primes/formula/tallies.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"

namespace sievekit::detail::inline primes_layer {

// The recursion stops at the primes up to 17, whose phi has this period.
inline constexpr u64 kLastPeriodicPrime = 17;
inline constexpr u64 kPhiPeriod = u64{2} * 3 * 5 * 7 * 11 * 13 * 17;

// One period of the mod-30 bitmap of the numbers that none of those primes divides, padded with zeros.
std::span<const u64> periodic_bits();

// The words that hold a bitmap of so many numbers, in whole steps of the kernel.
constexpr size_t words_for(u64 numbers) {
  return round_up(ceil_div(numbers, RankedBits::kWidth), RankedBits::kWordsAtOnce);
}

// The square-free composites whose prime factors are all above some bound.
struct Composites {
  u64 bound;
  Buffer<u32> values{};  // they are most of the tables but few of the leaves, and so have no reciprocals
  Buffer<i16> least{};   // the least prime factor, times mu
};

class LeafTables {
 public:
  static u64 likely_bytes(u64 y);

  LeafTables(Job& job, u64 x_limit, u64 y_limit, unsigned workers);

  // For 5 <= n <= y.
  [[nodiscard]] size_t pi(u64 n) const { return 3 + counts_.up_to(n); }

  // The primes in a range that lies from 7 to y, unless it is empty.
  [[nodiscard]] Divisors primes_in(Range range) const {
    if (range.empty()) return {};
    const size_t before = pi(range.first - 1);
    return {primes_.data() + before, reciprocals_.data() + before, pi(range.last) - before};
  }
  [[nodiscard]] std::span<const u64> prime_bits() const { return prime_bits_; }

  // The shortest list that has all the composites whose prime factors are above p, which is 17 or more.
  [[nodiscard]] const Composites& composites_above(u64 p) const;

  const u64 x;
  const u64 y;

 private:
  StoredPrimes primes_;
  Buffer<double> reciprocals_;
  Array<u64> prime_bits_;
  Counts counts_;
  Array<Composites> composites_;  // each bound is six times the one before
};

}  // namespace sievekit::detail::inline primes_layer
