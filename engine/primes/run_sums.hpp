#pragma once

#include <span>

#include "kernels/types.hpp"

namespace sievekit::detail::inline primes_layer {

// The sum of the first members in a run of whole matches, which is not empty.
inline u128 sum_of_first_members(std::span<const u64> run, size_t members) {
  if (members == 1 && run.back() - run.front() <=
                          kMax32) {  // then what they have above the first is exact in wrapping arithmetic
    u64 above_first = 0;
    for (const u64 prime : run) above_first += prime;
    above_first -= run.front() * run.size();
    return u128{run.front()} * run.size() + above_first;
  }
  u128 sum = 0;
  for (size_t i = 0; i < run.size(); i += members) sum += run[i];
  return sum;
}

}  // namespace sievekit::detail::inline primes_layer
