// Patterns are matched in one of two ways. The planes sieve only the residue classes that can match, but cannot
// see a member that is itself a sieving prime. Filtering all the primes sees everything, so it takes the few
// matches below the sieving depth, and whole ranges where the planes would be slower or are not asked for.
#pragma once

#include "sieve/eratosthenes/planes.hpp"
#include "sieve/sieve.hpp"
#include "sievekit/patterns.hpp"

namespace sievekit::detail {

// Ranges of first members, in ascending order: the filtered ones come before the planes'.
struct MatchPlan {
  std::vector<Range> filtered;
  Range planes{1, 0};
  std::vector<Progression> shapes;  // those that can match in the planes
  u64 depth = 0;
};

MatchPlan plan_matches(const Request& request, const Pattern& pattern);

inline bool is_every_prime(const Pattern& pattern) { return pattern.members() == 1 && pattern.modulus() == 1; }

}  // namespace sievekit::detail
