// The questions that can take segments in any order: counts, sums and the unordered visit.
#include "base/errors.hpp"
#include "chunks/checkpoint.hpp"
#include "io/format.hpp"
#include "primes/folds.hpp"
#include "primes/parts.hpp"
#include "primes/sieve_run.hpp"
#include "sievekit/wide.hpp"

namespace sievekit {

using namespace detail;

namespace {

// A small call would feel the allocations of a new one.
const Pattern& every_prime() {
  static const Pattern pattern;
  return pattern;
}

template <class Result>
Fold<ColumnSums> fold_of_total(const std::string& name, const wide::Listing& listing,
                               Planned<Result> (*plan_matches)(const Pattern&, WideWhole, WideLimit,
                                                               const Options&)) {
  const auto plan_part = [listing, plan_matches](WideRange firsts, const Options& options) {
    const wide::Listing part = part_that_begins_in(firsts, listing);
    return then(plan_matches(part.pattern, part.start, part.stop, options),
                [](const Result& total) { return ColumnSums({total}); });
  };
  return fold_of_sums(name, range_of(listing), chunk_widths(range_of(listing)), 1, plan_part);
}

}  // namespace

Fold<ColumnSums> detail::fold_of_count(const wide::Listing& listing) {
  return fold_of_total("count" + describe_pattern(listing.pattern), listing, wide::plan_count_matches);
}

Fold<ColumnSums> detail::fold_of_sum(const wide::Listing& listing) {
  const auto named = [&](const std::string& name) {
    return fold_of_total(name, listing, wide::plan_sum_matches);
  };
  Fold<ColumnSums> spelled_out = named("sum" + describe_pattern(listing.pattern));
  if (!is_every_prime(listing.pattern)) return spelled_out;

  // Version 2.0 spelled out a selection that was given, even one of every prime.
  Fold<ColumnSums> fold = named("sum");
  fold.chunks.former_name = spelled_out.chunks.name;
  return fold;
}

Planned<u64> plan_count_matches(const Pattern& pattern, Whole start, Limit stop, const Options& options) {
  return wide::plan_count_matches(pattern, start, stop, options);
}

Planned<u64> wide::plan_count_matches(const Pattern& pattern, WideWhole start, WideLimit stop,
                                      const Options& options) {
  if (!options.checkpoint.empty()) {
    return then(plan_with_checkpoint(fold_of_count({start, stop, pattern}), options),
                [](const ColumnSums& sums) { return static_cast<u64>(sums.totals()[0].low); });
  }
  return planned<u64>(options, [=](Job& job) {
    return [count = plan_total(job, {Total::count, job.place({start, stop}), &pattern})] {
      return static_cast<u64>(count().low);
    };
  });
}

Planned<WideSum> wide::plan_sum_matches(const Pattern& pattern, WideWhole start, WideLimit stop,
                                        const Options& options) {
  if (!options.checkpoint.empty()) {
    return then(plan_with_checkpoint(fold_of_sum({start, stop, pattern}), options),
                [](const ColumnSums& sums) { return sums.totals()[0]; });
  }
  return planned<WideSum>(options, [=](Job& job) {
    return plan_total(job, {Total::sum, job.place({start, stop}), &pattern});
  });
}

Planned<uint128> plan_sum_matches(const Pattern& pattern, Whole start, Limit stop, const Options& options) {
  return then(wide::plan_sum_matches(pattern, start, stop, options),
              [](const WideSum& sum) { return sum.low; });
}

// These two keep their job on the stack, which a call of a few microseconds feels.
u64 wide::count_matches(const Pattern& pattern, WideWhole start, WideLimit stop, const Options& options) {
  if (!options.checkpoint.empty()) return wide::plan_count_matches(pattern, start, stop, options).run();
  Job job(options);
  return static_cast<u64>(plan_total(job, {Total::count, job.place({start, stop}), &pattern})().low);
}

WideSum wide::sum_matches(const Pattern& pattern, WideWhole start, WideLimit stop, const Options& options) {
  if (!options.checkpoint.empty()) return wide::plan_sum_matches(pattern, start, stop, options).run();
  Job job(options);
  return plan_total(job, {Total::sum, job.place({start, stop}), &pattern})();
}

u64 wide::count_primes(WideWhole start, WideLimit stop, const Options& options) {
  return wide::count_matches(every_prime(), start, stop, options);
}

WideSum wide::sum_primes(WideWhole start, WideLimit stop, const Options& options) {
  return wide::sum_matches(every_prime(), start, stop, options);
}

u64 count_matches(const Pattern& pattern, Whole start, Limit stop, const Options& options) {
  return wide::count_matches(pattern, start, stop, options);
}

u64 count_primes(Whole start, Limit stop, const Options& options) {
  return wide::count_primes(start, stop, options);
}

u64 prime_pi(Limit x, const Options& options) { return count_primes(0, x, options); }

uint128 sum_matches(const Pattern& pattern, Whole start, Limit stop, const Options& options) {
  return wide::sum_matches(pattern, start, stop, options).low;
}

uint128 sum_primes(Whole start, Limit stop, const Options& options) {
  return wide::sum_primes(start, stop, options).low;
}

void for_each_prime_block_unordered(Whole start, Limit stop,
                                    const std::function<void(std::span<const u64>, unsigned)>& visit,
                                    const Options& options) {
  Job job(options);
  // Enough to hold some primes, and too few to keep the other threads waiting.
  const Range range{start, stop};
  const u64 lead_width = std::clamp<u64>(range.size() / 1024, 256, 65536);
  run_for_reader(job, {range}, saturating_add(start, lead_width), [&](SieveRun& sieve, ReaderClock& clock) {
    sieve.for_each([&](const SieveTask& task) {
      task.read([&](std::span<const u64> run) { clock.time([&] { in_host_mode(visit)(run, task.worker); }); });
    });
  });
}

}  // namespace sievekit
