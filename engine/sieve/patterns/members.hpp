// Testing the members of the matches that a sieve has left in doubt.
#pragma once

#include "sieve/eratosthenes/planes.hpp"

namespace sievekit::detail::inline sieve_layer {

inline constexpr size_t kTestedAtOnce = 4096;

// Moves the first members whose matches are all prime to the front, in order, and returns their number. They
// are at most kTestedAtOnce, and none is above `last_first`. Their members are odd, above 9, and have no factor
// up to `sieving_limit`.
size_t keep_matches(const Kernels& kernels, const Progression& shape, u64 sieving_limit, u64 last_first,
                    std::span<u64> firsts);

}  // namespace sievekit::detail::inline sieve_layer
