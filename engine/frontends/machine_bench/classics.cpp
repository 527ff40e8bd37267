// The part of a report that sets every variant against the classic program of its family.
#include <algorithm>

#include "base/formatted.hpp"
#include "machine_bench/run.hpp"
#include "machine_bench/workloads.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

const Timing* classic_for(const Run& run, const Timing& timing) {
  const auto workload = std::ranges::find(workloads(), timing.workload, &Workload::name);
  if (workload == workloads().end() || workload->rivals.empty()) return nullptr;
  return on_one_thread(run.classic, timing, workload->rivals.front());
}

// An algorithm has one colour: solid for one thread, and dashed for all.
LineChart::Line& line_for(LineChart& chart, const Timing& timing) {
  const bool is_alone = timing.threads == 1;
  const std::string name =
      is_alone ? timing.algorithm : formatted("{}, {} threads", timing.algorithm, timing.threads);
  const auto found = std::ranges::find(chart.lines, name, &LineChart::Line::name);
  if (found != chart.lines.end()) return *found;
  const size_t colour = chart.lines.empty() ? 0 : chart.lines.back().colour + (is_alone ? 1 : 0);
  chart.lines.push_back({name, {}, !is_alone, colour});
  return chart.lines.back();
}

}  // namespace

void add_classics(Document& document, const Run& run) {
  Table table =
      timings_table("classic", "The classic programs, job by job", true, {{"times_classic", "Times classic"}});
  Gallery gallery{"Against the classic programs (not scored)"};
  std::vector<LineChart>& charts = gallery.line_charts;
  for (const Timing& timing : run.classic) {
    const Timing* const classic = classic_for(run, timing);
    if (classic == nullptr) continue;
    const double ratio = timing.rate().value / classic->rate().value;
    add_timing(table, timing, {ratio});

    const std::string command = timing.job.substr(0, timing.job.rfind(' '));
    const std::string title =
        formatted("sievekit {} N against {} on {}", command, classic->algorithm, run.name());
    if (charts.empty() || charts.back().title != title)
      charts.push_back({title, command.starts_with("sg") ? "N, in heaps" : "N, in numbers", "times as fast"});
    line_for(charts.back(), timing).points.emplace_back(timing.items, ratio);
  }
  document.add(gallery);
  document.add(table);
}

}  // namespace sievekit::cli
