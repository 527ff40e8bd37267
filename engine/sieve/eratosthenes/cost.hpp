// When to stop sieving and start testing. Sieving to the square root costs the same however narrow the window,
// so a narrow one high up is better sieved part way. The model prices both in nanoseconds, and takes the
// cheaper, which leaves no cliff where they cross.
#pragma once

#include "sieve/eratosthenes/planes.hpp"
#include "sieve/sieve.hpp"

namespace sievekit::detail {

struct Depth {
  u64 limit;
  double cost;
};

// Each offset repeats the strides, so patterns get less depth than the plane limit for the same memory.
u64 deepest_planes(const Tuning& tuning, const Progression& progression);

// The best depth for planes alone. The range is that of the first members.
Depth best_plane_depth(const Request& request, const Progression& progression);

// The cost of sieving every number of the range completely.
double full_sieve_cost(const Request& request);

// The cost of finding all the primes of the range by the best means, and picking out the matches.
double filtering_cost(const Request& request, const Progression& progression);

}  // namespace sievekit::detail
