// A figure from several rounds, and how far it can be trusted.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace sievekit::cli {

// Fewer rounds do not show the noise.
inline constexpr size_t kMinRounds = 3;

// A score can be quoted if it repeats within this.
inline constexpr double kQuietScore = 0.03;

struct Estimate {
  double value;
  double margin;  // the interval reaches this share of the value to either side; 0 if it is unknown
  size_t rounds;

  [[nodiscard]] bool shows_noise() const { return rounds >= kMinRounds; }

  // Whether the interval lies wholly to one side of this.
  [[nodiscard]] bool differs_from(double other) const;
};

// The median. From five rounds on, the interval holds the true median about nine times in ten or more, and one
// stray round cannot widen it. With three or four it holds them all.
Estimate median_of(std::vector<double> rounds);

Estimate ratio_of(const Estimate& above, const Estimate& below);

// For each round, the geometric mean of the lists' values.
std::vector<double> geometric_means(std::span<const std::vector<double>> lists);

}  // namespace sievekit::cli
