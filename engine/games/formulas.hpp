// The games whose values have a closed form, and so need no table.
#pragma once

#include "games/rule.hpp"

namespace sievekit::detail {

// With the moves a to b, the values rise by one every a heaps, and start again after a + b.
// With the moves 1 and B, they alternate, except that an even B gives heap B the value 2, and the period B + 1.
inline std::optional<u64> closed_form(const RuleData& given, u64 heap) {
  const RuleData& rule = given.simplest();
  if (rule.named || rule.finite.empty()) return std::nullopt;
  const auto in_play = std::ranges::upper_bound(rule.finite, heap, {}, &Range::first) - rule.finite.begin();
  const Range run = rule.finite[0];
  if (in_play <= 1) return static_cast<u64>(heap % (u128{run.first} + run.last) / run.first);
  if (in_play > 2 || run.last != 1 || rule.finite[1].size() != 1) return std::nullopt;
  const u64 base = rule.finite[1].first;
  if (base % 2 != 0) return heap % 2;
  return heap % (base + 1) == base ? 2 : heap % (base + 1) % 2;
}

// As sg_value, for values of any size.
u64 wide_sg_value(const Rule& rule, u64 heap, const Options& options);

}  // namespace sievekit::detail
