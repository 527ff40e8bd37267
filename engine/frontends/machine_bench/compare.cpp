// bench --compare: saved runs side by side. They are called A, B, C and so on, and each is set against A.
#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "machine_bench/modes.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// A, ..., Z, AA, AB, ...
std::string letter_of(size_t run) {
  return (run < 26 ? "" : letter_of(run / 26 - 1)) + static_cast<char>('A' + run % 26);
}

// The facts that can tell two runs on one processor apart, the likeliest reasons for a second run first.
constexpr std::array<std::pair<const char*, const char*>, 14> kDistinctions{
    {{"version", "engine {}"},
     {"workloads_version", "workload set {}"},
     {"cores", "{} threads"},
     {"isa", "{} kernels"},
     {"pinning", "pinning {}"},
     {"governor", "governor {}"},
     {"huge_pages", "huge pages {}"},
     {"size", "size {}"},
     {"host", "{}"},
     {"topology", "{}"},
     {"compiler", "{}"},
     {"system", "{}"},
     {"memory_bytes", "{}"},
     {"date", "{}"}}};

// A run's label; or else its processor, and what sets it apart from the other runs of that name.
std::string name_of_run(std::span<const Run> runs, std::span<const std::string> paths, size_t run) {
  std::vector<size_t> alike;
  for (size_t other = 0; other < runs.size(); ++other) {
    if (other != run && runs[other].name() == runs[run].name()) alike.push_back(other);
  }
  std::string name = formatted("{}: {}", letter_of(run), runs[run].name());
  const auto tell_apart = [&](const std::string& words, FunctionRef<bool(size_t)> differs) {
    if (std::erase_if(alike, differs) != 0) name += ", " + words;
  };
  for (const auto& [key, wording] : kDistinctions) {
    std::string words = wording;
    words.replace(words.find("{}"), 2, runs[run].fact(key).empty() ? "unknown" : runs[run].fact(key));
    tell_apart(words, [&, own = key](size_t other) { return runs[other].fact(own) != runs[run].fact(own); });
    if (key == std::string_view("cores")) {
      tell_apart("on " + threads_text(runs[run].most_threads()),
                 [&](size_t other) { return runs[other].most_threads() != runs[run].most_threads(); });
    }
  }
  tell_apart(paths[run], [&](size_t other) { return paths[other] != paths[run]; });
  return name;
}

using Names = std::span<const std::string>;

// What a reader must know before any figure.
std::vector<std::string> cautions(std::span<const Run> runs) {
  std::vector<std::string> lines;
  for (size_t run = 1; run < runs.size(); ++run) {
    if (runs[run].engine() == runs[0].engine()) continue;
    lines.push_back(formatted(
        "Run {} has engine {}, and A has engine {}: a difference between them may come from the software.",
        letter_of(run), runs[run].engine(), runs[0].engine()));
  }
  for (size_t run = 0; run < runs.size(); ++run) {
    if (!runs[run].scores_like(runs[0])) {
      lines.push_back(formatted(
          "Run {} has workload set {} at size {}, and A has set {} at size {}: only the jobs that they share "
          "compare.",
          letter_of(run), runs[run].workloads_version, runs[run].size, runs[0].workloads_version,
          runs[0].size));
    }
    if (is_noisy(runs[run])) lines.push_back(formatted("Run {} was too noisy to be quoted.", letter_of(run)));
  }
  return lines;
}

// For the speed of a run over that of A.
std::string who_is_faster(const Estimate& ratio, size_t run) {
  if (!ratio.shows_noise()) return "cannot tell";
  if (!ratio.differs_from(1)) return "within noise";
  return formatted("{} is faster", letter_of(ratio.value > 1 ? run : 0));
}

std::optional<Estimate> score_over_first(std::span<const Run> runs, size_t run, const Headline& headline) {
  const Score* const own = headline.of(runs[run]);
  const Score* const first = headline.of(runs[0]);
  if (run == 0 || own == nullptr || first == nullptr || !runs[run].scores_like(runs[0])) return std::nullopt;
  return ratio_of(own->estimate, first->estimate);
}

// A table for people, with a column for each run.
class SideBySide {
 public:
  SideBySide(const char* title, Names names) : table_{nullptr, title, {{"", "Run"}}} {
    for (const std::string& name : names) table_.columns.push_back({"", name});
  }

