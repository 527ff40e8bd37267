// What can be had from segments in any order.
#include "sieve/registry.hpp"
#include "sievekit/primes.hpp"

namespace sievekit {

using namespace detail;

u64 count_primes(u64 start, u64 stop, const Options& options) {
  const Range range{start, stop};
  Job job(options, range.size());
  return detail::count_primes({job, range});
}

void for_each_prime_block_unordered(u64 start, u64 stop,
                                    const std::function<void(std::span<const u64>, unsigned)>& visit,
                                    const Options& options) {
  const Range range{start, stop};
  Job job(options, range.size());
  for_each_segment(job, *open_sieve({job, range}), [&](const Segment& segment, unsigned lane) {
    segment.visit(job.kernels(), [&](std::span<const u64> run) { visit(run, lane); });
  });
}

uint128 sum_primes(u64 start, u64 stop, const Options& options) {
  PerLane<u128> sums(kMostThreads);
  const auto add = [&](std::span<const u64> run, unsigned lane) {
    u64 above_first = 0;  // a run is short, so this part of its sum is small and exact in wrapping arithmetic
    for (const u64 prime : run) above_first += prime;
    above_first -= run.front() * run.size();
    sums.get(lane) += u128{run.front()} * run.size() + above_first;
  };
  for_each_prime_block_unordered(start, stop, add, options);
  u128 total = 0;
  sums.each([&](u128 sum) { total += sum; });
  return total;
}

}  // namespace sievekit
