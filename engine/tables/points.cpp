// A function at arbitrary numbers: from one table that spans them, or by factoring each.
#include "base/points.hpp"

#include "io/rows/integer_spans.hpp"
#include "tables/dispatch.hpp"
#include "tables/functions.hpp"
#include "tables/run.hpp"

namespace sievekit {

using namespace detail;

namespace {

// Factoring a number takes as long as sieving about so many.
constexpr u64 kSievedPerFactored = 200;

void fill_from_table(Job& job, const Function& function, std::span<const u64> numbers, const IntegerSpan& out) {
  const std::vector<Point> points = sorted_points(numbers);
  TableRun(job, {{points.front().n, points.back().n}, {&function, 1}}).for_each([&](TableRun::Block& block) {
    const Range range = block.range();
    const std::span own(std::ranges::lower_bound(points, range.first, {}, &Point::n),
                        std::ranges::upper_bound(points, range.last, {}, &Point::n));
    if (own.empty()) return;
    const IntegerSpan values = block.values(0);
    for (const auto [n, place] : own)
      convert(part_of(values, n - range.first, 1), part_of(out, place, 1), name_of(function), n);
  });
}

void fill_by_factoring(Job& job, Function function, std::span<const u64> numbers, const IntegerSpan& out) {
  constexpr u64 kBatch = 1024;
  const Partition batches({0, numbers.size() - 1}, kBatch);
  execute(
      job, job.plan("factoring each number", {"factor", batches.count(), numbers.size()}, {}, batches.count()),
      [&](const Task& task) {
        for (u64 i = batches[task.index].first; i <= batches[task.index].last; ++i) {
          with_function(function, kMax64, [&]<class F>(F) {
            typename F::Value value = value_from<F>(factorize(numbers[i]));
            convert(std::span<typename F::Value>(&value, 1), part_of(out, i, 1), name_of(function), numbers[i]);
          });
        }
      });
}

}  // namespace

void fill_table_at(Function function, std::span<const u64> numbers, IntegerSpan out, const Options& options) {
  require_one_size(numbers.size(), size_of(out));
  Job job(options);
  if (numbers.empty()) return;
  const auto [least, greatest] = std::ranges::minmax(numbers);
  const bool are_close = table_range(least, greatest).size() / kSievedPerFactored < numbers.size();
  are_close ? fill_from_table(job, function, numbers, out) : fill_by_factoring(job, function, numbers, out);
}

}  // namespace sievekit
