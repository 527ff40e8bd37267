// The default run: what it times in which order, and the score.
#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "machine/topology.hpp"
#include "machine_bench/modes.hpp"
#include "machine_bench/sample.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// The seconds of a sample. With seven workloads, a round of long ones keeps its threads busy for four seconds,
// and the round that warms up has outlasted a boost clock's first burst. Short ones are for --quick, and for
// the numbers of threads between the first and the last.
constexpr double kLongSample = 0.5;
constexpr double kShortSample = 0.1;

// The parts of the time for the first two scores together, and for the shared one. The rest goes on the checks,
// the disk and the classic programs.
constexpr double kScoredShare = 0.7;
constexpr double kSharedShare = 0.15;

// A noisy score may take so many times its part of the time, or with --quick so many seconds.
constexpr double kSettlingFactor = 3;
constexpr double kQuickSettlingSeconds = 10;

// The groups of a run stand in this order, after those of each number of threads.
enum : size_t { kSharedGroup, kCoresGroup, kDiskGroup, kClassicGroup, kOtherGroups };

bool is_scored(const BenchPlan& plan) {
  const auto is_planned = [&](const Workload& workload) {
    return workload.needs_disk || std::ranges::count(plan.workloads, &workload) != 0;
  };
  return !plan.is_shared && plan.algorithms.empty() && std::ranges::all_of(workloads(), is_planned);
}

template <class Items>
void append_all(Items& items, Items more) {
  std::ranges::move(more, std::back_inserter(items));
}

// All the rounds on one number of threads come together, so that the load is steady.
Group scaling_group(const BenchPlan& plan, unsigned threads) {
  const bool is_quoted = threads == plan.threads.front() || threads == plan.threads.back();
  const bool is_long = is_quoted && !plan.is_quick;
  Group group{.series = {}, .least_rounds = plan.repeats.value_or(kMinRounds), .warms_up = true};
  if (is_long && !plan.repeats)
    group.seconds = kScoredShare * plan.seconds / (plan.threads.size() == 1 ? 1 : 2);
  if (is_quoted && !plan.repeats)
    group.settling_seconds = plan.is_quick ? kQuickSettlingSeconds : kSettlingFactor * group.seconds;
  for (const Workload* workload : plan.workloads) {
    if (!workload->needs_disk)
      append_all(group.series, plan.series_of(*workload, threads, is_long ? kLongSample : kShortSample));
  }
  return group;
}

// It follows the rounds on all threads, and so needs no warm-up. Its jobs are the same for any number of
// threads.
Group shared_group(const BenchPlan& plan) {
  Group group{{}, plan.repeats.value_or(kMinRounds)};
  if (plan.is_quick || !is_scored(plan)) return group;
  group.seconds = plan.repeats ? 0 : kSharedShare * plan.seconds;
  group.settling_seconds = plan.repeats ? 0 : plan.seconds;
  for (const Workload& workload : shared_workloads()) {
    append_all(group.series, plan.series_of(workload, plan.threads.back(), kLongSample));
    group.series.back().timing.is_shared = true;
  }
  return group;
}

// The cores take turns within each round, so that a drift touches them all alike.
Group cores_group(const BenchPlan& plan) {
  Group group{{}, plan.repeats.value_or(kMinRounds)};
  if (!plan.scores_cores) return group;
  BenchPlan alone = plan;
  for (const unsigned cpu : one_cpu_of_each_core("--per-core")) {
    alone.options.cpus = {cpu};
    for (const Workload& workload : workloads()) {
      if (!workload.needs_disk) append_all(group.series, alone.series_of(workload, 1, kShortSample));
    }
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

std::vector<CoreScore> core_scores(const Group& all) {
  std::map<unsigned, Group> by_cpu;
  for (const Series& series : all.series) by_cpu[series.options.cpus.at(0)].series.push_back(series);
  std::vector<CoreScore> cores;
  for (const auto& [cpu, own] : by_cpu) {
    const auto number_of = [own_cpu = cpu](Topology::Group part) {
      return Topology::detected().group_of(own_cpu, part).value_or(0);
    };
    if (const std::optional<Score> score = score_of(own, 1))
      cores.push_back({number_of(Topology::Group::core), cpu, number_of(Topology::Group::l3), score->estimate});
  }
  return cores;
}

// What the system says of the time that it has kept from the run.
FactValues denied_since(const DeniedTime& before) {
  const DeniedTime now = DeniedTime::now();
  if (now.busy_ticks <= before.busy_ticks) return {};
  const auto share = [&](u64 DeniedTime::*part, u64 DeniedTime::*whole) {
    return real(saturating_sub(now.*part, before.*part)) / real(std::max<u64>(now.*whole - before.*whole, 1));
  };
  return {{"stolen_share", share(&DeniedTime::stolen_ticks, &DeniedTime::busy_ticks)},
          {"throttled_share", share(&DeniedTime::throttled_periods, &DeniedTime::quota_periods)}};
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

Run score_machine(const BenchPlan& plan, std::vector<Group> groups) {
  const DeniedTime denied = DeniedTime::now();
  const std::vector<std::string> skipped = measure(groups, plan.options, true);
  const size_t counts = plan.threads.size();
  const std::span<const Group> others = std::span(groups).last(kOtherGroups);
  Run run{.workloads_version = kWorkloadsVersion,
          .size = plan.size.value_or(1),
          .scaling = timings_of(std::span(groups).first(counts)),
          .shared = timings_of(others.subspan(kSharedGroup, 1)),
          .disk = timings_of(others.subspan(kDiskGroup, 1)),
          .classic = timings_of(others.subspan(kClassicGroup, 1)),
          .cores = core_scores(others[kCoresGroup]),
          .notes = {"Every result was checked by an independent method."}};
  if (run.scaling.empty() && run.disk.empty())
    fail(ErrorKind::not_found, "nothing could run: {}", skipped.at(0));
  FactValues found = denied_since(denied);
  if (!sensors().thermometer_name().empty()) found["thermometer"] = sensors().thermometer_name();
  run.facts = plan.facts((run.scaling.empty() ? run.disk : run.scaling).front().seconds.size(), found);

  for (size_t i = 0; i < counts; ++i) {
    const std::optional<Score> score = score_of(groups[i], plan.threads[i]);
    if (score) run.scores.push_back(*score);
    if (score && (i == 0 || i + 1 == counts)) append_all(run.timeline, groups[i].moments);
  }
  if (run.shared.size() == shared_workloads().size())
    run.shared_score = {plan.threads.back(), median_of(others[kSharedGroup].round_scores())};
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
  groups.reserve(plan.threads.size() + kOtherGroups);
  for (const unsigned threads : plan.threads) groups.push_back(scaling_group(plan, threads));
  groups.push_back(shared_group(plan));
  groups.push_back(cores_group(plan));
  groups.push_back(disk_group(plan));
  groups.push_back(classic_group(plan));
  return {plan_of_round(groups, plan.options, true), [=] { return report_of(score_machine(plan, groups)); }};
}

}  // namespace sievekit::cli
