// Finishing a sieve that stopped short of the square root: the survivors get the primality test.
#pragma once

#include "base/segment.hpp"
#include "sieve/eratosthenes/planes.hpp"

namespace sievekit::detail {

// Clears the composites from a segment that has been sieved by the primes up to `depth`.
void test_survivors(const Kernels& kernels, const Segment& segment, u64 depth);

// Of odd numbers above 9, keeps those n for which every n + offset is prime, and returns how many there are.
size_t keep_matches(const Kernels& kernels, std::span<u64> firsts, std::span<const u64> offsets);

}  // namespace sievekit::detail
