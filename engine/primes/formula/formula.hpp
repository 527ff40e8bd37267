// Counting and adding the primes in about x^(2/3) steps, after Deleglise and Rivat (1996) and Gourdon (2001).
//
// The formula is that of lmo.hpp, which should be read first. Here y is larger, which shortens the sieve, and
// the special leaves are split into the hard ones (hard_leaves.hpp) and those that need only pi
// (easy_leaves.hpp).
#pragma once

#include "base/range.hpp"
#include "parallel/planned.hpp"

namespace sievekit::detail {

enum class Total { count, sum };

// About how long the total up to x takes on one thread.
double formula_nanoseconds(Total total, u64 x);

Work<u64> plan_count_by_formula(Job& job, Range range);
Work<u128> plan_sum_by_formula(Job& job, Range range);

}  // namespace sievekit::detail
