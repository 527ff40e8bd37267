// The subtraction games whose values have a closed form, and so need no table.
//
// With the moves a to b, the values rise by one every a heaps, and start again after a + b.
// With the moves 1 and B they alternate, except that an even B gives heap B the value 2, and the period B + 1.
// In both, the heaps of one value are an arithmetic progression within each period.
#pragma once

#include "games/rule.hpp"

namespace sievekit::detail::inline games_layer {

// Only a closed form reaches values beyond 32 bits. This throws ErrorKind::overflow for such a heap.
u32 narrow_value(u64 value, u64 heap);

class ClosedForm {
 public:
  // For heaps up to `last`, on which larger moves have no bearing.
  static std::optional<ClosedForm> of(const RuleData& rule, u64 last);

  [[nodiscard]] u128 period() const { return period_; }
  [[nodiscard]] u64 value(u64 heap) const;
  [[nodiscard]] u64 largest_value(u64 last) const;

  // Throws ErrorKind::overflow at a value that does not fit.
  void copy(Range heaps, u32* out) const;

  // How many heaps below `end` have the value, and which is the one after `count` others.
  [[nodiscard]] u128 count_below(u128 end, u64 value) const;
  [[nodiscard]] u128 heap_after(u128 count, u64 value) const;

  [[nodiscard]] u128 count_in(Range heaps, u64 value) const;
  [[nodiscard]] std::optional<u64> first_in(Range heaps, u64 value) const;

 private:
  // The heaps of a value in the first period.
  struct Heaps {
    u128 first;
    u64 step;
    u64 count;
  };

  ClosedForm(u128 period, u64 run) : period_(period), run_(run) {}

  [[nodiscard]] Heaps heaps_of(u64 value) const;

  u128 period_;
  u64 run_;  // of equal values; 0 for the moves 1 and an even B
};

}  // namespace sievekit::detail::inline games_layer
