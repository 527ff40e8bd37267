// The part of a report that shows each core's own score.
#include <algorithm>
#include <map>

#include "base/formatted.hpp"
#include "machine_bench/run.hpp"

namespace sievekit::cli {

using namespace detail;

void add_cores(Document& document, const Run& run) {
  if (run.cores.empty()) return;
  const auto [slowest, fastest] =
      std::ranges::minmax(run.cores, {}, [](const CoreScore& core) { return core.estimate.value; });
  const Estimate spread = ratio_of(fastest.estimate, slowest.estimate);
  document.summary.push_back(
      spread.differs_from(1)
          ? formatted("Core {} is the fastest, at {} times the speed of core {}, the slowest.", fastest.core,
                      shown(spread.value), slowest.core)
          : "No core is faster than another by more than the noise.");

  Table table{
      "core_scores",
      "",
      {{"core", ""}, {"cpu_number", ""}, {"l3_group", ""}, {"score", ""}, {"margin", ""}, {"rounds", ""}}};
  std::map<u64, std::vector<BarChart::Bar>> groups;
  double scale = 0;
  for (const auto& [core, cpu, l3_group, estimate] : run.cores) {
    table.rows.push_back({core, cpu, l3_group, estimate.value, margin_of(estimate), u64{estimate.rounds}});
    groups[l3_group].push_back(
        {formatted("core {} (CPU {})", core, cpu), estimate.value, estimate.margin, l3_group});
    scale = std::max(scale, estimate.value * (1 + estimate.margin));
  }
  Gallery gallery{"Each core alone"};
  for (const auto& [l3_group, bars] : groups) {
    gallery.bar_charts.push_back(
        {formatted("The sievekit score of each core in L3 group {} of {}", l3_group, run.name()),
         "millions a second; higher is better", bars, scale});
  }
  document.add(gallery);
  document.add(table);
}

}  // namespace sievekit::cli
