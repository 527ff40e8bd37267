// Counting needs no order, so it can use a far larger wheel than output can, and never transposes: each
// block of each plane is sieved, counted and dropped.
#pragma once

#include "sieve/eratosthenes/planes.hpp"
#include "sieve/sieve.hpp"

namespace sievekit::detail {

// How many n of the progression, in the request's range and above the depth and kLeastDepth, have every
// n + offset prime. Sieves to `depth`, and tests the survivors if that is short of the square root.
u64 count_in_planes(const Request& request, const Progression& progression, u64 depth);

// All the primes of the range, the small ones too.
u64 count_primes_in_planes(const Request& request, u64 depth);

// Whether to count by planes alone although the root is above the plane limit: it takes a wide range, and few
// enough threads for each to have a large part of L3.
bool long_planes_pay(const Request& request);

}  // namespace sievekit::detail