  void add_row(std::string title, FunctionRef<std::string(size_t run)> cell) {
    std::vector<Value>& row = table_.rows.emplace_back(1, std::move(title));
    for (size_t run = 0; run + 1 < table_.columns.size(); ++run) row.emplace_back(cell(run));
  }

  [[nodiscard]] Table& table() { return table_; }

 private:
  Table table_;
};

Table scores_side_by_side(std::span<const Run> runs, Names names) {
  SideBySide scores("Scores", names);
  scores.add_row("Threads", [&](size_t run) { return shown(runs[run].most_threads()); });
  for (const Headline& headline : headlines()) {
    if (std::ranges::none_of(runs, headline.of)) continue;
    scores.add_row(formatted("Score, {}", headline.name), [&](size_t run) -> std::string {
      const Score* const score = headline.of(runs[run]);
      if (score == nullptr) return "none";
      const Estimate& estimate = score->estimate;
      return shown(estimate.value) +
             (estimate.shows_noise() ? " +/- " + shown(estimate.margin, Field::percent) : "");
    });
    scores.add_row("Times A's", [&](size_t run) -> std::string {
      const std::optional<Estimate> ratio = score_over_first(runs, run, headline);
      if (ratio) return formatted("{}, {}", shown(ratio->value), who_is_faster(*ratio, run));
      return run == 0 ? "" : "not comparable";
    });
  }
  return scores.table();
}

Table scores_for_programs(std::span<const Run> runs, Names names) {
  Table table{"scores",
              "",
              {{"run", ""},
               {"name", ""},
               {"kind", ""},
               {"threads", ""},
               {"score", ""},
               {"margin", ""},
               {"ratio", ""},
               {"verdict", ""}}};
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const Headline& headline : headlines()) {
      const Score* const score = headline.of(runs[run]);
      if (score == nullptr) continue;
      const std::optional<Estimate> ratio = score_over_first(runs, run, headline);
      table.rows.push_back({letter_of(run), names[run], headline.name, score->threads, score->estimate.value,
                            margin_of(score->estimate), ratio ? Value(ratio->value) : Value(),
                            ratio ? Value(who_is_faster(*ratio, run)) : Value()});
    }
  }
  return table;
}

Gallery score_bars(std::span<const Run> runs, Names names) {
  Gallery gallery;
  for (const Headline& headline : headlines()) {
    BarChart chart{formatted("sievekit's {} score", headline.name), "millions a second; higher is better"};
    for (size_t run = 0; run < runs.size(); ++run) {
      const Score* const score = headline.of(runs[run]);
      if (score == nullptr || !runs[run].scores_like(runs[0])) continue;
      const std::string name = formatted("{}, {}", names[run], threads_text(score->threads));
      chart.bars.push_back({name, score->estimate.value, score->estimate.margin, run});
    }
    if (chart.bars.size() > 1) gallery.bar_charts.push_back(chart);
  }
  return gallery;
}

// The timings on one thread and on all. Those against the classic programs are too short to compare machines
// by.
std::vector<Timing> main_timings(const Run& run) {
  std::vector<Timing> timings = run.scaling;
  std::erase_if(timings, [most = run.most_threads()](const Timing& timing) {
    return timing.threads != 1 && timing.threads != most;
  });
  timings.insert(timings.end(), run.shared.begin(), run.shared.end());
  timings.insert(timings.end(), run.disk.begin(), run.disk.end());
  return timings;
}

// The same job in the same way, either on one thread or on all that each machine has.
bool is_same_work(const Timing& a, const Timing& b) {
  if (a.job != b.job || a.algorithm != b.algorithm) return false;
  return a.threads == 1 || b.threads == 1 ? a.threads == b.threads : a.is_shared == b.is_shared;
}

