// The default run: what it times in which order, and the score.
#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "machine_bench/modes.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// The seconds of a sample. With seven workloads, a round of long ones keeps its threads busy for four seconds,
// and the round that warms up has outlasted a boost clock's first burst. Short ones are for --quick, and for
// the numbers of threads between the first and the last.
constexpr double kLongSample = 0.5;
constexpr double kShortSample = 0.1;

// The rest of the time goes on the checks, the disk and the classic programs.
constexpr double kScoredShare = 0.85;

template <class Items>
void append_all(Items& items, Items more) {
  std::ranges::move(more, std::back_inserter(items));
}

// All the rounds on one number of threads come together, so that the load is steady.
Group scaling_group(const BenchPlan& plan, unsigned threads) {
  const bool is_long = !plan.is_quick && (threads == plan.threads.front() || threads == plan.threads.back());
  Group group{.series = {}, .least_rounds = plan.repeats.value_or(kMinRounds), .warms_up = true};
  if (is_long && !plan.repeats)
    group.seconds = kScoredShare * plan.seconds / (plan.threads.size() == 1 ? 1 : 2);
  for (const Workload* workload : plan.workloads) {
    if (!workload->needs_disk)
      append_all(group.series, plan.series_of(*workload, threads, is_long ? kLongSample : kShortSample));
  }
  return group;
}

Group disk_group(const BenchPlan& plan) {
  Group group{{}, plan.repeats.value_or(kMinRounds)};
  for (const Workload* workload : plan.workloads) {
    if (!workload->needs_disk) continue;
    for (const unsigned threads : std::set{plan.threads.front(), plan.threads.back()})
      append_all(group.series, plan.series_of(*workload, threads));
  }
  return group;
}

// The classic programs take seconds at the largest of these sizes, whatever the machine's cores.
Group classic_group(const BenchPlan& plan) {
  Group group{{}, plan.repeats.value_or(kMinRounds)};
  for (const Workload* workload : plan.workloads) {
    if (plan.is_quick || workload->rivals.empty() || plan.series_of(*workload, plan.threads.front()).empty())
      continue;
    BenchPlan small = plan;
    small.is_shared = true;
    small.threads = {1};
    small.algorithms = plan.algorithms.empty() ? workload->rivals : plan.algorithms;
    small.algorithms.push_back(workload->rivals.front());
    for (const double factor : {0.01, 0.1, 1.0}) {
      small.size = std::min(plan.size.value_or(1), 1.0) * workload->classic_size * factor;
      for (const unsigned threads : std::set{1U, plan.threads.back()})
        append_all(group.series, small.series_of(*workload, threads));
    }
  }
  return group;
}

// The geometric mean of the rates, if every workload but the disk has run with its own algorithm.
std::optional<Score> score_of(const Group& group, unsigned threads) {
  std::vector<std::vector<double>> rates;
  for (const Series& series : group.series) {
    if (!series.timing.is_shared && series.options.algorithm == series.workload->algorithm)
      rates.push_back(series.timing.rates());
  }
  if (std::ssize(rates) != std::ranges::count(workloads(), false, &Workload::needs_disk)) return std::nullopt;
  return Score{threads, median_of(geometric_means(rates))};
}

// By workload, then by job and algorithm as they first appear, and then by threads.
std::vector<Timing> timings_of(std::span<const Group> groups) {
  std::vector<Timing> timings;
  for (const Group& group : groups) {
    for (const Series& series : group.series) {
      const auto is_like = [&](const Timing& other) {
        return other.workload == series.timing.workload && other.job == series.timing.job &&
               other.algorithm == series.timing.algorithm;
      };
      const auto last_like = std::find_if(timings.rbegin(), timings.rend(), is_like);
      timings.insert(last_like == timings.rend() ? timings.end() : last_like.base(), series.timing);
    }
  }
  return timings;
}

// The groups are those of each number of threads, then that of the disk, and that of the classic programs.
Run score_machine(const BenchPlan& plan, std::vector<Group> groups) {
  const std::vector<std::string> skipped = measure(groups, plan.options, true);
  const size_t counts = plan.threads.size();
  Run run{.workloads_version = kWorkloadsVersion,
          .size = plan.size.value_or(1),
          .scaling = timings_of(std::span(groups).first(counts)),
          .disk = timings_of(std::span(groups).subspan(counts, 1)),
          .classic = timings_of(std::span(groups).last(1)),
          .notes = {"Every result was checked by an independent method."}};
  if (run.scaling.empty() && run.disk.empty())
    fail(ErrorKind::not_found, "nothing could run: {}", skipped.at(0));
  run.facts = plan.facts((run.scaling.empty() ? run.disk : run.scaling).front().seconds.size());
  for (size_t i = 0; i < counts; ++i) {
    if (const std::optional<Score> score = score_of(groups[i], plan.threads[i])) run.scores.push_back(*score);
  }
  for (const std::string& reason : skipped) run.notes.push_back(formatted("Skipped {}.", reason));
  for (const Workload* workload : plan.workloads) {
    if (plan.series_of(*workload, plan.threads.front()).empty())
      run.notes.push_back(formatted("Skipped {}: none of these algorithms does it.", workload->name));
  }
  return run;
}

}  // namespace

Planned<Document> plan_score(const BenchPlan& plan) {
  std::vector<Group> groups;
  groups.reserve(plan.threads.size() + 2);
  for (const unsigned threads : plan.threads) groups.push_back(scaling_group(plan, threads));
  groups.push_back(disk_group(plan));
  groups.push_back(classic_group(plan));
  return {plan_of_round(groups, plan.options, true), [=] { return report_of(score_machine(plan, groups)); }};
}

}  // namespace sievekit::cli
