// The questions that can take segments in any order: counts, sums and the unordered visit.
#include "primes/formula/formula.hpp"
#include "primes/sieve_run.hpp"
#include "sievekit/primes.hpp"

namespace sievekit {

using namespace detail;

namespace {

// A run of primes is short, so what they have above the first is small, and exact in wrapping arithmetic.
u128 sum_of_primes(std::span<const u64> run) {
  u64 above_first = 0;
  for (const u64 prime : run) above_first += prime;
  above_first -= run.front() * run.size();
  return u128{run.front()} * run.size() + above_first;
}

u128 sum_of_first_members(std::span<const u64> run, size_t members) {
  u128 sum = 0;
  for (size_t i = 0; i < run.size(); i += members) sum += run[i];
  return sum;
}

Work<u128> plan_sum(Job& job, Range range, const Pattern& pattern) {
  if (takes_formula(job, Total::sum, range, &pattern)) return plan_sum_by_formula(job, range);
  return [&pattern, sieve = SieveRun(job, {.range = range, .pattern = &pattern})]() mutable {
    PerWorker<u128> sums(sieve.workers());
    sieve.for_each([&](const SieveTask& task) {
      u128& sum = sums.get(task.worker);
      task.read([&](std::span<const u64> run) {
        sum += is_every_prime(pattern) ? sum_of_primes(run) : sum_of_first_members(run, pattern.members());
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

Planned<u64> plan_count_matches(const Pattern& pattern, u64 start, u64 stop, const Options& options) {
  return planned<u64>(options, [=](Job& job) { return plan_count(job, {start, stop}, &pattern); });
}

Planned<uint128> plan_sum_matches(const Pattern& pattern, u64 start, u64 stop, const Options& options) {
  return planned<u128>(options, [=](Job& job) { return plan_sum(job, {start, stop}, pattern); });
}

// These keep their job on the stack, which a call of a few microseconds feels.
u64 count_matches(const Pattern& pattern, u64 start, u64 stop, const Options& options) {
  Job job(options);
  return plan_count(job, {start, stop}, &pattern)();
}

u64 count_primes(u64 start, u64 stop, const Options& options) {
  Job job(options);
  return plan_count(job, {start, stop})();
}

u64 prime_pi(u64 x, const Options& options) { return count_primes(0, x, options); }

uint128 sum_matches(const Pattern& pattern, u64 start, u64 stop, const Options& options) {
  Job job(options);
  return plan_sum(job, {start, stop}, pattern)();
}

uint128 sum_primes(u64 start, u64 stop, const Options& options) {
  return sum_matches({}, start, stop, options);
}

void for_each_prime_block_unordered(u64 start, u64 stop,
                                    const std::function<void(std::span<const u64>, unsigned)>& visit,
                                    const Options& options) {
  Job job(options);
  SieveRun(job, {{start, stop}}).for_each([&](const SieveTask& task) {
    task.read([&](std::span<const u64> run) { visit(run, task.worker); });
  });
}

}  // namespace sievekit