Table shared_jobs(std::span<const Run> runs, Names names) {
  Table table{"rows",
              "Workloads",
              {{"workload", "Workload"},
               {"job", "Job"},
               {"algorithm", ""},
               {"run", ""},
               {"name", "Run"},
               {"threads_a", "A's threads"},
               {"threads", "Its threads"},
               {"rate_a", "A's millions/s"},
               {"rate", "Its millions/s"},
               {"ratio", "Times A"},
               {"noise", "Noise", Field::percent},
               {"verdict", "Verdict"}}};
  const std::vector<Timing> firsts = main_timings(runs[0]);
  for (size_t run = 1; run < runs.size(); ++run) {
    const std::vector<Timing> own = main_timings(runs[run]);
    for (const Timing& first : firsts) {
      const auto other =
          std::ranges::find_if(own, [&](const Timing& timing) { return is_same_work(first, timing); });
      if (other == own.end()) continue;
      const Estimate ratio = ratio_of(other->rate(), first.rate());
      table.rows.push_back({first.workload, first.job, first.algorithm, letter_of(run), names[run],
                            first.threads, other->threads, first.rate().value, other->rate().value, ratio.value,
                            margin_of(ratio), who_is_faster(ratio, run)});
      // The algorithms need a column only if some job has several.
      const auto differs = [&](const Timing& timing) {
        return timing.job == first.job && timing.algorithm != first.algorithm;
      };
      if (std::ranges::any_of(firsts, differs)) table.columns[2].title = "Algorithm";
    }
  }
  return table;
}

Gallery curves_by_threads(std::span<const Run> runs, Names names) {
  std::vector<LineChart> charts;
  const auto add_point = [&](const std::string& title, size_t run, u64 threads, double rate) {
    auto chart = std::ranges::find(charts, title, &LineChart::title);
    if (chart == charts.end()) chart = charts.insert(chart, {title, "threads", "millions a second", {}, true});
    if (chart->lines.empty() || chart->lines.back().colour != run)
      chart->lines.push_back({names[run], {}, false, run});
    chart->lines.back().points.emplace_back(real(threads), rate);
  };
  for (size_t run = 0; run < runs.size(); ++run) {
    if (!runs[run].scores_like(runs[0])) continue;
    for (const auto& [threads, estimate] : runs[run].scores)
      add_point("sievekit's score by threads", run, threads, estimate.value);
  }
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const Timing& timing : runs[run].scaling) {
      const char* const way = timing.is_shared ? "shared by the threads" : "on each thread";
      add_point(formatted("sievekit {} ({}), {}", timing.job, timing.algorithm, way), run, timing.threads,
                timing.rate().value);
    }
  }
  std::erase_if(charts, [](const LineChart& chart) { return chart.lines.size() < 2; });  // they compare nothing
  return {"Scaling", {}, charts};
}

Table machines_side_by_side(std::span<const Run> runs, Names names, std::span<const std::string> paths) {
  SideBySide machines("Machines", names);
  machines.add_row("File", [&](size_t run) { return paths[run]; });
  for (const Field& field : fact_fields()) {
    const auto lacks_it = [&](const Run& run) { return run.fact(field.key).empty(); };
    if (field.title.empty() || std::ranges::all_of(runs, lacks_it)) continue;
    machines.add_row(field.title, [&](size_t run) { return runs[run].fact(field.key); });
  }
  return machines.table();
}

}  // namespace

Document compare_runs(std::span<const std::string> paths) {
  std::vector<Run> runs(paths.size());
  std::ranges::transform(paths, runs.begin(), read_saved_run);
  if (runs.size() == 1) return report_of(runs[0]);

  Document document{"sievekit bench --compare", cautions(runs)};
  std::vector<std::string> names;
  for (size_t run = 0; run < runs.size(); ++run) {
    names.push_back(name_of_run(runs, paths, run));
    const std::string letter = lower_case(letter_of(run));
    document.facts.push_back({{"file_" + letter, ""}, paths[run]});
    document.facts.push_back({{"machine_" + letter, ""}, runs[run].fact("cpu")});
  }
  const Table jobs = shared_jobs(runs, names);
  document.add(scores_side_by_side(runs, names));
  document.add(scores_for_programs(runs, names));
  document.add(score_bars(runs, names));
  document.add(jobs);
  document.add(curves_by_threads(runs, names));
  document.add(machines_side_by_side(runs, names, paths));
  document.notes.emplace_back(
      jobs.rows.empty() ? "The runs have no job in common."
                        : "A difference is within noise if it is no more than the two margins together.");
  return document;
}

}  // namespace sievekit::cli
