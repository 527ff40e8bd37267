// bench --compare: two saved runs, side by side.
#include "base/errors.hpp"
#include "cli/bench/modes.hpp"
#include "cli/bench/saved.hpp"
#include "parallel/job.hpp"

namespace sievekit::cli {

using detail::formatted;

Document compare_runs(const std::string& path_a, const std::string& path_b) {
  const SavedRun a = read_saved_run(path_a);
  const SavedRun b = read_saved_run(path_b);
  if (a.workloads_version != b.workloads_version) {
    detail::fail(ErrorKind::bad_data, "the runs have different workloads, of versions {} and {}",
                 a.workloads_version, b.workloads_version);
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
    document.ratios.bars.emplace_back(formatted("{}, {}, -t {}", key.job, key.algorithm, key.threads), ratio);
  }
  const u64 shared = table.rows.size();
  if (shared == 0)
    detail::fail(ErrorKind::not_found, "the runs have no job in common; give both the same --size");
  document.tables.push_back(table);
  document.notes.push_back(
      formatted("{} of {} results differ by more than the noise, which is their two spreads together.",
                different, shared));
  for (const auto& [name, run] : {std::pair{std::string("A"), &a}, {"B", &b}}) {
    if (run->noisy) document.notes.push_back(formatted("Run {} was too noisy to be repeatable.", name));
    if (run->rows.size() > shared)
      document.notes.push_back(formatted("{} results are only in {}.", run->rows.size() - shared, name));
  }
  return document;
}

}  // namespace sievekit::cli
