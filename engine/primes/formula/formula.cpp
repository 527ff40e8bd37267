#include "primes/formula/formula.hpp"

#include "base/array.hpp"
#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "parallel/executor.hpp"
#include "primes/formula/class_tally.hpp"
#include "primes/formula/easy_leaves.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

// Below this, y would not reach the primes of the period.
constexpr u64 kMinTuned = 1000;

// This keeps the tables near 290 MiB.
constexpr u64 kMaxY = u64{1} << 27;

// Leaves crowd at the low end, so each task there is a fixed share of its start. Higher up the tasks are alike.
std::vector<Range> growing_tasks(Range range, unsigned workers, u64 least, u64 step) {
  // The hard leaves' tasks are added up by one thread, at two microseconds each, which more of them would feel.
  constexpr u64 kTasksPerWorker = 2;
  constexpr u64 kMinTasks = 256;
  constexpr u64 kGrowth = 4;  // with more, the last of the growing tasks would outlast all the others
  const u64 most = std::max(least, range.size() / (kTasksPerWorker * workers + kMinTasks));
  std::vector<Range> tasks;
  for (; !range.empty(); range = range.above(tasks.back().last)) {
    const u64 width = std::clamp(workers == 1 ? most : kGrowth * range.first / workers, least, most);
    tasks.push_back(range.up_to(round_up(range.first + width, step) - 1));
  }
  return tasks;
}

u64 tally_bytes_per_word(Total total, u64 modulus) {
  return (total == Total::sum ? Sums::kBytesPerWord : Counts::kBytesPerWord) * ResidueGroup::size_of(modulus);
}

// A larger y means more leaves and less sieving. The best ratio to the cube root was measured from 1e11 to
// 1e15.
u64 choose_y(Total total, u64 x, u64 modulus, u64 memory) {
  if (x < kMinTuned) return 0;
  const double ratio = std::pow(real(x) / 1e6, 0.135) * (total == Total::sum ? 1.5 : 1);
  const auto [least, greatest] = possible_y(x);
  u64 y = std::clamp(saturating_cast(ratio * real(least)), least, greatest);
  while (
      y > least &&
      Footprint{2 * (LeafTables::likely_bytes(y) + tally_bytes_per_word(total, modulus) * words_for(y))}.total(
          1) > memory)
    y = std::max(least, y * 7 / 8);
  return y;
}

template <class Tally>
typename Tally::Value ordinary_leaves(Job& job, const FormulaStage& stage, const LeafTables& tables,
                                      const Tally& model) {
  using Value = typename Tally::Value;
  const PeriodicPhi<Tally> phi(model);
  const Divisors primes = tables.primes_in({kLastPeriodicPrime + 1, tables.y});
  const Composites& composites = tables.composites_above(kLastPeriodicPrime);
  PerWorker<Value> totals(stage.workers);
  execute_part(job, stage.workers, {"ordinary leaves", stage.workers}, [&](const Task& task) {
    const auto share = [&](size_t count, u64 index) { return count * index / stage.workers; };
    std::array<Value, 2> by_sign{};  // the added leaves, and those that are taken off
    const auto add = [&](u64 n, bool is_negative) {
      phi.add_leaf(by_sign[is_negative ? 1 : 0], tables.x / n, n);
    };
    if (task.index == 0) add(1, false);
    for (size_t i = share(primes.count, task.index); i < share(primes.count, task.index + 1); ++i)
      add(primes.values[i], true);
    const size_t count = composites.least.size();
    for (size_t i = share(count, task.index); i < share(count, task.index + 1); ++i)
      add(composites.values[i], composites.least[i] < 0);
    totals.get(task.worker) += by_sign[0] - by_sign[1];
  });
  return totals.sum();
}

