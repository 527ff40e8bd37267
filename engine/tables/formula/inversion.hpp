// The sums of mu, phi and Liouville's function in about x^(2/3) steps, after Deleglise and Rivat ("Computing
// the summation of the Moebius function", 1996) and Hurst ("Computations of the Mertens function and improved
// bounds on the Mertens conjecture", 2018).
//
// For each of them, the sum of F(v / n) over all n has a closed form G(v), where F is the sum sought: 1, v (v +
// 1) / 2 and floor(sqrt(v)). Over the n that are coprime to 6, it is therefore H(v) = G(v) - G(v / 2) - G(v /
// 3) + G(v / 6). With m and n both coprime to 6, Moebius inversion up to some K gives
//
//   F(x) = the sum over m <= K of mu(m) (H(x / m) - the sum over n > K / m of F(x / (m n))),
//
// which needs F only up to x / K. That is sieved in blocks, and each block gives the terms that fall in it. For
// n above about sqrt(x / m), the terms are grouped by the value of f that they include.
#pragma once

#include "parallel/planned.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::detail::inline tables_layer {

// As in summatory.cpp.
double inversion_numbers(u64 x);
u64 inversion_bytes(Job& job, Function function, u64 x);
Work<u128> plan_sum_by_inversion(Job& job, Function function, u64 x);

// For a formula's own tables, in their smallest blocks.
inline constexpr u64 kFormulaSieveBytes = 2 * kMiB;

struct InversionSizes {
  u64 limit;  // K
  u64 kept;   // the values of F that stay in memory
};

// The same with any sizes, where that takes the best that fit the budget.
Work<u128> plan_inversion(Job& job, Function function, u64 x, InversionSizes sizes);

}  // namespace sievekit::detail::inline tables_layer
