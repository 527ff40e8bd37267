// The report of one run.
#include <algorithm>

#include "base/formatted.hpp"
#include "base/math.hpp"
#include "machine_bench/run.hpp"
#include "machine_bench/workloads.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// The scores for programs, as facts and as one line.
void add_headline(Document& document, const Run& run) {
  if (run.scores.empty()) return;
  document.harness_line = formatted("score: version={} size={}", run.workloads_version, run.size);
  if (const Score* const single = run.score_on(1)) {
    document.facts.push_back({{"single_thread_score", ""}, single->estimate.value});
    document.harness_line += formatted(" single={:.1f}", single->estimate.value);
  }
  const Score& all = run.scores.back();
  document.facts.push_back({{"all_thread_score", ""}, all.estimate.value});
  document.harness_line += formatted(" all={:.1f} threads={}", all.estimate.value, all.threads);
}

Table scores_table(const Run& run) {
  Table table{
      "scores",
      "Score",
      {{"threads", "Threads"}, {"score", "Score"}, {"margin", "+/-", Field::percent}, {"rounds", "Rounds"}}};
  for (const auto& [threads, estimate] : run.scores)
    table.rows.push_back({threads, estimate.value, margin_of(estimate), u64{estimate.rounds}});
  return table;
}

Gallery overview(const Run& run) {
  const std::string cpu = run.fact("cpu");
  BarChart scores{formatted("The sievekit score of {}", cpu), "millions a second; higher is better"};
  for (const auto& [threads, estimate] : run.scores)
    scores.bars.push_back({threads_text(threads), estimate.value, estimate.margin});

  BarChart speedups{
      formatted("Speed-up of each sievekit workload on {} of {}", threads_text(run.most_threads()), cpu),
      "times as fast as on one thread"};
  LineChart curves{
      formatted("How sievekit's workloads scale on {}", cpu), "threads", "times one thread", {}, true};
  for (const Timing& timing : run.scaling) {
    const Timing* const alone = on_one_thread(run.scaling, timing, timing.algorithm);
    if (alone == nullptr) continue;
    const std::string name = formatted("{}, {}", timing.workload, timing.algorithm);
    if (curves.lines.empty() || curves.lines.back().name != name)
      curves.lines.push_back({name, {}, false, curves.lines.size()});
    const Estimate speedup = ratio_of(timing.rate(), alone->rate());
    curves.lines.back().points.emplace_back(real(timing.threads), speedup.value);
    if (timing.threads != 1 && timing.threads == run.most_threads())
      speedups.bars.push_back({name, speedup.value, speedup.margin, curves.lines.back().colour});
  }
  return {"", {scores, speedups}, {curves}};
}

std::string workload_legend(const Timing& timing) {
  const auto known = std::ranges::find(workloads(), timing.workload, &Workload::name);
  return formatted("{}: {}{}", timing.workload, timing.job,
                   known == workloads().end() ? "" : formatted(" ({})", known->stresses));
}

Table scaling_table(const Run& run) {
  Table table = timings_table("scaling", "Workloads", false,
                              {{"speedup", "Speed-up"}, {"efficiency", "Efficiency", Field::percent}});
  for (const Timing& timing : run.scaling) {
    const std::string line = workload_legend(timing);
    if (table.legend.empty() || table.legend.back() != line) table.legend.push_back(line);
    if (const Timing* const alone = on_one_thread(run.scaling, timing, timing.algorithm)) {
      const double speedup = timing.rate().value / alone->rate().value;
      add_timing(table, timing, {speedup, speedup / real(timing.threads)});
    } else {
      add_timing(table, timing, {{}, {}});
    }
  }
  return table;
}

Table disk_table(const Run& run) {
  Table table = timings_table("disk", "The disk (not scored)", true, {});
  for (const Timing& timing : run.disk) add_timing(table, timing, {});
  return table;
}

}  // namespace

Document report_of(const Run& run) {
  Document document{
      .title = "sievekit bench", .summary = verdict_on(run), .facts = run.facts, .notes = run.notes};
  document.facts.insert(document.facts.begin(), {{"format", ""}, kSavedFormat});
  document.facts.push_back({{"noisy", ""}, is_noisy(run)});
  add_headline(document, run);
  document.add(overview(run));
  document.add(scores_table(run));
  document.add(scaling_table(run));
  document.add(disk_table(run));
  add_classics(document, run);
  return document;
}

}  // namespace sievekit::cli
