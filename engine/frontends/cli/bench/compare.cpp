// bench --compare: two saved runs, side by side.
#include "cli/bench/modes.hpp"
#include "cli/bench/saved.hpp"

namespace sievekit::cli {

Document compare_runs(const std::string& path_a, const std::string& path_b) {
  const SavedRun a = read_saved_run(path_a);
  const SavedRun b = read_saved_run(path_b);
  if (a.workloads_version != b.workloads_version) {
    detail::fail(ErrorKind::bad_data, "the runs have different workloads, of versions " +
                                          std::to_string(a.workloads_version) + " and " +
                                          std::to_string(b.workloads_version));
  }
  Document document{"sievekit bench --compare",
                    {{{"file_a", "A"}, path_a},
                     {{"machine_a", "Machine A"}, a.machine},
                     {{"file_b", "B"}, path_b},
                     {{"machine_b", "Machine B"}, b.machine}}};
  document.ratios.title = "B, times as fast as A";
  Table table{"rows",
              "Side by side",
              {{"workload", nullptr},
               {"job", "Job"},
               {"algorithm", "Algorithm"},
               {"threads", "Threads"},
               {"seconds_a", "A, s"},
               {"seconds_b", "B, s"},
               {"ratio", "A / B"},
               {"noise", "Noise", Field::percent},
               {"verdict", "Verdict"}}};
  u64 different = 0;
  for (const auto& [key, seconds, spread] : a.rows) {
    const auto other = std::ranges::find(b.rows, key, &SavedRun::Row::key);
    if (other == b.rows.end()) continue;
    const double ratio = seconds / other->seconds;
    const double noise = spread + other->spread;
    const bool same = within_noise(ratio, noise);
    different += same ? 0 : 1;
    table.rows.push_back({key.workload, key.job, key.algorithm, key.threads, seconds, other->seconds, ratio,
                          noise,
                          same        ? "within noise"
                          : ratio > 1 ? "B is faster"
                                      : "A is faster"});
    document.ratios.bars.emplace_back(key.job + ", " + key.algorithm + ", -t " + std::to_string(key.threads),
                                      ratio);
  }
  const u64 shared = table.rows.size();
  if (shared == 0)
    detail::fail(ErrorKind::not_found, "the runs have no job in common; give both the same --size");
  document.tables.push_back(table);
  document.notes.push_back(std::to_string(different) + " of " + std::to_string(shared) +
                           " results differ by more than the noise, which is their two spreads together.");
  for (const auto& [name, run] : {std::pair{std::string("A"), &a}, {"B", &b}}) {
    if (run->noisy) document.notes.push_back("Run " + name + " was too noisy to be repeatable.");
    if (run->rows.size() > shared)
      document.notes.push_back(std::to_string(run->rows.size() - shared) + " results are only in " + name +
                               ".");
  }
  return document;
}

}  // namespace sievekit::cli
