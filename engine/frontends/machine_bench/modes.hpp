// The three things that `bench` does. Each has a file of its own.
#pragma once

#include "console/call.hpp"
#include "machine_bench/series.hpp"

namespace sievekit::cli {

struct BenchPlan {
  std::vector<const Workload*> workloads;
  std::vector<std::string> algorithms;  // none: each workload's own
  std::vector<unsigned> threads;        // ascending
  std::optional<double> size;
  double seconds;
  std::optional<u64> repeats;  // in place of the seconds
  bool is_quick;
  bool is_shared;
  Options options;
  std::string pinning;
  bool names_host;

  // One series for each of the plan's algorithms that can do the workload on so many threads. Without a size,
  // its samples last for `sample_seconds`.
  [[nodiscard]] std::vector<Series> series_of(const Workload& workload, unsigned thread_count,
                                              double sample_seconds = 0) const;

  // The machine, the build and the size.
  [[nodiscard]] std::vector<Fact> facts(u64 rounds) const;
};

Planned<Document> plan_score(const BenchPlan& plan);
Planned<Document> plan_tuning(const BenchPlan& plan);
Document compare_runs(std::span<const std::string> paths);

// `bench` and `stress` both take it.
inline constexpr Flag kPinFlag{"--pin", "WHERE",
                               "Keep each worker on one of the cores or hardware threads, or none (default)"};
Options pinned_options(const Call& call);

}  // namespace sievekit::cli
