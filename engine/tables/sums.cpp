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

Work<ColumnSums> plan_sums_by_formula(Job& job, std::span<const Function> functions, Range range) {
  std::vector<Work<i128>> formulas;
  for (const Function function : functions) formulas.push_back(plan_sum_table_by_formula(job, function, range));
  return [formulas] {
    ColumnSums sums = ColumnSums::zeros(formulas.size());
    for (size_t i = 0; i < formulas.size(); ++i) sums.add(i, formulas[i]());
    return sums;
  };
}

Work<ColumnSums> plan_sums_by_table(Job& job, std::span<const Function> functions, Range range) {
  return
      [&job, zeros = ColumnSums::zeros(functions.size()), run = TableRun(job, {range, functions})]() mutable {
        PerWorker<ColumnSums> parts(run.workers());
        run.for_each([&](TableRun::Block& block) {
          ColumnSums& own = parts.get(block.worker(), zeros);
          for (size_t i = 0; i < own.totals().size(); ++i) own.add(i, sum_of(job.kernels(), block.values(i)));
        });
        ColumnSums whole = zeros;
        parts.each([&](const ColumnSums& part) { whole.merge(part); });
        return whole;
      };
}

Planned<ColumnSums> plan_table_sums(const std::vector<Function>& functions, Range range,
                                    const Options& options) {
  if (!options.checkpoint.empty()) return plan_with_checkpoint(fold_of_table_sums(functions, range), options);
  names_of(functions);
  return planned<ColumnSums>(options, [=](Job& job) {
    const auto takes_formula = [&](Function function) { return sums_by_formula(job, function, range); };
    return std::ranges::all_of(functions, takes_formula) ? plan_sums_by_formula(job, functions, range)
                                                         : plan_sums_by_table(job, functions, range);
  });
}

}  // namespace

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
