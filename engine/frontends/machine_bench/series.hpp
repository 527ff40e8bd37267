// Timing. Every series of a group runs once a round, so a drift in the machine's speed touches them all alike.
#pragma once

#include "machine_bench/run.hpp"
#include "machine_bench/workloads.hpp"

namespace sievekit::cli {

// A sample ends when each thread has done so many jobs and this much time has passed.
struct SampleLength {
  u64 jobs = 1;
  double seconds = 0;
};

// One task under one set of options.
struct Series {
  const Workload* workload;
  Trial task;
  Options options;
  SampleLength length;  // of a shared job, only the seconds count
  Timing timing;
};

struct Group {
  std::vector<Series> series;
  u64 least_rounds;
  double seconds = 0;             // more rounds follow for as long as they fit in this
  bool warms_up = false;          // by a round that does not count
  double settling_seconds = 0;    // and in this, for as long as its score is too noisy to be quoted
  std::vector<Moment> moments{};  // one for each round

  // For each round, the geometric mean of the series' rates.
  [[nodiscard]] std::vector<double> round_scores() const;
};

// The plans of one round together, with those of its checks. The arguments are as for `measure`.
Plan plan_of_round(std::span<const Group> groups, const Options& options, bool may_skip);

// Times the groups one after another. Checks every result, and throws ErrorKind::bad_data at a wrong one. With
// `may_skip`, a series that its algorithm refuses is removed, and the reasons are returned. `options` serve the
// references and the progress.
std::vector<std::string> measure(std::span<Group> groups, const Options& options, bool may_skip);

}  // namespace sievekit::cli
