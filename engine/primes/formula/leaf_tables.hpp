// What the formula keeps of the numbers up to y: the primes, and the square-free composites that can be the m
// of a leaf. They are built once, and then read by every worker.
#pragma once

#include "base/array.hpp"
#include "base/range.hpp"
#include "parallel/job.hpp"
#include "primes/formula/tallies.hpp"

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

// Ascending numbers to divide by. Workers may set different entries at once.
class DivisorList {
 public:
  DivisorList() = default;
  explicit DivisorList(size_t size) : values_(size), reciprocals_(size) {}

  void set(size_t index, u32 divisor) {
    values_[index] = divisor;
    reciprocals_[index] = 1.0 / divisor;
  }
  [[nodiscard]] std::span<const u32> values() const { return {values_.data(), values_.size()}; }
  [[nodiscard]] Divisors between(size_t begin, size_t end) const {
    return {values_.data() + begin, reciprocals_.data() + begin, end - begin};
  }

 private:
  Buffer<u32> values_;
  Buffer<double> reciprocals_;
};

// The square-free composites whose prime factors are all above some bound.
struct Composites {
  u64 bound;
  DivisorList list{};
  Buffer<i16> least{};  // the least prime factor, times mu
};

class LeafTables {
 public:
  static u64 likely_bytes(u64 y);

  LeafTables(Job& job, u64 x_limit, u64 y_limit, unsigned workers);

  // For 5 <= n <= y.
  [[nodiscard]] size_t pi(u64 n) const { return 3 + counts_.up_to(n); }

  // The primes in a range that lies from 7 to y, unless it is empty.
  [[nodiscard]] Divisors primes_in(Range range) const {
    return range.empty() ? Divisors{} : primes_.between(pi(range.first - 1), pi(range.last));
  }
  [[nodiscard]] std::span<const u64> prime_bits() const { return prime_bits_; }

  // The shortest list that has all the composites whose prime factors are above p, which is 17 or more.
  [[nodiscard]] const Composites& composites_above(u64 p) const;

  const u64 x;
  const u64 y;

 private:
  DivisorList primes_;
  Array<u64> prime_bits_;
  Counts counts_;
  Array<Composites> composites_;  // each bound is six times the one before
};

}  // namespace sievekit::detail::inline primes_layer
