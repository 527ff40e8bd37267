// The sums of tau and sigma in O(sqrt x) steps, by Dirichlet's hyperbola method.
//
// Both are sums over the pairs with a b <= x: of 1 for tau, and of a for sigma. In each pair a or b is at most
// r = sqrt(x). So take the pairs with a <= r and those with b <= r, less those that have been taken twice.
#pragma once

#include <cmath>

#include "parallel/planned.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::detail::inline tables_layer {

// A step is a division, which takes about as long as two numbers of a table.
inline double hyperbola_numbers(u64 x) { return 2 * std::sqrt(real(x)); }
inline u64 hyperbola_bytes(Job& /*job*/, Function /*function*/, u64 /*x*/) { return 0; }

// Modulo 2^128, which only sigma's sum comes near.
Work<u128> plan_sum_by_hyperbola(Job& job, Function function, u64 x);

}  // namespace sievekit::detail::inline tables_layer
