#include "tables/formula/summatory.hpp"

#include "base/errors.hpp"
#include "tables/formula/hyperbola.hpp"
#include "tables/formula/inversion.hpp"

namespace sievekit::detail::inline tables_layer {
namespace {

struct SumFormula {
  Function function;
  // The sum up to x takes as long as a table of so many numbers, and holds so many bytes beside that.
  double (*equivalent_numbers)(u64 x);
  u64 (*bytes)(Job& job, Function function, u64 x);
  Work<u128> (*plan)(Job& job, Function function, u64 x);
};

constexpr std::array kSumFormulas{
    SumFormula{Function::mu, inversion_numbers, inversion_bytes, plan_sum_by_inversion},
    SumFormula{Function::phi, inversion_numbers, inversion_bytes, plan_sum_by_inversion},
    SumFormula{Function::liouville, inversion_numbers, inversion_bytes, plan_sum_by_inversion},
    SumFormula{Function::tau, hyperbola_numbers, hyperbola_bytes, plan_sum_by_hyperbola},
    SumFormula{Function::sigma, hyperbola_numbers, hyperbola_bytes, plan_sum_by_hyperbola},
};

const SumFormula* formula_for(Function function) {
  const auto* const found = std::ranges::find(kSumFormulas, function, &SumFormula::function);
  return found == kSumFormulas.end() ? nullptr : found;
}

}  // namespace

double price_of_sum_formula(Job& job, Function function, Range range) {
  const SumFormula* const formula = formula_for(function);
  if (formula == nullptr) return kNoOffer;
  const double numbers = formula->equivalent_numbers(range.first - 1) + formula->equivalent_numbers(range.last);
  if (numbers >= real(range.size())) return kNoOffer;  // before the system is asked for its memory
  const u64 bytes = Footprint{formula->bytes(job, function, range.last) + kFormulaSieveBytes}.total(1);
  return job.allowance().fits(bytes) ? numbers : kNoOffer;
}

// The plan is that of the sum up to the range's end, which is the larger. The two sums wrap, and their
// difference is exact.
Work<i128> plan_sum_table_by_formula(Job& job, Function function, Range range) {
  const SumFormula* const formula = formula_for(function);
  if (formula == nullptr)
    reject("the combinatorial algorithm can add up only mu, phi, liouville, tau and sigma");
  if (range.empty()) return [] { return i128{0}; };
  job.allowance().set_aside({formula->bytes(job, function, range.last)});
  return [&job, formula, range, up_to_last = formula->plan(job, function, range.last)]() mutable {
    const u128 all = up_to_last();
    up_to_last = nullptr;  // which frees its tables
    const u128 before = range.first == 1 ? 0 : formula->plan(job, formula->function, range.first - 1)();
    const auto sum = static_cast<i128>(all - before);
    if (formula->function == Function::sigma && sum < 0)
      fail(ErrorKind::overflow, "this sum is {}, which does not fit int128", to_string(all - before));
    return sum;
  };
}

}  // namespace sievekit::detail::inline tables_layer
