#include "primes/formula/formula.hpp"

#include "base/array.hpp"
#include "base/estimates.hpp"
#include "parallel/executor.hpp"
#include "primes/formula/easy_leaves.hpp"
#include "primes/formula/lmo.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

// Below this, y would not reach the primes of the period.
constexpr u64 kMinTuned = 1000;

// This keeps the tables near 550 MiB.
constexpr u64 kMaxY = u64{1} << 27;

// Leaves crowd at the low end, so each task there is a fixed share of its start. Higher up the tasks are alike.
std::vector<Range> growing_tasks(Range range, unsigned workers, u64 least, u64 step) {
  // The hard leaves' tasks are added up by one thread, at a microsecond each, which more of them would feel.
  constexpr u64 kTasksPerWorker = 6;
  constexpr u64 kMinTasks = 256;
  const u64 most = std::max(least, range.size() / (kTasksPerWorker * workers + kMinTasks));
  std::vector<Range> tasks;
  for (; !range.empty(); range = range.above(tasks.back().last)) {
    const u64 width = std::clamp(workers == 1 ? most : 2 * range.first / workers, least, most);
    tasks.push_back(range.up_to(round_up(range.first + width, step) - 1));
  }
  return tasks;
}

// A larger y means more leaves and less sieving. The best ratio to the cube root was measured from 1e11 to
// 1e15.
u64 choose_y(Total total, u64 x, u64 memory) {
  if (x < kMinTuned) return 0;
  const double ratio = std::pow(real(x) / 1e6, 0.135) * (total == Total::sum ? 1.5 : 1);
  const auto [least, greatest] = possible_y(x);
  u64 y = std::clamp(saturating_cast(ratio * real(least)), least, greatest);
  while (y > least && Footprint{2 * LeafTables::likely_bytes(y)}.total(1) > memory)
    y = std::max(least, y * 7 / 8);
  return y;
}

template <class Tally>
FormulaStage plan_for(u64 x, u64 y, const Resources& machine) {
  FormulaStage stage{{"the combinatorial formula"}, x, y};
  if (x < kMinTuned) return stage;
  const Tuning& tuning = machine.tuning;
  const u64 limit = x / y;
  const u64 hard_primes = likely_max_primes({0, last_hard_prime(x, y, 0)});
  const u64 sieving_primes = likely_max_primes({0, isqrt(limit)});
  const u64 segment_bytes = std::min(max_segment_rows(tuning), limit / 30);
  stage.memory = {LeafTables::likely_bytes(y) + Tally::kBytesPerWord * words_for(y) + 16 * sieving_primes,
                  segment_bytes * (5 * 8 + Tally::kBytesPerWord) / 8 + 8 * sieving_primes + 256 * kKiB,
                  2 * sizeof(typename Tally::Value) * hard_primes};
  stage.nanoseconds = formula_nanoseconds(std::is_same_v<Tally, Sums> ? Total::sum : Total::count, x);
  stage.workers = machine.workers(
      1 + saturating_cast(stage.nanoseconds / kNanosecondsPerNumber / real(tuning.thread_grain)), stage.memory);
  constexpr u64 kStep = RankedBits::kWidth;
  const u64 least = std::max<u64>(tuning.tile_bytes / 4, kStep);
  stage.hard = growing_tasks({0, round_up(limit + 1, kStep) - 1}, stage.workers, least, kStep);
  stage.high = growing_tasks({y + 1, limit}, stage.workers, least, kStep);
  stage.low_tasks = 16 * u64{stage.workers};
  // Progress is counted in leaves and numbers sieved, whose shares of the time are roughly these.
  stage.phases = {{"hard leaves", stage.hard.size(), limit / 8 * 5},
                  {"easy leaves up to y", stage.low_tasks, limit / 8},
                  {"easy leaves and P2", stage.high.size(), limit / 4}};
  return stage;
}

template <class Tally>
typename Tally::Value ordinary_leaves(Job& job, const FormulaStage& stage, const LeafTables& tables) {
  using Value = typename Tally::Value;
  Tally periodic(job.kernels());
  periodic.tally(periodic_bits(), 0);
  const auto leaf = [&](u64 n) { return Tally::weight(n) * periodic.up_to(tables.x / n, kPhiPeriod); };
  const Divisors primes = tables.primes_in({kLastPeriodicPrime + 1, tables.y});
  const Composites& composites = tables.composites_above(kLastPeriodicPrime);
  PerWorker<Value> totals(stage.workers);
  execute_part(job, stage.workers, {"ordinary leaves", stage.workers}, [&](const Task& task) {
    const auto share = [&](size_t count, u64 index) { return count * index / stage.workers; };
    Value total = 0;
    for (size_t i = share(primes.count, task.index); i < share(primes.count, task.index + 1); ++i)
      total -= leaf(primes.values[i]);
    const size_t count = composites.least.size();
    for (size_t i = share(count, task.index); i < share(count, task.index + 1); ++i)
      total += static_cast<Value>(composites.least[i] > 0 ? 1 : -1) * leaf(composites.list.values()[i]);
    totals.get(task.worker) += total;
  });
  return leaf(1) + totals.sum();
}

