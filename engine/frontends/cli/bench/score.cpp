// The default run: each workload by threads, each variant against its classic program, and a score.
#include "base/errors.hpp"
#include "cli/bench/modes.hpp"
#include "cli/bench/saved.hpp"
#include "parallel/job.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

constexpr double kNoisySpread = 0.1;

// In less time than this, starting the threads is much of what is measured.
constexpr double kShortRun = 0.05;

double millions_a_second(const Series& series) {
  return real(series.task.items) / median(series.seconds) / 1e6;
}

const Series* find_series(const std::vector<Series>& all, const Series& like, const std::string& algorithm) {
  const auto found = std::ranges::find_if(all, [&](const Series& other) {
    return other.workload == like.workload && other.against_classic == like.against_classic &&
           other.options.algorithm == algorithm && other.options.threads == 1;
  });
  return found == all.end() ? nullptr : &*found;
}

// A table that starts with the columns that all have, and a row for it.
Table timings(const char* key, const char* title, bool classic, std::initializer_list<Field> more) {
  Table table{key,
              title,
              {{"workload", "Workload"},
               {"job", classic ? "Job" : nullptr},
               {"algorithm", "Algorithm"},
               {"threads", classic ? nullptr : "Threads"},
               {"samples", nullptr},
               {"cpu_samples", nullptr},
               {"seconds", "Seconds"},
               {"spread", "Spread", Field::percent},
               {"millions_a_second", "M/s"}}};
  table.columns.insert(table.columns.end(), more);
  return table;
}

void add_timing(Table& table, const Series& series, std::initializer_list<Value> more) {
  table.rows.push_back({series.workload->name, series.task.command, series.options.algorithm,
                        u64{series.options.threads}, series.seconds, series.cpu_seconds, median(series.seconds),
                        spread(series.seconds), millions_a_second(series)});
  table.rows.back().insert(table.rows.back().end(), more);
}

void add_scaling(Document& document, const std::vector<Series>& all) {
  Table table = timings("scaling", "By threads", false,
                        {{"speedup", "Speed-up"},
                         {"efficiency", "Efficiency", Field::percent},
                         {"serial_share", "Serial", Field::percent}});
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
    if (alone == &series) document.scaling.push_back({formatted("{}, {}", name, series.options.algorithm), {}});
    document.scaling.back().points.emplace_back(threads, speedup);
  }
  std::erase_if(document.scaling, [](const ScalingChart& chart) { return chart.points.size() < 2; });
  table.legend.emplace_back(
      "M/s: millions of numbers or heaps a second. Spread: slowest less fastest, over the median; at least "
      "1%.");
  table.legend.emplace_back(
      "Speed-up: the median of the rounds' own. Serial: the share that gives it by Amdahl's law.");
  document.tables.push_back(table);
}

void add_classics(Document& document, const std::vector<Series>& all) {
  Table table = timings("classic", "Against the classic programs, on one thread", true,
                        {{"times_classic", "Times classic"}});
  document.ratios.title = "Times as fast as the classic program, on one thread";
  for (const Series& series : all) {
    const Series* classic =
        series.against_classic ? find_series(all, series, series.workload->rivals.front()) : nullptr;
    if (classic == nullptr) continue;
    const double ratio = times_as_fast(series, *classic);
    add_timing(table, series, {ratio});
    if (classic != &series)
      document.ratios.bars.emplace_back(formatted("{}, {}", series.task.command, series.options.algorithm),
                                        ratio);
  }
  if (!table.rows.empty()) document.tables.push_back(table);
}

// The geometric mean of the throughputs, where every workload ran with its own algorithm.
void add_scores(Document& document, const BenchPlan& plan, const std::vector<Series>& all) {
  Table table{
      "scores", "Score", {{"threads", "Threads"}, {"score", "Score"}, {"spread", "Spread", Field::percent}}};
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
  }
  if (!table.rows.empty()) document.tables.push_back(table);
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
  document.facts.push_back({{"noisy", nullptr}, noisy});
  document.notes.emplace_back("Every result was checked by an independent method.");
  if (rounds < 3) {
    document.notes.emplace_back("Too few rounds to tell how noisy the machine is.");
  } else if (noisy) {
    document.notes.push_back(formatted("This machine is too noisy for a repeatable score: a spread reaches {}.",
                                       shown(widest, Field::percent)));
  }
  if (shortest < kShortRun)
    document.notes.emplace_back("Some runs are too short to show how they scale; raise --size.");
}

}  // namespace

Document score_machine(const BenchPlan& plan) {
  std::vector<Series> all;
  std::vector<std::string> idle;
  for (const Workload* workload : plan.workloads) {
    const std::vector<Series> own = plan.series_of(*workload);
    all.insert(all.end(), own.begin(), own.end());
    if (own.empty()) idle.emplace_back(workload->name);
    if (own.empty() || workload->rivals.empty()) continue;

    BenchPlan small = plan;
    small.size = std::min(plan.size, 1.0) * workload->classic_size;
    small.threads = {1};
    small.algorithms = plan.algorithms.empty() ? workload->rivals : plan.algorithms;
    small.algorithms.push_back(workload->rivals.front());
    for (Series& series : small.series_of(*workload)) {
      series.against_classic = true;
      all.push_back(std::move(series));
    }
  }
  const auto skipped = measure(all, plan.schedule, plan.options, true);
  if (std::ranges::all_of(all, &Series::against_classic))
    fail(ErrorKind::not_found, "nothing could run: {}", skipped.at(0));

  Document document{"sievekit bench", plan.facts()};
  document.facts.insert(document.facts.begin(), {{"format", nullptr}, kSavedFormat});
  add_scaling(document, all);
  add_classics(document, all);
  add_scores(document, plan, all);
  add_verdict(document, all);
  for (const std::string& reason : skipped) document.notes.push_back(formatted("Skipped {}.", reason));
  for (const std::string& name : idle)
    document.notes.push_back(formatted("Skipped {}: none of these algorithms does it.", name));
  return document;
}

}  // namespace sievekit::cli
