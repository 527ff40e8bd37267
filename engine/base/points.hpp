// Numbers that a caller asks about in any order, sorted, each with its place among the answers.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/errors.hpp"
#include "kernels/types.hpp"

namespace sievekit::detail::inline base_layer {

struct Point {
  u64 n;
  size_t place;
};

inline void require_one_size(size_t numbers, size_t results) {
  if (numbers != results) reject("there must be as many results as numbers");
}

inline std::vector<Point> sorted_points(std::span<const u64> numbers) {
  std::vector<Point> points;
  points.reserve(numbers.size());
  for (const u64 n : numbers) points.push_back({n, points.size()});
  std::ranges::sort(points, {}, &Point::n);
  return points;
}

}  // namespace sievekit::detail::inline base_layer
