#pragma once

#include "primes/sums.hpp"
#include "tables/method.hpp"

namespace sievekit::detail::inline tables_layer {

// The sums of arithmetic functions over a range, by the cheapest method of the job's algorithm.
Work<std::vector<WideSum>> plan_sums(Job& job, const SumsQuestion& question);

// Whether the sums up to so many points of the range are sooner found one by one than from one pass over it.
bool is_cheaper_point_by_point(Job& job, const SumsQuestion& question, u64 points);

// The same sums in chunks.
Fold<ColumnSums> fold_of_table_sums(const std::vector<Function>& functions, Range range);

}  // namespace sievekit::detail::inline tables_layer
