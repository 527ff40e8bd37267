// The questions that can take segments in any order: counts, sums and the unordered visit.
#include "primes/formula/formula.hpp"
#include "primes/run_sums.hpp"
#include "primes/sieve_run.hpp"
#include "sievekit/wide.hpp"

namespace sievekit {

using namespace detail;

namespace {

Work<WideSum> plan_sum(Job& job, Range range, const Pattern& pattern) {
  if (takes_formula(job, Total::sum, range, &pattern)) return plan_sum_by_formula(job, range);
  return [&job, &pattern, sieve = SieveRun(job, {.range = range, .pattern = &pattern})]() mutable {
    PerWorker<WideSum> sums(sieve.workers());
    sieve.for_each([&](const SieveTask& task) {
      WideSum& sum = sums.get(task.worker);
      task.read([&](std::span<const u64> run) {
        sum += job.frame().sum(run.size() / pattern.members(), sum_of_first_members(run, pattern.members()));
      });
    });
    return sums.sum();
  };
}

}  // namespace

Work<u64> detail::plan_count(Job& job, Range range, const Pattern* pattern) {
  if (takes_formula(job, Total::count, range, pattern)) return plan_count_by_formula(job, range);
  return [sieve = SieveRun(job, {range, Query::Use::count, pattern})]() mutable {
    PerWorker<u64> counts(sieve.workers());
    sieve.for_each([&](const SieveTask& task) { counts.get(task.worker) += task.count(); });
    return counts.sum();
  };
}

Planned<u64> plan_count_matches(const Pattern& pattern, Whole start, Limit stop, const Options& options) {
  return wide::plan_count_matches(pattern, start, stop, options);
}

Planned<u64> wide::plan_count_matches(const Pattern& pattern, WideWhole start, WideLimit stop,
                                      const Options& options) {
  return planned<u64>(options, [=](Job& job) { return plan_count(job, job.place({start, stop}), &pattern); });
}

Planned<WideSum> wide::plan_sum_matches(const Pattern& pattern, WideWhole start, WideLimit stop,
                                        const Options& options) {
  return planned<WideSum>(options, [=](Job& job) { return plan_sum(job, job.place({start, stop}), pattern); });
}

Planned<uint128> plan_sum_matches(const Pattern& pattern, Whole start, Limit stop, const Options& options) {
  return planned<u128>(options, [=](Job& job) {
    return [sum = plan_sum(job, {start, stop}, pattern)] { return sum().low; };
  });
}

// These keep their job on the stack, which a call of a few microseconds feels.
u64 count_matches(const Pattern& pattern, Whole start, Limit stop, const Options& options) {
  Job job(options);
  return plan_count(job, {start, stop}, &pattern)();
}

u64 count_primes(Whole start, Limit stop, const Options& options) {
  Job job(options);
  return plan_count(job, {start, stop})();
}

u64 prime_pi(Limit x, const Options& options) { return count_primes(0, x, options); }

uint128 sum_matches(const Pattern& pattern, Whole start, Limit stop, const Options& options) {
  Job job(options);
  return plan_sum(job, {start, stop}, pattern)().low;
}

uint128 sum_primes(Whole start, Limit stop, const Options& options) {
  return sum_matches({}, start, stop, options);
}

void for_each_prime_block_unordered(Whole start, Limit stop,
                                    const std::function<void(std::span<const u64>, unsigned)>& visit,
                                    const Options& options) {
  Job job(options);
  SieveRun(job, {{start, stop}}).for_each([&](const SieveTask& task) {
    task.read([&](std::span<const u64> run) { in_host_mode(visit)(run, task.worker); });
  });
}

}  // namespace sievekit