template <class Tally>
typename Tally::Value hard_leaves(Job& job, const FormulaStage& stage, const LeafTables& tables,
                                  const Tally& model) {
  using Result = typename HardLeaves<Tally>::Result;
  const Array<HardPrime> primes = HardPrime::all_for(tables);
  PerWorker<HardLeaves<Tally>> sieves(stage.workers);
  typename Tally::Value total = 0;
  Array<typename Tally::Value> phi;
  execute_in_order<Result>(
      job, stage.only(0),
      [&](const Task& task, Result& result) {
        sieves.get(task.worker, job, tables, primes, model).run(stage.hard[task.index], result);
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
                                  const Tally& model, const typename Tally::Value& pi_y) {
  using Result = typename HighLeaves<Tally>::Result;
  const u64 root = isqrt(tables.x / tables.y);
  const auto primes = PlaneSieve::primes_for_segments(job, root);
  PerWorker<HighLeaves<Tally>> sieves(stage.workers);
  Array<Result> results(stage.high.size());
  execute(job, stage.only(2), [&](const Task& task) {
    results[task.index] = sieves.get(task.worker, job, tables, model, primes, root).run(stage.high[task.index]);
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
typename Tally::Value evaluate(Job& job, const FormulaStage& stage, const Tally& model) {
  typename Tally::Value total = 0;
  if (stage.x < kMinTuned) {
    for (const u64 prime : small_primes({0, stage.x})) model.add_weight(total, prime);
    return total;
  }
  const LeafTables tables(job, stage.x, stage.y, stage.workers);
  const LowLeaves<Tally> low(tables, model);
  total = low.pi(stage.y) - 1 + ordinary_leaves(job, stage, tables, model);
  total += hard_leaves(job, stage, tables, model);
  total += low_leaves(job, stage, tables, low);
  return total + high_leaves(job, stage, tables, model, low.pi(stage.y));
}

template <class Word>
std::vector<u128> evaluate_classes(Job& job, const FormulaStage& stage) {
  const ResidueGroup group(stage.modulus);
  const ByClass<Word> found = evaluate(job, stage, ClassTally<Word>(job.kernels(), group));
  std::vector<u128> totals(stage.modulus);
  for (size_t number = 0; number < found.totals().size(); ++number)
    totals[group.residue(number)] = found.totals()[number];
  for (const u64 prime : small_primes({0, std::min(stage.x, stage.modulus)})) {
    if (stage.modulus % prime == 0) totals[prime % stage.modulus] = ClassTally<Word>::amount(prime);
  }
  return totals;
}

}  // namespace

// Measured on Zen 3 at 1e13. A sum works in 128 bits.
double formula_nanoseconds(Total total, u64 x, u64 modulus) {
  constexpr double kSetUp = 3e5;
  double per_step = total == Total::count ? 0.075 : 0.19;
  const double classes = real(ResidueGroup::size_of(modulus));
  if (classes > real(ResidueGroup::kMaxClasses)) return HUGE_VAL;
  if (modulus != 1) per_step *= (total == Total::count ? 1 : 2) * (1 + classes);
  return x == 0 ? 0 : kSetUp * classes + per_step * std::pow(real(x), 2.0 / 3);
}

Range possible_y(u64 x) { return {std::max(icbrt(x), kLastPeriodicPrime), std::min(isqrt(x), kMaxY)}; }

FormulaStage plan_formula(Total total, u64 x, u64 y, u64 modulus, const Resources& machine) {
  FormulaStage stage{{"the combinatorial formula"}, x, y, modulus};
  if (x < kMinTuned) return stage;
  const u64 per_word = tally_bytes_per_word(total, modulus);
  const u64 word_bytes = total == Total::sum ? sizeof(u128) : sizeof(u64);
  const u64 value_bytes =
      modulus == 1 ? word_bytes : sizeof(ByClass<u128>) + word_bytes * ResidueGroup::size_of(modulus);
  const Tuning& tuning = machine.tuning;
  const u64 limit = x / y;
  const u64 hard_primes = likely_max_primes({0, last_hard_prime(x, y, 0)});
  const u64 sieving_primes = likely_max_primes({0, isqrt(limit)});
  const u64 segment_bytes = std::min(max_segment_rows(tuning), limit / 30);
  stage.memory = {LeafTables::likely_bytes(y) + per_word * words_for(y) + 16 * sieving_primes +
                      ResidueGroup::bytes(modulus),
                  segment_bytes * (u64{5} * 8 + per_word) / 8 + 8 * sieving_primes + 256 * kKiB,
                  2 * value_bytes * hard_primes};
  stage.nanoseconds = formula_nanoseconds(total, x, modulus);
  stage.workers = machine.workers(
      1 + saturating_cast(stage.nanoseconds / kNanosecondsPerNumber / real(tuning.thread_grain)), stage.memory);
  constexpr u64 kStep = RankedBits::kWidth;
  const u64 least = std::max<u64>(tuning.tile_bytes / 4, kStep);
  stage.hard = growing_tasks({0, round_up(limit + 1, kStep) - 1}, stage.workers, least, kStep);
  stage.high = growing_tasks({y + 1, limit}, stage.workers, least, kStep);
  stage.memory.shared +=
      (3 * stage.high.size() + hard_primes) * 2 * value_bytes + sizeof(HardPrime) * hard_primes;
  stage.low_tasks = 16 * u64{stage.workers};
  // Progress is counted in leaves and numbers sieved, whose shares of the time are roughly these.
  stage.phases = {{"hard leaves", stage.hard.size(), limit / 8 * 5},
                  {"easy leaves up to y", stage.low_tasks, limit / 8},
                  {"easy leaves and P2", stage.high.size(), limit / 4}};
  return stage;
}

std::vector<u128> run_formula(Job& job, Total total, const FormulaStage& stage) {
  if (stage.modulus != 1)
    return total == Total::count ? evaluate_classes<u64>(job, stage) : evaluate_classes<u128>(job, stage);
  return {total == Total::count ? evaluate(job, stage, Counts(job.kernels()))
                                : evaluate(job, stage, Sums(job.kernels()))};
}

Work<std::vector<u128>> plan_totals_by_formula(Job& job, Total total, Range range, u64 modulus) {
  if (ResidueGroup::size_of(modulus) > ResidueGroup::kMaxClasses)
    reject(
        "the combinatorial algorithm takes a modulus with at most {} coprime residues, and {} has more; choose "
        "a sieve",
        ResidueGroup::kMaxClasses, modulus);
  if (range.empty()) return [modulus] { return std::vector<u128>(modulus); };
  const auto ends = job.plan([&](const Resources& machine) {
    const auto up_to = [&](u64 x) {
      return plan_formula(total, x, choose_y(total, x, modulus, machine.memory), modulus, machine);
    };
    return std::array{up_to(saturating_sub(range.first, 1)), up_to(range.last)};
  });
  return [&job, total, ends] {
    const std::vector<u128> before = run_formula(job, total, ends[0]);
    std::vector<u128> totals = run_formula(job, total, ends[1]);
    for (size_t residue = 0; residue < totals.size(); ++residue) totals[residue] -= before[residue];
    return totals;
  };
}

}  // namespace sievekit::detail::inline primes_layer
