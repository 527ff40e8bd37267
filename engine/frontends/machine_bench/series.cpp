#include "machine_bench/series.hpp"

#include <ctime>
#include <map>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "machine/tuning.hpp"
#include "services/services.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

constexpr u64 kMinRounds = 3;

// More would only widen the spread, which counts the slowest.
constexpr u64 kMaxRounds = 25;

void time_once(Series& series, u64 expected) {
  if (series.task.read_back) {  // the first of two files in a row can be several times slower to get its pages
    series.task.run(series.options);
    series.task.read_back();
  }
  const std::clock_t cpu = std::clock();
  const Stopwatch watch;
  u64 found = series.task.run(series.options);
  series.seconds.push_back(watch.seconds());
  series.cpu_seconds.push_back(static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC);
  if (series.task.read_back) found = series.task.read_back();
  if (found == expected) return;
  fail(ErrorKind::bad_data,
       "wrong result: '{} --algorithm {} -t {}' gave {}, but an independent method gives {}",
       series.task.command, series.options.algorithm, series.options.threads, found, expected);
}

// Throws the plans of one round together, with those of its checks.
[[noreturn]] void throw_dry_run(const std::vector<Series>& all, const Options& checking, bool may_skip) {
  DryRun total;
  const auto add = [&](const std::function<u64(const Options&)>& run, Options options) {
    Tuning tuning = services::setup_of(options).tuning;
    tuning.dry_run = true;
    options.tuning = &tuning;
    try {
      run(options);
    } catch (const DryRun& plan) {
      total.add(plan);
    } catch (const Error&) {
      if (!may_skip) throw;
    }
  };
  for (const Series& series : all) {
    add(series.task.run, series.options);
    add(series.task.reference, checking);
  }
  throw total;  // NOLINT(*-throw-by-value-catch-by-reference)
}

}  // namespace

std::vector<std::string> measure(std::vector<Series>& all, const Schedule& schedule, const Options& options,
                                 bool may_skip) {
  const Stopwatch watch;
  const u64 least = schedule.repeats.value_or(kMinRounds);
  const Options checking{.isa = options.isa, .memory = options.memory};
  if (services::setup_of(options).tuning.dry_run) throw_dry_run(all, checking, may_skip);
  std::map<std::string, u64> expected;
  std::vector<std::string> skipped;
  u64 runs = 0;
  u64 items = 0;
  double next_round = 0;
  for (u64 round = 0; round < least || (!schedule.repeats && round < kMaxRounds &&
                                        watch.seconds() + next_round < schedule.seconds);
       ++round) {
    next_round = 0;
    for (Series& series : all) {
      if (series.against_classic && round >= least) continue;
      const Trial& task = series.task;
      try {
        if (!expected.contains(task.command)) expected.emplace(task.command, task.reference(checking));
        time_once(series, expected.at(task.command));
      } catch (const Error& error) {
        const bool refused = error.kind() == ErrorKind::invalid_argument || error.kind() == ErrorKind::memory;
        if (!may_skip || !refused || round != 0) throw;
        const std::string reason =
            formatted("{} with {}: {}", series.workload->name, series.options.algorithm, error.what());
        if (skipped.empty() || skipped.back() != reason) skipped.push_back(reason);
        continue;
      }
      next_round += series.against_classic ? 0 : series.seconds.back();
      items += task.items;
      const double by_runs = real(++runs) / (real(least) * real(all.size()));
      const double share = std::min({by_runs, schedule.repeats ? 1 : watch.seconds() / schedule.seconds, 1.0});
      options.progress({items, saturating_cast(real(items) / share)});
    }
    std::erase_if(all, [](const Series& series) { return series.seconds.empty(); });
  }
  return skipped;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double spread(const std::vector<double>& seconds) {
  const auto [fastest, slowest] = std::ranges::minmax(seconds);
  return std::max((slowest - fastest) / median(seconds), 0.01);
}

double times_as_fast(const Series& fast, const Series& slow) {
  std::vector<double> ratios;
  for (size_t round = 0; round < fast.seconds.size(); ++round)
    ratios.push_back(slow.seconds.at(round) / fast.seconds[round]);
  return median(ratios);
}

}  // namespace sievekit::cli
