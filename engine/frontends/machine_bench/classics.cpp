// Every variant against the classic program of its family, by size and by threads.
#include "machine_bench/modes.hpp"
#include "machine_bench/timings.hpp"

namespace sievekit::cli {

// The classic programs take seconds at the largest of these sizes, whatever the machine's cores.
void plan_classics(const BenchPlan& plan, const Workload& workload, std::vector<Series>& all) {
  BenchPlan small = plan;
  small.algorithms = plan.algorithms.empty() ? workload.rivals : plan.algorithms;
  small.algorithms.push_back(workload.rivals.front());
  small.threads = {1};
  if (plan.threads.back() != 1) small.threads.push_back(plan.threads.back());

  for (const double factor : {0.01, 0.1, 1.0}) {
    small.size = std::min(plan.size, 1.0) * workload.classic_size * factor;
    for (Series& series : small.series_of(workload)) {
      series.against_classic = true;
      all.push_back(std::move(series));
    }
  }
}

void add_classics(Document& document, const std::vector<Series>& all) {
  Table table = timings("classic", "Against the classic programs", true, {{"times_classic", "Times classic"}});
  std::vector<LineChart> charts;
  for (const Series& series : all) {
    const Series* classic =
        series.against_classic ? find_series(all, series, series.workload->rivals.front()) : nullptr;
    if (classic == nullptr) continue;
    const double ratio = times_as_fast(series, *classic);
    add_timing(table, series, {ratio});

    const std::string& job = series.task.command;
    const std::string title = formatted("{}: {} N", series.workload->name, job.substr(0, job.rfind(' ')));
    if (charts.empty() || charts.back().title != title)
      charts.push_back({title, job.starts_with("sg") ? "N, in heaps" : "N, in numbers", "times the classic"});
    std::vector<LineChart::Line>& lines = charts.back().lines;
    const unsigned threads = series.options.threads;
    const std::string name =
        series.options.algorithm + (threads == 1 ? "" : formatted(", {} threads", threads));
    auto line = std::ranges::find(lines, name, &LineChart::Line::name);
    if (line == lines.end())
      line = lines.insert(
          line, {name, {}, threads != 1, lines.empty() ? 0 : lines.back().colour + (threads == 1 ? 1 : 0)});
    line->points.emplace_back(detail::real(series.task.items), ratio);
  }
  if (!table.rows.empty()) document.tables.push_back(table);
  document.galleries.push_back({table.title,
                                "The speed of each variant, as a multiple of the scalar textbook program of "
                                "its family. Solid lines are one thread, and dashed lines are all threads.",
                                charts});
}

}  // namespace sievekit::cli
