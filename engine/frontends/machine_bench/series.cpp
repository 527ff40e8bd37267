#include "machine_bench/series.hpp"

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "machine_bench/sample.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// About four hours of long rounds. It bounds the size of a saved run.
constexpr u64 kMaxRounds = 4000;

// Gathers what the sensors read during a round.
class RoundWatch {
 public:
  void add(const Sample& sample) {
    if (sample.clock_mhz) clocks_.push_back(*sample.clock_mhz);
    celsius_ = std::max(celsius_, sample.celsius);
  }

  [[nodiscard]] Moment moment(const Group& group, double seconds) const {
    Moment moment{.threads = group.series.front().timing.threads,
                  .seconds = seconds,
                  .score = group.round_scores().back(),
                  .celsius = celsius_};
    if (!clocks_.empty()) moment.clock_mhz = median_of(clocks_).value;
    if (const auto joules = sensors().joules_since(energy_)) moment.watts = *joules / watch_.seconds();
    if (const auto events = sensors().throttle_events(); events && events_)
      moment.throttle_events = real(saturating_sub(*events, *events_));
    return moment;
  }

 private:
  Sensors::Energy energy_ = sensors().energy();
  std::optional<u64> events_ = sensors().throttle_events();
  Stopwatch watch_;
  std::vector<double> clocks_;
  std::optional<double> celsius_;
};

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

class Session {
 public:
  Session(std::span<const Group> groups, const Options& options, bool may_skip)
      : options_(options), may_skip_(may_skip) {
    for (const Group& group : groups) total_weight_ += weight_of(group);
  }

  void time_group(Group& group) {
    std::erase_if(group.series, [&](const Series& series) { return !prepare(series); });
    if (group.series.empty()) return;
    const Stopwatch watch;
    const u64 uncounted = group.warms_up ? 1 : 0;
    const u64 least = uncounted + group.least_rounds;
    const auto goes_on_after = [&](u64 rounds) {
      const double next_end = watch.seconds() * real(rounds + 1) / real(rounds);
      const bool may_settle = next_end < group.settling_seconds;
      return rounds < kMaxRounds &&
             (next_end < group.seconds || (may_settle && median_of(group.round_scores()).margin > kQuietScore));
    };
    u64 samples = 0;
    for (u64 round = 0; round < least || goes_on_after(round); ++round) {
      RoundWatch readings;
      for (Series& series : group.series) {
        const Sample sample = plan_sample(series, expected_.at(series.task.command)).run();
        if (round >= uncounted) keep(sample, series.timing);
        readings.add(sample);
        const double by_samples = real(++samples) / real(least) / real(group.series.size());
        const double by_time = group.seconds == 0 ? 1 : watch.seconds() / group.seconds;
        report(std::min({by_samples, by_time, 1.0}) * weight_of(group));
      }
      if (round >= uncounted) group.moments.push_back(readings.moment(group, watch.seconds()));
    }
    weight_done_ += weight_of(group);
  }

  [[nodiscard]] const std::vector<std::string>& skipped() const { return skipped_; }

 private:
  // For the progress bar. A round takes about a second.
  static double weight_of(const Group& group) { return std::max(group.seconds, real(group.least_rounds)); }

  static void keep(const Sample& sample, Timing& timing) {
    timing.seconds.push_back(sample.seconds);
    timing.cpu_seconds.push_back(sample.cpu_seconds);
    timing.jobs_done.push_back(sample.jobs_done);
  }

  // Finds the right answer, or returns false if the series is to be skipped.
  bool prepare(const Series& series) {
    const Trial& task = series.task;
    try {
      plan_sample(series, 0);
      if (!expected_.contains(task.command))
        expected_.emplace(task.command, task.reference(checking_options(options_)).run());
      return true;
    } catch (const Error& error) {
      if (!may_skip_ || !is_refusal(error)) throw;
      const std::string reason =
          formatted("{} with {}: {}", series.workload->name, series.options.algorithm, error.what());
      if (std::ranges::count(skipped_, reason) == 0) skipped_.push_back(reason);
      return false;
    }
  }

  void report(double weight_in_group) const {
    constexpr u64 kSteps = 10'000;
    options_.progress({saturating_cast(kSteps * (weight_done_ + weight_in_group) / total_weight_), kSteps});
  }

  const Options& options_;
  bool may_skip_;
  std::map<std::string, u64> expected_;  // by command
  std::vector<std::string> skipped_;
  double total_weight_ = 0;
  double weight_done_ = 0;
};

}  // namespace

std::vector<double> Group::round_scores() const {
  std::vector<std::vector<double>> rates;
  for (const Series& own : series) rates.push_back(own.timing.rates());
  return geometric_means(rates);
}

Plan plan_of_round(std::span<const Group> groups, const Options& options, bool may_skip) {
  Plan total;
  for (const Group& group : groups) {
    for (const Series& series : group.series) {
      try {
        add_plan(total, plan_sample(series, 0).plan());
        add_plan(total, series.task.reference(checking_options(options)).plan());
      } catch (const Error& error) {
        if (!may_skip || !is_refusal(error)) throw;
      }
    }
  }
  return total;
}

std::vector<std::string> measure(std::span<Group> groups, const Options& options, bool may_skip) {
  Session session(groups, options, may_skip);
  for (Group& group : groups) session.time_group(group);
  return session.skipped();
}

}  // namespace sievekit::cli