template <class Tally>
typename Tally::Value hard_leaves(Job& job, const FormulaStage& stage, const LeafTables& tables) {
  using Result = typename HardLeaves<Tally>::Result;
  PerWorker<HardLeaves<Tally>> sieves(stage.workers);
  typename Tally::Value total = 0;
  Array<typename Tally::Value> phi;
  execute_in_order<Result>(
      job, stage.only(0),
      [&](const Task& task, Result& result) {
        sieves.get(task.worker, job, tables).run(stage.hard[task.index], result);
      },
      [&](const Result& result) {
        phi.resize(result.phi.size());
        total += result.total;
        for (size_t b = 0; b < phi.size(); ++b) {
          total += result.weights[b] * phi[b];
          phi[b] += result.phi[b];
        }
        return true;
      });
  free_on_workers(job, stage.workers, sieves);
  return total;
}

template <class Tally>
typename Tally::Value low_leaves(Job& job, const FormulaStage& stage, const LeafTables& tables,
                                 const LowLeaves<Tally>& low) {
  const u64 bound = std::max(kLastPeriodicPrime, isqrt(tables.y));
  const u64 cube_root = std::max(icbrt(tables.x), bound);
  const Divisors primes = tables.primes_in({bound + 1, cube_root});
  PerWorker<typename Tally::Value> totals(stage.workers);
  execute(job, stage.only(1), [&](const Task& task) {
    for (size_t i = task.index; i < primes.count; i += stage.low_tasks) {
      totals.get(task.worker) += low.of_prime(primes.values[i]);
      job.poll();
    }
  });
  return totals.sum() + low.of_primes_above(cube_root);
}

// The easy leaves above y, less P2.
template <class Tally>
typename Tally::Value high_leaves(Job& job, const FormulaStage& stage, const LeafTables& tables,
                                  typename Tally::Value pi_y) {
  using Result = typename HighLeaves<Tally>::Result;
  const u64 root = isqrt(tables.x / tables.y);
  const auto primes = PlaneSieve::primes_for_segments(job, root);
  PerWorker<HighLeaves<Tally>> sieves(stage.workers);
  Array<Result> results(stage.high.size());
  execute(job, stage.only(2), [&](const Task& task) {
    results[task.index] = sieves.get(task.worker, job, tables, primes, root).run(stage.high[task.index]);
  });
  free_on_workers(job, stage.workers, sieves);
  Result all{.primes = pi_y};
  for (const Result& result : results) {
    all.terms.total += result.terms.total + result.terms.weight * all.primes;
    all.primes += result.primes;
    all.divisors += result.divisors;
    all.squares += result.squares;
  }
  // The last two terms are the sum of pi(p - 1) over the p of P2.
  return all.terms.total + all.divisors * pi_y + (all.divisors * all.divisors - all.squares) / 2;
}

template <class Tally>
typename Tally::Value evaluate(Job& job, const FormulaStage& stage) {
  if (stage.x < kMinTuned)
    return static_cast<typename Tally::Value>(lagarias_miller_odlyzko(stage.x, std::is_same_v<Tally, Sums>));
  const LeafTables tables(job, stage.x, stage.y, stage.workers);
  const LowLeaves<Tally> low(job.kernels(), tables);
  typename Tally::Value total = low.pi(stage.y) - 1 + ordinary_leaves<Tally>(job, stage, tables);
  total += hard_leaves<Tally>(job, stage, tables);
  total += low_leaves(job, stage, tables, low);
  return total + high_leaves<Tally>(job, stage, tables, low.pi(stage.y));
}

}  // namespace

// Measured on Zen 3 at 1e13. A sum works in 128 bits.
double formula_nanoseconds(Total total, u64 x) {
  constexpr double kSetUp = 3e5;
  const double per_step = total == Total::count ? 0.075 : 0.19;
  return x == 0 ? 0 : kSetUp + per_step * std::pow(real(x), 2.0 / 3);
}

Range possible_y(u64 x) { return {std::max(icbrt(x), kLastPeriodicPrime), std::min(isqrt(x), kMaxY)}; }

FormulaStage plan_formula(Total total, u64 x, u64 y, const Resources& machine) {
  return total == Total::count ? plan_for<Counts>(x, y, machine) : plan_for<Sums>(x, y, machine);
}

u128 run_formula(Job& job, Total total, const FormulaStage& stage) {
  return total == Total::count ? evaluate<Counts>(job, stage) : evaluate<Sums>(job, stage);
}

Work<WideSum> plan_total_by_formula(Job& job, Total total, Range range) {
  if (range.empty()) return [] { return WideSum(); };
  const auto ends = job.plan([&](const Resources& machine) {
    const auto up_to = [&](u64 x) {
      return plan_formula(total, x, choose_y(total, x, machine.memory), machine);
    };
    return std::array{up_to(saturating_sub(range.first, 1)), up_to(range.last)};
  });
  return [&job, total, ends] {
    const u128 before = run_formula(job, total, ends[0]);
    return WideSum(run_formula(job, total, ends[1]) - before);
  };
}

}  // namespace sievekit::detail::inline primes_layer
