// Numbers that a caller asks about in any order, sorted, each with its place among the answers.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/errors.hpp"
#include "base/range.hpp"
#include "kernels/types.hpp"

namespace sievekit::detail::inline base_layer {

struct Point {
  u64 n;
  size_t place;
};

inline void require_one_size(size_t numbers, size_t results) {
  if (numbers != results) reject("there must be as many results as numbers");
}

// From the least of the numbers to the greatest.
Range extent_of(std::span<const u64> numbers);

void sort_points(std::vector<Point>& points);
std::vector<Point> sorted_points(std::span<const u64> numbers);

}  // namespace sievekit::detail::inline base_layer
