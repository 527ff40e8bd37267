// The answer with which a run opens: its scores, their noise, and what limits the machine.
#include <algorithm>
#include <array>

#include "base/formatted.hpp"
#include "base/math.hpp"
#include "machine_bench/run.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// A score should repeat within this, and one workload by itself within about three times as much.
constexpr double kQuietScore = 0.03;
constexpr double kQuietWorkload = 0.1;

// Below this share of the ideal speed-up, something other than the number of cores sets the pace.
constexpr double kGoodEfficiency = 0.75;

// The first workload here that scales badly names the limit, since each needs all that those before it need.
constexpr std::array<std::pair<std::string_view, const char*>, 3> kLimits{{
    {"l1", "the cores themselves, which may share a physical core, a power budget or a host"},
    {"l2", "the cache that each thread gets"},
    {"memory", "memory and the L3 cache"},
}};

std::string score_text(const Score& score) {
  const Estimate& estimate = score.estimate;
  const std::string margin =
      estimate.shows_noise() ? formatted(" (+/- {})", shown(estimate.margin, Field::percent)) : "";
  return formatted("{}{} on {}", shown(estimate.value), margin, threads_text(score.threads));
}

std::string scores_sentence(std::span<const Score> scores) {
  if (scores.empty())
    return "There is no score: that takes every workload, with its own algorithm and without --shared.";
  if (scores.size() == 1) return formatted("The score is {}.", score_text(scores[0]));
  return formatted("The score is {} and {}, a speed-up of {}.", score_text(scores.front()),
                   score_text(scores.back()),
                   shown(scores.back().estimate.value / scores.front().estimate.value));
}

std::string limit_sentence(const Run& run) {
  const u64 threads = run.most_threads();
  const double good_speedup = kGoodEfficiency * real(threads);
  for (const auto& [name, cause] : kLimits) {
    const auto all = std::ranges::find_if(run.scaling, [&, wanted = name](const Timing& timing) {
      return timing.workload == wanted && timing.threads == threads;
    });
    const Timing* const alone =
        all == run.scaling.end() ? nullptr : on_one_thread(run.scaling, *all, all->algorithm);
    if (alone == nullptr || threads == 1)
      return "Telling what limits this machine takes l1, l2 and memory, on both one thread and several.";
    const Estimate speedup = ratio_of(all->rate(), alone->rate());
    if (!speedup.differs_from(good_speedup))
      return formatted("The noise of the {} workload hides what limits this machine.", name);
    if (speedup.value < good_speedup) {
      return formatted("The likely limit is {}: the {} workload runs only {} times as fast on {} threads.",
                       cause, name, shown(speedup.value), threads);
    }
  }
  return "Only the number of cores limits this machine: the work scales well in the caches and beyond them.";
}

}  // namespace

bool is_noisy(const Run& run) {
  const auto exceeds = [](const Estimate& estimate, double margin) {
    return !estimate.shows_noise() || estimate.margin > margin;
  };
  if (run.scores.empty())
    return std::ranges::any_of(run.scaling,
                               [&](const Timing& timing) { return exceeds(timing.rate(), kQuietWorkload); });
  return exceeds(run.scores.front().estimate, kQuietScore) || exceeds(run.scores.back().estimate, kQuietScore);
}

std::vector<std::string> verdict_on(const Run& run) {
  std::vector<std::string> lines{scores_sentence(run.scores), limit_sentence(run)};
  if (is_noisy(run)) lines.emplace_back("This run was too noisy, or had too few rounds, to be quoted.");
  if (run.size < 1 && !run.scores.empty())
    lines.emplace_back(
        "Below size 1 the jobs are smaller, so this score compares only with others of its size.");
  return lines;
}

}  // namespace sievekit::cli
