// The answer with which a run opens: its scores, their noise, and what limits the machine.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/formatted.hpp"
#include "base/math.hpp"
#include "machine_bench/run.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// One workload by itself repeats within about three times a score's margin.
constexpr double kQuietWorkload = 0.1;

// Threads that had less than this share of their time on a processor did not have the machine to themselves.
constexpr double kFullShare = 0.9;
// In a shorter sample, starting the threads takes a part of the time too.
constexpr double kMinSecondsForShare = 0.05;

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

std::string engine_sentence(const Run& run) {
  const std::string shared = run.shared_score ? formatted("With one job for all, the shared score is {}. ",
                                                          score_text(*run.shared_score))
                                              : "";
  return formatted("{}The engine is sievekit {}, on workload set {}.", shared, run.engine(),
                   run.workloads_version);
}

struct Shortage {
  u64 threads;
  double share;
};

// The number of threads that had the least of their time on a processor, if that was too little. Threads that
// share a job wait for each other, so only separate jobs can show it.
std::optional<Shortage> shortage_of(const Run& run) {
  std::map<u64, std::vector<double>> shares;
  for (const Timing& timing : run.scaling) {
    const size_t rounds = std::min({timing.seconds.size(), timing.cpu_seconds.size(), timing.jobs_done.size()});
    for (size_t round = 0; round < rounds && !timing.is_shared; ++round) {
      if (timing.seconds[round] * timing.jobs_done[round] >= kMinSecondsForShare)
        shares[timing.threads].push_back(timing.cpu_seconds[round] / timing.seconds[round] /
                                         real(timing.threads));
    }
  }
  std::optional<Shortage> worst;
  for (const auto& [threads, own] : shares) {
    const double share = median_of(own).value;
    if (share < (worst ? worst->share : kFullShare)) worst = {threads, share};
  }
  return worst;
}

const char* cause_of(const Run& run, const Shortage& shortage) {
  constexpr double kBindingQuota = 0.05;  // of its periods, which only some parts of a run use up
  const std::optional<double> stolen = run.number("stolen_share");
  const std::optional<double> throttled = run.number("throttled_share");
  if (throttled > kBindingQuota) return "a quota on this process withheld";
  if (real(shortage.threads) * shortage.share > kFullShare * run.number("cores").value_or(HUGE_VAL))
    return "there are too few hardware threads to give them";
  if (!stolen) return "other programs, a quota or the hypervisor took";
  return *stolen > (1 - shortage.share) / 2 ? "the hypervisor took" : "other programs took";
}

std::string shortage_sentence(const Run& run, const Shortage& shortage) {
  return formatted("On {}, the run had only {} of the processor time that it asked for: {} the other {}.",
                   threads_text(shortage.threads), shown(shortage.share, Field::percent),
                   cause_of(run, shortage), shown(1 - shortage.share, Field::percent));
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
  if (shortage_of(run)) return true;
  if (run.scores.empty())
    return std::ranges::any_of(run.scaling,
                               [&](const Timing& timing) { return exceeds(timing.rate(), kQuietWorkload); });
  return std::ranges::any_of(headlines(), [&](const Headline& headline) {
    const Score* const score = headline.of(run);
    return score != nullptr && exceeds(score->estimate, kQuietScore);
  });
}

std::vector<std::string> verdict_on(const Run& run) {
  std::vector<std::string> lines{scores_sentence(run.scores)};
  if (!run.scores.empty()) lines.push_back(engine_sentence(run));
  const std::optional<Shortage> shortage = shortage_of(run);
  lines.push_back(shortage ? shortage_sentence(run, *shortage) : limit_sentence(run));
  if (is_noisy(run)) lines.emplace_back("This run was too noisy, or had too few rounds, to be quoted.");
  if (run.size < 1 && !run.scores.empty())
    lines.emplace_back(
        "Below size 1 the jobs are smaller, so this score compares only with others of its size.");
  return lines;
}

}  // namespace sievekit::cli
