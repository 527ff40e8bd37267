// The default run: each workload by threads, each variant against its classic program, and a score.
#include "base/errors.hpp"
#include "machine_bench/modes.hpp"
#include "machine_bench/saved.hpp"
#include "machine_bench/timings.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

constexpr double kNoisySpread = 0.1;

// In less time than this, starting the threads is much of what is measured.
constexpr double kShortRun = 0.015;

void add_scaling(Document& document, const std::vector<Series>& all) {
  Table table = timings("scaling", "By threads", false,
                        {{"speedup", "Speed-up"},
                         {"efficiency", "Efficiency", Field::percent},
                         {"serial_share", "Serial", Field::percent}});
  std::vector<LineChart> charts;
  for (const Series& series : all) {
    if (series.against_classic) continue;
    const std::string name = series.workload->name;
    const std::string line = formatted("{}: {} ({})", name, series.workload->stresses, series.task.command);
    if (table.legend.empty() || table.legend.back() != line) table.legend.push_back(line);
    const Series* alone = find_series(all, series, series.options.algorithm);
    if (alone == nullptr) {
      add_timing(table, series, {{}, {}, {}});
      continue;
    }
    const double threads = series.options.threads;
    const double speedup = times_as_fast(series, *alone);
    const Value serial =
        alone == &series ? Value{} : std::clamp((threads / speedup - 1) / (threads - 1), 0.0, 1.0);
    add_timing(table, series, {speedup, speedup / threads, serial});
    if (alone == &series)
      charts.push_back({formatted("{}: {}", name, series.task.command),
                        "threads",
                        "times one thread",
                        {{series.options.algorithm, {}}},
                        true});
    charts.back().lines[0].points.emplace_back(threads, speedup);
  }
  std::erase_if(charts, [](const LineChart& chart) { return chart.lines[0].points.size() < 2; });
  document.galleries.push_back(
      {"Speed-up by threads", "Each workload's speed, as a multiple of its speed on one thread.", charts});
  table.legend.emplace_back(
      "Spread is the slowest round less the fastest, as a share of the median, and at least 1%.");
  table.legend.emplace_back(
      "Serial is the share of serial work that would give this speed-up by Amdahl's law.");
  document.tables.push_back(table);
}

// The geometric mean of the throughputs, where every workload ran with its own algorithm.
void add_scores(Document& document, const BenchPlan& plan, const std::vector<Series>& all) {
  Table table{
      "scores", "Score", {{"threads", "Threads"}, {"score", "Score"}, {"spread", "Spread", Field::percent}}};
  std::vector<std::pair<unsigned, double>> medians;
  for (const unsigned threads : plan.threads) {
    std::vector<const Series*> own;
    for (const Series& series : all) {
      if (!series.against_classic && series.options.threads == threads &&
          series.options.algorithm == series.workload->algorithm)
        own.push_back(&series);
    }
    if (own.size() != workloads().size()) continue;
    std::vector<double> scores(own.front()->seconds.size(), 1);
    for (size_t round = 0; round < scores.size(); ++round) {
      for (const Series* series : own)
        scores[round] *=
            std::pow(real(series->task.items) / series->seconds[round] / 1e6, 1 / real(own.size()));
    }
    table.rows.push_back({u64{threads}, median(scores), spread(scores)});
    medians.emplace_back(threads, median(scores));
  }
  if (!table.rows.empty()) document.tables.push_back(table);
  add_summary(document, all, medians);
}

void add_verdict(Document& document, const std::vector<Series>& all) {
  double widest = 0;
  double shortest = HUGE_VAL;
  size_t rounds = 0;
  for (const Series& series : all) {
    if (series.against_classic) continue;
    widest = std::max(widest, spread(series.seconds));
    shortest = std::min(shortest, median(series.seconds));
    rounds = series.seconds.size();
  }
  const bool noisy = widest > kNoisySpread || rounds < 3;
  document.facts.push_back({{"rounds", "Rounds"}, u64{rounds}});
  document.facts.push_back({{"noisy", ""}, noisy});
  document.notes.emplace_back("Every result was checked by an independent method.");
  if (rounds < 3) {
    document.notes.emplace_back("Too few rounds to tell how noisy the machine is.");
  } else if (noisy) {
    document.notes.push_back(formatted("This machine is too noisy for a repeatable score: a spread reaches {}.",
                                       shown(widest, Field::percent)));
  }
  if (noisy) document.summary.push_back(document.notes.back());
  if (shortest < kShortRun)
    document.notes.emplace_back("Some runs are too short to show how they scale; raise --size.");
}

// `idle` names the workloads that none of the plan's algorithms does.
Document score_machine(const BenchPlan& plan, std::vector<Series> all, std::span<const std::string> idle) {
  const auto skipped = measure(all, plan.schedule, plan.options, true);
  if (std::ranges::all_of(all, &Series::against_classic))
    fail(ErrorKind::not_found, "nothing could run: {}", skipped.at(0));

  Document document{"sievekit bench", plan.facts()};
  document.facts.insert(document.facts.begin(), {{"format", ""}, kSavedFormat});
  add_scaling(document, all);
  add_classics(document, all);
  add_scores(document, plan, all);
  add_verdict(document, all);
  for (const std::string& reason : skipped) document.notes.push_back(formatted("Skipped {}.", reason));
  for (const std::string& name : idle)
    document.notes.push_back(formatted("Skipped {}: none of these algorithms does it.", name));
  return document;
}

}  // namespace

Planned<Document> plan_score(const BenchPlan& plan) {
  std::vector<Series> all;
  std::vector<std::string> idle;
  for (const Workload* workload : plan.workloads) {
    const std::vector<Series> own = plan.series_of(*workload);
    all.insert(all.end(), own.begin(), own.end());
    if (own.empty()) idle.emplace_back(workload->name);
    if (!own.empty() && !workload->rivals.empty()) plan_classics(plan, *workload, all);
  }
  return {plan_of_round(all, plan.options, true), [=] { return score_machine(plan, all, idle); }};
}

}  // namespace sievekit::cli
