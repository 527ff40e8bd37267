#pragma once

#include <cassert>
#include "base/math.hpp"

namespace sievekit::detail {

// The numbers from `first` to `last`, both included, so that 2^64 - 1 can be named. Empty if first > last.
struct Range {
  u64 first;
  u64 last;

  constexpr bool operator==(const Range&) const = default;

  [[nodiscard]] constexpr bool empty() const { return first > last; }
  [[nodiscard]] constexpr bool contains(u64 n) const { return first <= n && n <= last; }

  // One short for the whole 64-bit range.
  [[nodiscard]] constexpr u64 size() const { return empty() ? 0 : saturating_add(last - first, 1); }

  [[nodiscard]] constexpr Range operator&(Range other) const {
    return {std::max(first, other.first), std::min(last, other.last)};
  }

  [[nodiscard]] constexpr Range up_to(u64 n) const { return *this & Range{0, n}; }
  [[nodiscard]] constexpr Range above(u64 n) const {
    return n == kMax64 ? Range{1, 0} : *this & Range{n + 1, kMax64};
  }

  // Up to `size` numbers (at least one), stopping at the ends of the 64-bit range.
  static constexpr Range starting(u64 first, u64 size) { return {first, saturating_add(first, size - 1)}; }
  static constexpr Range ending(u64 last, u64 size) { return {saturating_sub(last, size - 1), last}; }
};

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

}  // namespace sievekit::detail
