#include "machine_bench/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "base/math.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// Rounds can agree by chance more closely than two runs ever would.
constexpr double kMinMargin = 0.005;
constexpr double kChanceOnEachSide = 0.05;

// Under eight rounds, the binomial interval is their whole range, which one disturbed round would own. So the
// farthest counts for no more than this many times the next. Normal rounds still give 90%.
constexpr size_t kMinRoundsForStray = 5;
constexpr double kMaxStray = 2;

// How many rounds can be left out at each end. The number below the true median is binomial.
size_t rounds_left_out(size_t rounds) {
  double log_chance = -std::log(2) * real(rounds);
  double tail = std::exp(log_chance);
  for (size_t below = 1;; ++below) {
    log_chance += std::log(real(rounds - below + 1) / real(below));
    tail += std::exp(log_chance);
    if (tail > kChanceOnEachSide) return below - 1;
  }
}

}  // namespace

bool Estimate::differs_from(double other) const {
  return shows_noise() && std::max(value / other, other / value) > 1 + margin;
}

Estimate median_of(std::vector<double> rounds) {
  std::ranges::sort(rounds);
  const size_t count = rounds.size();
  const double median = (rounds[(count - 1) / 2] + rounds[count / 2]) / 2;
  if (count < kMinRounds) return {median, 0, count};
  const size_t left_out = rounds_left_out(count);
  double reach = std::max(median - rounds[left_out], rounds[count - 1 - left_out] - median);
  if (count >= kMinRoundsForStray) {
    for (double& round : rounds) round = std::abs(round - median);
    std::ranges::sort(rounds);
    reach = std::min(reach, kMaxStray * rounds[count - 2]);
  }
  return {median, std::max(reach / median, kMinMargin), count};
}

Estimate ratio_of(const Estimate& above, const Estimate& below) {
  return {above.value / below.value, above.margin + below.margin, std::min(above.rounds, below.rounds)};
}

std::vector<double> geometric_means(std::span<const std::vector<double>> lists) {
  std::vector<double> means(lists.front().size(), 1);
  for (const std::vector<double>& list : lists) {
    for (size_t round = 0; round < means.size(); ++round)
      means[round] *= std::pow(list.at(round), 1 / real(lists.size()));
  }
  return means;
}

}  // namespace sievekit::cli
