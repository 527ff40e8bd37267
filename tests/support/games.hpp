// The results of the calls of sievekit/sg.hpp that visit them, as lists.
#pragma once

#include "sievekit/sg.hpp"
#include "support/support.hpp"

namespace sievekit::test {

inline std::vector<u64> cold_up_to(const Rule& rule, Extent last, const Options& options = {}) {
  std::vector<u64> heaps;
  for_each_cold_block(
      rule, last, [&](std::span<const u64> block) { heaps.insert(heaps.end(), block.begin(), block.end()); },
      options);
  return heaps;
}

inline std::vector<std::vector<u64>> winning_moves(const Rule& rule, const std::vector<u64>& heaps,
                                                   const Options& options = {}) {
  std::vector<std::vector<u64>> moves;
  for_each_sum_move(
      rule, heaps, [&](std::span<const u64> after) { moves.emplace_back(after.begin(), after.end()); },
      options);
  return moves;
}

}  // namespace sievekit::test
