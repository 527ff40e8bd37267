// The residue classes that the numbers of a range have.
#pragma once

#include <span>

#include "base/errors.hpp"
#include "base/frame.hpp"

namespace sievekit::detail::inline primes_layer {

// While their totals fit L2, each worker has its own for every class.
inline constexpr u64 kMaxPrivateClasses = 65536;

// Classes are indexed from the range's start, so a narrow range has few, however large the modulus is.
class Classes {
 public:
  Classes(Frame frame, Range range, u64 modulus)
      : range_(range),
        modulus_(checked(modulus)),
        first_remainder_(range.first % modulus),
        first_residue_(static_cast<u64>(frame.number(range.first) % modulus)) {}

  [[nodiscard]] Range range() const { return range_; }
  [[nodiscard]] u64 modulus() const { return modulus_; }
  [[nodiscard]] u64 count() const { return std::min(modulus_, range_.size()); }

  // A remainder is that of an offset, and a residue that of a number.
  [[nodiscard]] u64 index_of_remainder(u64 remainder) const { return difference(remainder, first_remainder_); }
  [[nodiscard]] u64 index_of_residue(u64 residue) const { return difference(residue, first_residue_); }
  [[nodiscard]] u64 residue_at(u64 index) const { return difference(index, modulus_ - first_residue_); }

  // Calls visit(index, n) for the first member n of each match in a run, which is not empty. A run is nearly
  // always narrow enough for remainders by two multiplications (Lemire, Kaser and Kurz, "Faster remainder by
  // direct computation", 2019).
  template <class Visit>
  void for_each_match(std::span<const u64> run, size_t members, const Visit& visit) const {
    const u64 modulus = modulus_;
    const u64 base = range_.first + round_down(run[0] - range_.first, modulus);
    if (std::max(run[run.size() - members] - base, modulus) > kMax32) {
      for (size_t i = 0; i < run.size(); i += members) visit((run[i] - base) % modulus, run[i]);
      return;
    }
    const u64 reciprocal = kMax64 / modulus + 1;
    for (size_t i = 0; i < run.size(); i += members) {
      const u64 fraction = reciprocal * (run[i] - base);
      visit(static_cast<u64>(u128{fraction} * modulus >> 64), run[i]);
    }
  }

 private:
  static u64 checked(u64 modulus) {
    if (modulus == 0) reject("the modulus must be at least 1");
    return modulus;
  }

  [[nodiscard]] u64 difference(u64 a, u64 b) const { return a >= b ? a - b : a + (modulus_ - b); }

  Range range_;
  u64 modulus_;
  u64 first_remainder_;
  u64 first_residue_;
};

}  // namespace sievekit::detail::inline primes_layer
