// Counting and adding the primes in about x^(2/3) steps, after Deleglise and Rivat (1996) and Gourdon (2001).
//
// The formula is that of lmo.hpp, which should be read first. Here y is larger, which shortens the sieve, and
// the special leaves are split into the hard ones (hard_leaves.hpp) and those that need only pi
// (easy_leaves.hpp).
#pragma once

#include "base/range.hpp"
#include "parallel/planned.hpp"

namespace sievekit::detail::inline primes_layer {

enum class Total { count, sum };

// About how long the total up to x takes on one thread, for each residue of a modulus. It is infinite if those
// are too many.
double formula_nanoseconds(Total total, u64 x, u64 modulus = 1);

// The plan for the total up to x.
struct FormulaStage : Stage {
  u64 x = 0;
  u64 y = 0;
  u64 modulus = 1;
  std::vector<Range> hard{};
  std::vector<Range> high{};
  u64 low_tasks = 0;

  // The phases are run one by one, and the first is ordered.
  [[nodiscard]] Stage only(size_t phase) const { return {method, workers, memory, {phases[phase]}}; }
};

// The values that y can have.
Range possible_y(u64 x);

FormulaStage plan_formula(Total total, u64 x, u64 y, u64 modulus, const Resources& machine);
// The total of each residue.
std::vector<u128> run_formula(Job& job, Total total, const FormulaStage& stage);

// For a range, with the best y for each of its ends.
Work<std::vector<u128>> plan_totals_by_formula(Job& job, Total total, Range range, u64 modulus);

}  // namespace sievekit::detail::inline primes_layer
