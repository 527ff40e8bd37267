// The moves of a subtraction game and the heaps of one value, and the crossing off of their sums.
//
// A heap can move to a value if it is the sum of a move and a heap of that value. So the two sets play the same
// part: the smaller is walked through, and the larger is added to each of its members, as a shifted bitmap if
// it is dense and one number at a time if it is sparse.
#pragma once

#include "base/array.hpp"
#include "games/shifts.hpp"
#include "machine/buffer.hpp"

namespace sievekit::detail::inline games_layer {

// Cycles to OR one shifted bitmap into a span, and to cross off one number.
inline constexpr double kShiftCost = 34;
inline constexpr double kCrossCost = 1.7;

// Numbers that are added in ascending order, as a bitmap and, while they are few, as lists.
class NumberSet {
 public:
  // Empties the set, which is to hold numbers from `first` up to `end`. Its lists are given up beyond
  // `max_listed`.
  void reset(u64 first, u64 end, size_t max_listed);

  // Makes the numbers below `end` ready to be added or read.
  void open_below(u64 end);

  void add(u32 number) {
    set_heap(bits(), number);
    if (!is_listed()) return;
    list_.push_back(number);
    shifts_.add(number);
  }

  [[nodiscard]] u64* bits() const { return words_.data() + kBitmapMargin; }
  [[nodiscard]] bool is_listed() const { return list_.size() <= max_listed_; }
  [[nodiscard]] std::span<const u32> list() const { return list_; }
  [[nodiscard]] std::span<const u32> list(Range range) const {
    return {std::ranges::lower_bound(list_, range.first), std::ranges::upper_bound(list_, range.last)};
  }
  [[nodiscard]] const Shifts& shifts() const { return shifts_; }

 private:
  Buffer<u64> words_;
  size_t cleared_ = 0;  // of words_
  size_t max_listed_ = 0;
  Array<u32> list_;
  Shifts shifts_;
};

class MoveSet {
 public:
  // The moves ascend, are at least one, and are below `end`.
  MoveSet(const Kernels& kernels, std::span<const u32> moves, u64 end);

  [[nodiscard]] size_t size() const { return moves_.list().size(); }
  [[nodiscard]] u64 largest() const { return moves_.list().back(); }

  // Bit i of `out` is set if heap first + i can move to one of the heaps in `targets`, which end before
  // `first`. It may also be set for a move to a later heap of the set.
  void cross_off(const NumberSet& heaps, Range targets, u64 first, std::span<u64> out) const;

  // The same for one heap that is itself bit `at` of `out`. The span can be written up to a whole cache line.
  void cross_off_from(size_t at, std::span<u64> out) const;

 private:
  const Kernels& kernels_;
  NumberSet moves_;
  // If there are many short moves: their bitmap after a cache line of zeros, shifted by 0 to 7 bits.
  Array<std::array<u64, kSpanWords + 9>> short_moves_;
};

}  // namespace sievekit::detail::inline games_layer
