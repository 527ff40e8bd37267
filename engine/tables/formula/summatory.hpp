// The sums of arithmetic functions by a formula: inversion.hpp for mu, phi and liouville, and hyperbola.hpp for
// tau and sigma.
#pragma once

#include "parallel/method.hpp"
#include "tables/method.hpp"

namespace sievekit::detail::inline tables_layer {

// The sum takes as long as a table of so many numbers. kNoOffer if there is no formula, or it does not fit the
// budget.
double price_of_sum_formula(Job& job, Function function, Range range);

Work<i128> plan_sum_table_by_formula(Job& job, Function function, Range range);

}  // namespace sievekit::detail::inline tables_layer
