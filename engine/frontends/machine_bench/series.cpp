#include "machine_bench/series.hpp"

#include <ctime>
#include <map>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"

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

Options checking_options(const Options& options) {
  return {.isa = options.isa, .memory = options.memory, .spare_memory = options.spare_memory};
}

bool is_refusal(const Error& error) {
  return error.kind() == ErrorKind::invalid_argument || error.kind() == ErrorKind::memory;
}

// For jobs that run one after another.
void add_plan(Plan& total, const Plan& plan) {
  for (const std::string& method : plan.methods) {
    if (std::ranges::count(total.methods, method) == 0) total.methods.push_back(method);
  }
  total.threads = std::max(total.threads, plan.threads);
  total.tasks = saturating_add(total.tasks, plan.tasks);
  total.memory_bytes = std::max(total.memory_bytes, plan.memory_bytes);
  total.file_bytes = std::max(total.file_bytes, plan.file_bytes);
}

}  // namespace

Plan plan_of_round(const std::vector<Series>& all, const Options& options, bool may_skip) {
  Plan total;
  for (const Series& series : all) {
    try {
      add_plan(total, series.task.plan(series.options));
      add_plan(total, series.task.reference(checking_options(options)).plan());
    } catch (const Error& error) {
      if (!may_skip || !is_refusal(error)) throw;
    }
  }
  return total;
}

std::vector<std::string> measure(std::vector<Series>& all, const Schedule& schedule, const Options& options,
                                 bool may_skip) {
  const Stopwatch watch;
  const u64 least = schedule.repeats.value_or(kMinRounds);
  const Options checking = checking_options(options);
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
        if (!expected.contains(task.command)) expected.emplace(task.command, task.reference(checking).run());
        time_once(series, expected.at(task.command));
      } catch (const Error& error) {
        if (!may_skip || !is_refusal(error) || round != 0) throw;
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
