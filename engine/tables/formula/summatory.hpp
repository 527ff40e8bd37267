// The sums of mu, phi and Liouville's function in about x^(2/3) steps.
//
// For each of them, the sum of F(v / n) over all n has a closed form G(v), where F is the sum sought: 1,
// v (v + 1) / 2 and floor(sqrt(v)). Moebius inversion up to some K then gives
//
//   F(x) = the sum over m <= K of mu(m) (G(x / m) - the sum over n > K / m of F(x / (m n))),
//
// which needs F only up to x / K. That is sieved in blocks, and each block gives the terms that fall in it. For
// n above sqrt(x / m), the terms are grouped by the value of f that they include.
#pragma once

#include "parallel/planned.hpp"
#include "tables/method.hpp"

namespace sievekit::detail {

// Whether the job's method takes the formula: because it makes no tables, or because the formula is cheaper and
// fits the budget.
bool sums_by_formula(Job& job, Function function, Range range);

Work<i128> plan_sum_table_by_formula(Job& job, Function function, Range range);

}  // namespace sievekit::detail
