// The three things that `bench` does. Each has a file of its own.
#pragma once

#include <map>

#include "console/call.hpp"
#include "machine_bench/series.hpp"

namespace sievekit::cli {

using FactValues = std::map<std::string, Value>;

// Those that the flags state. Both `bench` and `stress` take these flags.
FactValues stated_facts(const Call& call, const char* default_pinning);
inline constexpr Flag kLabelFlag{"--label", "TEXT", "Name this run in its tables and charts"};
inline constexpr Flag kHostFlag{"--host", nullptr, "Name this host in the report"};

// The machine and the build, with more facts in their places.
std::vector<Fact> facts_with(const Options& options, FactValues values);

struct BenchPlan {
  std::vector<const Workload*> workloads;
  std::vector<std::string> algorithms;  // none: each workload's own
  std::vector<unsigned> threads;        // ascending
  std::optional<double> size;
  double seconds;
  std::optional<u64> repeats;  // in place of the seconds
  bool is_quick;
  bool is_shared;
  bool scores_cores;
  Options options;
  FactValues stated;

  // One series for each of the plan's algorithms that can do the workload on so many threads. Without a size,
  // its samples last for `sample_seconds`.
  [[nodiscard]] std::vector<Series> series_of(const Workload& workload, unsigned thread_count,
                                              double sample_seconds = 0) const;

  // The machine, the build and the size.
  [[nodiscard]] std::vector<Fact> facts(u64 rounds, FactValues more = {}) const;
};

Planned<Document> plan_score(const BenchPlan& plan);
Planned<Document> plan_tuning(const BenchPlan& plan);
Document compare_runs(std::span<const std::string> paths);

bool can_pin();

// The hardware threads for a value of --pin, or nothing for none.
std::vector<unsigned> cpus_to_pin(const std::string& where);

// The first hardware thread of each core. `flag` is refused if the system does not tell.
std::vector<unsigned> one_cpu_of_each_core(const char* flag);

}  // namespace sievekit::cli
