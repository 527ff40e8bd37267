// bench --compare: saved runs side by side. They are called A, B, C and so on, and each is set against A.
#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "machine_bench/modes.hpp"
#include "machine_bench/saved.hpp"

namespace sievekit::cli {
namespace {

// A, ..., Z, AA, AB, ...
std::string letter_of(size_t run) {
  return (run < 26 ? "" : letter_of(run / 26 - 1)) + static_cast<char>('A' + run % 26);
}

// Rates compare even where the sizes differ, as they do between a small machine and a large one.
Gallery rates_by_threads(std::span<const SavedRun> runs) {
  Gallery gallery{"Speed by threads",
                  "The ideal line starts from the first run's speed on its fewest threads."};
  std::map<std::string, size_t> places;
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const SavedRun::Row& row : runs[run].rows) {
      if (row.rate == 0 || row.key.threads == 0) continue;
      const std::string title = formatted("{}, {}", row.key.workload, row.key.algorithm);
      if (places.try_emplace(title, places.size()).second)
        gallery.charts.push_back({title, "threads", "millions a second", {}, true});
      std::vector<LineChart::Line>& lines = gallery.charts[places[title]].lines;
      if (lines.empty() || lines.back().colour != run)
        lines.push_back({formatted("{}: {}", letter_of(run), row.key.job), {}, false, run});
      lines.back().points.emplace_back(detail::real(row.key.threads), row.rate);
    }
  }
  return gallery;
}

// Adds a row for each job that both runs have.
void set_against(Document& document, Table& table, const SavedRun& a, const SavedRun& b,
                 const std::string& letter) {
  u64 shared = 0;
  u64 different = 0;
  const bool can_tell = std::min(a.rounds, b.rounds) >= 3;  // fewer do not show the noise
  for (const auto& [key, seconds, spread, rate] : a.rows) {
    const auto other = std::ranges::find(b.rows, key, &SavedRun::Row::key);
    if (other == b.rows.end()) continue;
    const double ratio = seconds / other->seconds;
    const double noise = spread + other->spread;
    const bool same = within_noise(ratio, noise);
    ++shared;
    different += same ? 0 : 1;
    table.rows.push_back({key.workload, key.job, key.algorithm, key.threads, letter, seconds, other->seconds,
                          ratio, noise,
                          !can_tell ? "cannot tell"
                          : same    ? "within noise"
                                    : formatted("{} is faster", ratio > 1 ? letter : "A")});
    if (rate != 0)
      document.ratios.bars.emplace_back(
          formatted("{}: {}, {}, -t {}", letter, key.job, key.algorithm, key.threads), ratio);
  }
  if (!can_tell)
    return document.summary.push_back(
        formatted("There are too few rounds to tell whether {} differs from A.", letter));
  document.summary.push_back(
      formatted("{} differs from A by more than the noise in {} of the {} results that they share.", letter,
                different, shared));
}

}  // namespace

Document compare_runs(std::span<const std::string> paths) {
  Document document{"sievekit bench --compare"};
  std::vector<SavedRun> runs;
  for (const std::string& path : paths) {
    const std::string letter = letter_of(runs.size());
    const SavedRun& run = runs.emplace_back(read_saved_run(path));
    if (run.workloads_version > kWorkloadsVersion)
      detail::fail(ErrorKind::bad_data, "{} has different workloads, of version {}", path,
                   run.workloads_version);
    document.facts.push_back({{"file_" + detail::lower_case(letter), letter}, path});
    document.facts.push_back({{"machine_" + detail::lower_case(letter), "Machine " + letter}, run.machine});
    if (run.noisy) document.notes.push_back(formatted("Run {} was too noisy to be repeatable.", letter));
  }
  document.galleries = {rates_by_threads(runs)};
  document.ratios.title = "Against run A";
  Table table{"rows",
              "Side by side",
              {{"workload", ""},
               {"job", "Job"},
               {"algorithm", "Algorithm"},
               {"threads", "Threads"},
               {"run", "Run"},
               {"seconds_a", "A's seconds"},
               {"seconds_b", "Its seconds"},
               {"ratio", "Times A"},
               {"noise", "Noise", Field::percent},
               {"verdict", "Verdict"}}};
  for (size_t run = 1; run < runs.size(); ++run)
    set_against(document, table, runs[0], runs[run], letter_of(run));
  if (!table.rows.empty()) {
    document.tables.push_back(table);
  } else if (runs.size() > 1) {
    detail::fail(ErrorKind::not_found, "the runs have no job in common; give them the same --size");
  }
  document.notes.emplace_back("The noise of two results is their two spreads together.");
  return document;
}

}  // namespace sievekit::cli
