#include "cli/bench/series.hpp"

#include <ctime>
#include <map>

namespace sievekit::cli {

using namespace detail;

namespace {

constexpr u64 kLeastRounds = 3;

// More would only widen the spread, which counts the slowest.
constexpr u64 kMostRounds = 25;

void time_once(Series& series, u64 expected) {
  const std::clock_t cpu = std::clock();
  const Stopwatch watch;
  const u64 found = series.task.run(series.options);
  series.seconds.push_back(watch.seconds());
  series.cpu_seconds.push_back(static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC);
  if (found == expected) return;
  fail(ErrorKind::bad_data, "wrong result: '" + series.task.command + " --algorithm " +
                                series.options.algorithm + " -t " + std::to_string(series.options.threads) +
                                "' gave " + std::to_string(found) + ", but an independent method gives " +
                                std::to_string(expected));
}

}  // namespace

std::vector<std::string> measure(std::vector<Series>& all, const Schedule& schedule, const Options& options,
                                 bool may_skip) {
  const Stopwatch watch;
  const u64 least = schedule.repeats.value_or(kLeastRounds);
  const Options checking{.isa = options.isa, .memory = options.memory};
  std::map<std::string, u64> expected;
  std::vector<std::string> skipped;
  u64 runs = 0;
  u64 items = 0;
  double next_round = 0;
  for (u64 round = 0; round < least || (!schedule.repeats && round < kMostRounds &&
                                        watch.seconds() + next_round < schedule.seconds);
       ++round) {
    next_round = 0;
    for (Series& series : all) {
      if (series.against_classic && round >= least) continue;
      const Task& task = series.task;
      try {
        if (!expected.contains(task.command)) expected.emplace(task.command, task.reference(checking));
        time_once(series, expected.at(task.command));
      } catch (const Error& error) {
        const bool refused = error.kind() == ErrorKind::invalid_argument || error.kind() == ErrorKind::memory;
        if (!may_skip || !refused || round != 0) throw;
        const std::string reason =
            series.workload->name + (" with " + series.options.algorithm) + ": " + error.what();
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
