// Slow and obvious answers, which share no code with the library.
#pragma once

#include <vector>

#include "base/range.hpp"

namespace sievekit::test {

using namespace detail;

// Miller-Rabin to the first twelve prime bases, which is exact below 2^64.
bool oracle_is_prime(u64 n);

std::vector<u64> oracle_primes(Range range);

// Miller-Rabin to the first twenty prime bases, by doubling and adding.
bool oracle_is_wide_prime(u128 n);

}  // namespace sievekit::test
