#pragma once

#include <cassert>
#include "base/math.hpp"

namespace sievekit::detail::inline base_layer {

// The numbers from `first` to `last`, both included, so that the type's largest can be named. Empty if first >
// last.
template <class Word>
struct BasicRange {
  static constexpr Word kEnd = ~Word{0};

  Word first;
  Word last;

  static constexpr BasicRange none() { return {1, 0}; }

  constexpr bool operator==(const BasicRange&) const = default;
  constexpr operator BasicRange<u128>() const requires(sizeof(Word) == sizeof(u64)) { return {first, last}; }

  [[nodiscard]] constexpr bool empty() const { return first > last; }
  [[nodiscard]] constexpr bool contains(Word n) const { return first <= n && n <= last; }
  // At most 2^64 - 1.
  [[nodiscard]] constexpr u64 size() const {
    return empty() ? 0 : static_cast<u64>(std::min<Word>(last - first, kMax64 - 1)) + 1;
  }

  [[nodiscard]] constexpr BasicRange operator&(BasicRange other) const {
    return {std::max(first, other.first), std::min(last, other.last)};
  }
  [[nodiscard]] constexpr BasicRange up_to(Word n) const { return *this & BasicRange{0, n}; }
  [[nodiscard]] constexpr BasicRange below(Word n) const { return n == 0 ? none() : up_to(n - 1); }
  [[nodiscard]] constexpr BasicRange above(Word n) const {
    return n == kEnd ? none() : *this & BasicRange{n + 1, kEnd};
  }

  // Up to `size` numbers (at least one), stopping at the ends of the type.
  static constexpr BasicRange starting(Word first, u64 size) {
    return {first, first + std::min<Word>(size - 1, kEnd - first)};
  }
  static constexpr BasicRange ending(Word last, u64 size) {
    return {last - std::min<Word>(size - 1, last), last};
  }
};

using Range = BasicRange<u64>;
using WideRange = BasicRange<u128>;

// A range cut into parts of one width, which start at multiples of `alignment` (a divisor of the width).
class Partition {
 public:
  constexpr Partition(Range range, u64 width, u64 alignment = 1)
      : range_(range), origin_(round_down(range.first, alignment)), width_(width) {}

  [[nodiscard]] constexpr u64 count() const {
    return range_.empty() ? 0 : (range_.last - origin_) / width_ + 1;
  }
  [[nodiscard]] constexpr u64 width() const { return width_; }
  constexpr Range operator[](u64 index) const {
    assert(index <= (kMax64 - origin_) / width_);
    return range_ & Range::starting(origin_ + index * width_, width_);
  }

 private:
  Range range_;
  u64 origin_;
  u64 width_;
};

}  // namespace sievekit::detail::inline base_layer
