// The three things that `bench` does. Each has a file of its own.
#pragma once

#include "machine_bench/document.hpp"
#include "machine_bench/series.hpp"

namespace sievekit::cli {

struct BenchPlan {
  std::vector<const Workload*> workloads;
  std::vector<std::string> algorithms;  // none: each workload's own
  std::vector<unsigned> threads;        // ascending
  double size;
  Schedule schedule;
  Options options;

  std::string pinning = "none";
  bool names_host = false;

  // One series for each of the plan's algorithms that can do the workload, and each number of threads it can
  // use.
  [[nodiscard]] std::vector<Series> series_of(const Workload& workload) const;

  // The machine, the build and the size.
  [[nodiscard]] std::vector<Fact> facts() const;
};

Planned<Document> plan_score(const BenchPlan& plan);
Planned<Document> plan_tuning(const BenchPlan& plan);
Document compare_runs(std::span<const std::string> paths);

// The parts of a run that set each variant against its classic program (classics.cpp).
void plan_classics(const BenchPlan& plan, const Workload& workload, std::vector<Series>& all);
void add_classics(Document& document, const std::vector<Series>& all);

// The opening lines of a run (summary.cpp). `scores` has the threads and the score of each row.
void add_summary(Document& document, const std::vector<Series>& all,
                 std::span<const std::pair<unsigned, double>> scores);

// Whether two times differ by no more than their spreads together.
inline bool within_noise(double ratio, double spreads) { return std::max(ratio, 1 / ratio) - 1 <= spreads; }

}  // namespace sievekit::cli
