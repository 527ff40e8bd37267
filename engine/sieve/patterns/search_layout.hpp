// What the planner decides for one stage of the pattern search.
#pragma once

#include "kernels/types.hpp"

namespace sievekit::detail::inline sieve_layer {

// A set of primes below 64: bit p stands for p.
using PrimeSet = u64;

struct SearchLayout {
  PrimeSet wheel_primes = 0;  // none divides the modulus
  u64 sieving_limit = 0;      // the other primes up to here have buffers
  u64 stretch_terms = 0;      // each round searches one stretch, which is a whole number of segments
  u64 batches_per_task = 1;
};

}  // namespace sievekit::detail::inline sieve_layer
