// Timing. Every series runs once a round, so a drift in the machine's speed touches them all alike.
#pragma once

#include <optional>

#include "machine_bench/workloads.hpp"

namespace sievekit::cli {

// One task under one set of options.
struct Series {
  const Workload* workload;
  Trial task;
  Options options;
  bool against_classic = false;  // these get only the least number of rounds
  std::vector<double> seconds{};
  std::vector<double> cpu_seconds{};  // of all threads together
};

struct Schedule {
  double seconds;              // for the references and the rounds, if that holds the least number
  std::optional<u64> repeats;  // instead
};

// The plans of one round together, with those of its checks. The arguments are as for `measure`.
Plan plan_of_round(const std::vector<Series>& all, const Options& options, bool may_skip);

// Checks every result, and throws ErrorKind::bad_data at a wrong one. With `may_skip`, a series that its
// algorithm refuses is removed, and the reasons are returned. `options` serve the references and the progress.
std::vector<std::string> measure(std::vector<Series>& all, const Schedule& schedule, const Options& options,
                                 bool may_skip);

double median(std::vector<double> values);

// Slowest less fastest, as a share of the median; at least a hundredth.
double spread(const std::vector<double>& seconds);

// The median of slow / fast over the rounds.
double times_as_fast(const Series& fast, const Series& slow);

}  // namespace sievekit::cli
