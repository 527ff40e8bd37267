// The buffers of the pattern search for one shape, and where each strip reads them.
//
// Bit b of a prime's buffer is set if the prime divides no member of the match that begins at b * modulus *
// wheel. From row to row, a plane's numbers grow by modulus * wheel too. So every plane reads the same buffer,
// from a bit of its own. The prime is odd, so some byte begins with that bit, and that byte is the plane's
// *phase*. A phase is linear in the plane's first term: the phase of a sum is the sum of the phases.
#pragma once

#include "base/array.hpp"
#include "sieve/patterns/wheel_classes.hpp"

namespace sievekit::detail::inline sieve_layer {

// The sieving primes of a search. The last is repeated to fill its group.
std::vector<u32> search_primes(const SearchLayout& layout, u64 modulus);

class StripTables {
 public:
  static u64 bytes(u64 sieving_limit);

  StripTables(const Kernels& kernels, const Progression& shape, const SearchLayout& layout);

  [[nodiscard]] const WheelClasses& classes() const { return classes_; }

  // A worker's room for the phases of one term.
  struct Phases {
    Array<u32> values;
    Array<u32> spare;
  };

  // For the row before a term.
  void find_phases(u64 term, Phases& phases) const;

  // The strips of all the inner classes, in the planes that begin `distance` terms after those of `start`, and
  // `strip` strips further on. The distance is below the wheel.
  StripBatch batch(const Phases& start, u64 distance, u64 strip, Phases& room) const;

 private:
  static constexpr size_t kParts = 3;
  static constexpr int kPartBits = 20;

  void add_buffer(u32 prime, u64 rows_per_number);
  // Sets `sum` to `base` plus the phases of so many terms.
  void add_terms(const Array<u32>& base, u64 terms, Phases& sum) const;
  void add_times(const Array<u32>& steps, u64 times, const Array<u32>& base, Array<u32>& sum) const;

  const Kernels& kernels_;
  Progression shape_;
  WheelClasses classes_;
  std::vector<u32> primes_;
  Array<u8> table_;
  Array<u32> starts_;  // of each buffer in the table
  // These are phases, for each prime.
  Array<u32> before_zero_;                    // the row before term 0
  std::array<Array<u32>, kParts> per_terms_;  // what 1, 2^20 and 2^40 terms add
  Array<u32> per_strip_;
  Array<u16> strip_phases_;  // as in StripBatch
};

}  // namespace sievekit::detail::inline sieve_layer
