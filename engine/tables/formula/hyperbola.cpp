#include "tables/formula/hyperbola.hpp"

#include "base/range.hpp"
#include "parallel/executor.hpp"

namespace sievekit::detail::inline tables_layer {
namespace {

u128 triangle(u64 n) { return (u128{n} * n + n) / 2; }

// Over the pairs with a in the range, and those with b in it.
u128 sum_of_pairs(Function function, u64 x, Range range) {
  u128 sum = 0;
  if (function == Function::tau) {
    for (u64 k = range.first; k <= range.last; ++k) sum += x / k;
    return 2 * sum;
  }
  for (u64 k = range.first; k <= range.last; ++k) {
    const u64 partners = x / k;
    sum += u128{k} * partners + triangle(partners);
  }
  return sum;
}

}  // namespace

Work<u128> plan_sum_by_hyperbola(Job& job, Function function, u64 x) {
  constexpr u64 kStepsPerTask = u64{1} << 18;  // about a millisecond
  const u64 root = isqrt(x);
  const Partition tasks({1, root}, kStepsPerTask);
  const Stage stage = job.plan("the combinatorial formula", {"pairs", tasks.count(), root}, {}, tasks.count());
  return [=, &job] {
    PerWorker<u128> sums(stage.workers);
    execute(job, stage,
            [&](const Task& task) { sums.get(task.worker) += sum_of_pairs(function, x, tasks[task.index]); });
    const u128 taken_twice = root * (function == Function::tau ? root : triangle(root));
    return sums.sum() - taken_twice;
  };
}

}  // namespace sievekit::detail::inline tables_layer
