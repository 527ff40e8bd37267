// The questions that can take segments in any order: counts, sums and the unordered visit.
#include "primes/formula/formula.hpp"
#include "primes/sieve_run.hpp"
#include "sievekit/primes.hpp"

namespace sievekit {

using namespace detail;

u64 count_matches(const Pattern& pattern, u64 start, u64 stop, const Options& options) {
  Job job(options);
  return count_matches(job, {start, stop}, &pattern);
}

u64 prime_pi(u64 x, const Options& options) { return count_primes(0, x, options); }

u64 detail::count_matches(Job& job, Range range, const Pattern* pattern) {
  if (takes_formula(job, Total::count, range, pattern)) return count_by_formula(job, range);
  SieveRun sieve(job, {range, Query::Use::count, pattern});
  PerWorker<u64> counts(sieve.workers());
  sieve.for_each([&](const SieveTask& task) { counts.get(task.worker) += task.count(); });
  return counts.sum();
}

u64 count_primes(u64 start, u64 stop, const Options& options) {
  Job job(options);
  return count_matches(job, {start, stop});
}

void for_each_prime_block_unordered(u64 start, u64 stop,
                                    const std::function<void(std::span<const u64>, unsigned)>& visit,
                                    const Options& options) {
  Job job(options);
  SieveRun(job, {{start, stop}}).for_each([&](const SieveTask& task) {
    task.read([&](std::span<const u64> run) { visit(run, task.worker); });
  });
}

uint128 sum_matches(const Pattern& pattern, u64 start, u64 stop, const Options& options) {
  Job job(options);
  if (takes_formula(job, Total::sum, {start, stop}, &pattern)) return sum_by_formula(job, {start, stop});
  SieveRun sieve(job, {.range = {start, stop}, .pattern = &pattern});
  PerWorker<u128> sums(sieve.workers());
  sieve.for_each([&](const SieveTask& task) {
    task.read([&, &sum = sums.get(task.worker)](std::span<const u64> run) {
      if (!is_every_prime(pattern)) {
        for (size_t i = 0; i < run.size(); i += pattern.members()) sum += run[i];
        return;
      }
      u64 above_first = 0;  // a run is short, so this part of its sum is small and exact in wrapping arithmetic
      for (const u64 prime : run) above_first += prime;
      above_first -= run.front() * run.size();
      sum += u128{run.front()} * run.size() + above_first;
    });
  });
  return sums.sum();
}

uint128 sum_primes(u64 start, u64 stop, const Options& options) {
  return sum_matches({}, start, stop, options);
}

}  // namespace sievekit
