// The answer with which a run opens: its scores, and what limits the machine.
#include "machine_bench/modes.hpp"
#include "machine_bench/timings.hpp"

namespace sievekit::cli {
namespace {

// Below this share of the ideal speed-up, something other than the cores sets the pace.
constexpr double kGoodEfficiency = 0.75;

// The first workload here that scales badly names the limit, since each needs all that those before it need.
constexpr std::array<std::pair<std::string_view, const char*>, 7> kLimits{{
    {"l1", "the cores themselves, which may share a physical core, a power budget or a host"},
    {"l2", "the L2 cache that each thread gets"},
    {"memory", "memory and the L3 cache"},
    {"linear", "the shared table of the linear sieve"},
    {"file", "the disk"},
    {"output", "the one thread that reads ordered output"},
    {"sg", "how far game values can be worked out side by side"},
}};

std::string limit_of(const std::vector<Series>& all, unsigned threads) {
  bool has_compared = false;
  for (const auto& [name, cause] : kLimits) {
    for (const Series& series : all) {
      if (series.against_classic || series.workload->name != name || series.options.threads != threads)
        continue;
      const Series* alone = find_series(all, series, series.options.algorithm);
      if (alone == nullptr || alone == &series) continue;
      has_compared = true;
      if (const double speedup = times_as_fast(series, *alone); speedup < kGoodEfficiency * threads)
        return formatted("The likely limit is {}: the {} workload runs only {} times as fast on {} threads.",
                         cause, name, shown(speedup), threads);
    }
  }
  return has_compared ? "Only the number of cores limits this machine: every workload scales well."
                      : "Telling what limits this machine takes a run on both one thread and several.";
}

}  // namespace

void add_summary(Document& document, const std::vector<Series>& all,
                 std::span<const std::pair<unsigned, double>> scores) {
  const auto score_on = [](std::pair<unsigned, double> row) {
    return formatted("{} on {}", shown(row.second),
                     row.first == 1 ? "one thread" : formatted("{} threads", row.first));
  };
  if (scores.empty()) {
    document.summary.emplace_back("There is no score, since that takes every workload with its own algorithm.");
  } else if (scores.size() == 1) {
    document.summary.push_back(formatted("The score is {}.", score_on(scores[0])));
  } else {
    document.summary.push_back(formatted("The score is {} and {}, a speed-up of {}.", score_on(scores.front()),
                                         score_on(scores.back()),
                                         shown(scores.back().second / scores.front().second)));
  }
  unsigned threads = 1;
  for (const Series& series : all) threads = std::max(threads, series.options.threads);
  document.summary.push_back(limit_of(all, threads));
}

}  // namespace sievekit::cli
