// How many matches a pattern should have, by the conjectures of Hardy and Littlewood and of Bateman and Horn.
// No result comes from this.
#pragma once

#include "sieve/eratosthenes/planes.hpp"

namespace sievekit::detail::inline sieve_layer {

// How many residues modulo a prime the first member must avoid. The prime does not divide the modulus.
u32 forbidden_residues(const Progression& shape, u32 prime);

// Of the matches whose first members lie in the range. It is 0 for a pattern that is not admissible.
double expected_matches(WideRange firsts, const Pattern& pattern);

}  // namespace sievekit::detail::inline sieve_layer
