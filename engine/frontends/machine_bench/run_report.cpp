// The report of one run.
#include <algorithm>

#include "base/formatted.hpp"
#include "base/math.hpp"
#include "machine_bench/run.hpp"
#include "machine_bench/workloads.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// The scores as facts and as lines for programs, and as a page's figures.
void add_headline(Document& document, const Run& run) {
  if (run.scores.empty()) return;
  std::string engine_line = formatted("engine: version={}", run.engine());
  std::string score_line = formatted("score: version={} size={}", run.workloads_version, run.size);
  if (const Score* const single = run.score_on(1)) {
    document.facts.push_back({{"single_thread_score", ""}, single->estimate.value});
    score_line += formatted(" single={:.1f}", single->estimate.value);
  }
  const Score& all = run.scores.back();
  document.facts.push_back({{"all_thread_score", ""}, all.estimate.value});
  score_line += formatted(" all={:.1f} threads={}", all.estimate.value, all.threads);
  if (run.shared_score) {
    document.facts.push_back({{"shared_score", ""}, run.shared_score->estimate.value});
    engine_line += formatted(" shared={:.1f}", run.shared_score->estimate.value);
  }
  document.harness_lines = {engine_line, score_line};

  for (const Headline& headline : headlines()) {
    const Score* const score = headline.of(run);
    if (score == nullptr) continue;
    const std::string margin = shown(margin_of(score->estimate), Field::percent);
    document.figures.push_back({formatted("{} score", headline.name), shown(score->estimate.value),
                                threads_text(score->threads) + (margin.empty() ? "" : ", +/- " + margin)});
  }
  if (const std::optional<double> watts = watts_on(run, all.threads)) {
    document.figures.push_back({"score for each watt", shown(all.estimate.value / *watts),
                                formatted("{}, {} W", threads_text(all.threads), shown(*watts))});
  }
}

Table scores_table(const char* key, const char* title, std::span<const Score> scores) {
  Table table{
      key,
      title,
      {{"threads", "Threads"}, {"score", "Score"}, {"margin", "+/-", Field::percent}, {"rounds", "Rounds"}}};
  for (const auto& [threads, estimate] : scores)
    table.rows.push_back({threads, estimate.value, margin_of(estimate), u64{estimate.rounds}});
  return table;
}

Table with_power(Table scores, const Run& run) {
  if (!watts_on(run, run.most_threads())) return scores;
  scores.columns.insert(scores.columns.end(), {{"watts", "Watts"}, {"score_per_watt", "Score/W"}});
  for (size_t row = 0; row < run.scores.size(); ++row) {
    const std::optional<double> watts = watts_on(run, run.scores[row].threads);
    scores.rows[row].push_back(value_of(watts));
    scores.rows[row].push_back(watts ? Value(run.scores[row].estimate.value / *watts) : Value());
  }
  return scores;
}

Gallery overview(const Run& run) {
  const std::string machine = run.name();
  BarChart scores{formatted("The sievekit score of {}", machine), "millions a second; higher is better"};
  for (const auto& [threads, estimate] : run.scores)
    scores.bars.push_back({threads_text(threads), estimate.value, estimate.margin});

  BarChart speedups{
      formatted("Speed-up of each sievekit workload on {} of {}", threads_text(run.most_threads()), machine),
      "times as fast as on one thread"};
  LineChart curves{
      formatted("How sievekit's workloads scale on {}", machine), "threads", "times one thread", {}, true};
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

Table jobs_table(const char* key, const char* title, std::span<const Timing> timings) {
  Table table = timings_table(key, title, true, {});
  for (const Timing& timing : timings) add_timing(table, timing, {});
  return table;
}

}  // namespace

Document report_of(const Run& run) {
  Document document{.title = formatted("sievekit bench: {}", run.name()),
                    .summary = verdict_on(run),
                    .facts = run.facts,
                    .notes = run.notes};
  document.facts.insert(document.facts.begin(), {{"format", ""}, kSavedFormat});
  document.facts.push_back({{"noisy", ""}, is_noisy(run)});
  add_headline(document, run);
  document.add(overview(run));
  add_reference_runs(document, run);
  add_timeline(document, run);
  add_cores(document, run);
  document.add(with_power(scores_table("scores", "Score", run.scores), run));
  document.add(scaling_table(run));
  if (run.shared_score) document.add(scores_table("shared_scores", "", {&*run.shared_score, 1}));
  document.add(jobs_table("shared_jobs", "The jobs of the shared score", run.shared));
  document.add(jobs_table("disk", "The disk (not scored)", run.disk));
  add_classics(document, run);
  return document;
}

}  // namespace sievekit::cli
