// The sums of arithmetic functions over a range: by formulas, or from one pass over their tables.
#include "tables/sums.hpp"

#include "base/errors.hpp"
#include "chunks/checkpoint.hpp"
#include "tables/formula/summatory.hpp"
#include "tables/functions.hpp"
#include "tables/run.hpp"

namespace sievekit {

using namespace detail;

namespace {

using Totals = std::vector<WideSum>;

// A pass over the tables makes all the functions at once, so the formulas must each beat it.
double price_of_formulas(Job& job, const SumsQuestion& question, u64 points) {
  double dearest = 0;
  for (const Function function : question.functions)
    dearest = std::max(dearest, price_of_sum_formula(job, function, question.range));
  return real(points) * dearest;
}

Work<Totals> plan_sums_by_formula(Job& job, const SumsQuestion& question) {
  std::vector<Work<i128>> formulas;
  for (const Function function : question.functions)
    formulas.push_back(plan_sum_table_by_formula(job, function, question.range));
  return [formulas] {
    Totals totals;
    for (const Work<i128>& formula : formulas) totals.emplace_back(formula());
    return totals;
  };
}

double price_of_table(Job& /*job*/, const SumsQuestion& question, u64 /*points*/) {
  return real(question.range.size());
}

Work<Totals> plan_sums_by_table(Job& job, const SumsQuestion& question) {
  const ColumnSums zeros = ColumnSums::zeros(question.functions.size());
  return [&job, zeros, run = TableRun(job, {question.range, question.functions})]() mutable {
    PerWorker<ColumnSums> parts(run.workers());
    run.for_each([&](TableRun::Block& block) {
      ColumnSums& own = parts.get(block.worker(), zeros);
      for (size_t i = 0; i < own.totals().size(); ++i) own.add(i, sum_of(job.kernels(), block.values(i)));
    });
    ColumnSums whole = zeros;
    parts.each([&](const ColumnSums& part) { whole.merge(part); });
    return whole.totals();
  };
}

Planned<ColumnSums> plan_table_sums(const std::vector<Function>& functions, Range range,
                                    const Options& options) {
  if (!options.checkpoint.empty()) return plan_with_checkpoint(fold_of_table_sums(functions, range), options);
  names_of(functions);
  return planned<ColumnSums>(options, [=](Job& job) {
    return [totals = plan_sums(job, {functions, range})] { return ColumnSums(totals()); };
  });
}

const SumsMethod& cheapest_sums_method(Job& job, const SumsQuestion& question, u64 points) {
  return cheapest(table_algorithm_named(job.algorithm()).sums_methods, job, question, points);
}

}  // namespace

const SumsMethod detail::kSumsByTable{price_of_table, plan_sums_by_table};
const SumsMethod detail::kSumsByFormula{price_of_formulas, plan_sums_by_formula};

Work<Totals> detail::plan_sums(Job& job, const SumsQuestion& question) {
  return cheapest_sums_method(job, question, 1).plan(job, question);
}

bool detail::is_cheaper_point_by_point(Job& job, const SumsQuestion& question, u64 points) {
  return &cheapest_sums_method(job, question, points) != &kSumsByTable;
}

Fold<ColumnSums> detail::fold_of_table_sums(const std::vector<Function>& functions, Range range) {
  // As chunk_widths, for numbers that take some fifty times as long.
  const Range widths{std::clamp(isqrt(range.last), u64{1} << 24, u64{1} << 29), kMax64};
  const auto plan_part = [functions](WideRange part, const Options& options) {
    return plan_table_sums(functions, {static_cast<u64>(part.first), static_cast<u64>(part.last)}, options);
  };
  return fold_of_sums("table " + names_of(functions), table_range(range.first, range.last), widths,
                      functions.size(), plan_part);
}

Planned<std::vector<int128>> plan_sum_tables(std::span<const Function> functions, Whole start, Limit stop,
                                             const Options& options) {
  return then(plan_table_sums({functions.begin(), functions.end()}, table_range(start, stop), options),
              [functions = std::vector(functions.begin(), functions.end())](const ColumnSums& sums) {
                std::vector<int128> totals;
                for (size_t i = 0; i < functions.size(); ++i)
                  totals.push_back(narrow_sum(sums.totals()[i], functions[i]));
                return totals;
              });
}

std::vector<int128> sum_tables(std::span<const Function> functions, Whole start, Limit stop,
                               const Options& options) {
  return plan_sum_tables(functions, start, stop, options).run();
}

Planned<int128> plan_sum_table(Function function, Whole start, Limit stop, const Options& options) {
  return then(plan_sum_tables({&function, 1}, start, stop, options),
              [](const std::vector<int128>& sums) { return sums[0]; });
}

int128 sum_table(Function function, Whole start, Limit stop, const Options& options) {
  return plan_sum_table(function, start, stop, options).run();
}

}  // namespace sievekit
