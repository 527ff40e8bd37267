// The sums of arithmetic functions by a formula: inversion.hpp for mu, phi and liouville, and hyperbola.hpp for
// tau and sigma.
#pragma once

#include "parallel/planned.hpp"
#include "tables/method.hpp"

namespace sievekit::detail {

// Whether the job's method takes the formula: because it makes no tables, or because the formula is cheaper and
// fits the budget.
// It would be worked out for so many `points` in the range.
bool sums_by_formula(Job& job, Function function, Range range, u64 points = 1);

Work<i128> plan_sum_table_by_formula(Job& job, Function function, Range range);

}  // namespace sievekit::detail
