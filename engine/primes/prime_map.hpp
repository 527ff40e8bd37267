// The primes of a range as one bitmap with running counts, to be asked about many numbers in any order.
#pragma once

#include "parallel/job.hpp"
#include "primes/formula/tallies.hpp"
#include "sieve/segment.hpp"

namespace sievekit::detail::inline primes_layer {

class PrimeMap {
 public:
  // Whether the job has room for it, and its counts fit 32 bits.
  static bool is_possible(Job& job, Range range);

  PrimeMap(Job& job, Range range);

  // The primes of the range up to n, which lies in it.
  [[nodiscard]] u64 count_up_to(u64 n) const;

  // The nearest primes above and below n. They must lie in the range, and so must n.
  [[nodiscard]] u64 next(u64 n) const;
  [[nodiscard]] u64 prev(u64 n) const;

 private:
  [[nodiscard]] u64 number_at(size_t word, int bit) const;

  Buffer<u64> words_;
  Segment segment_;
  Counts counts_;
};

}  // namespace sievekit::detail::inline primes_layer
