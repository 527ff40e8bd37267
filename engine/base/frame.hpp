// Inside a job, a number is a 64-bit offset from a 128-bit origin. So segments, planes, buckets, patterns and
// gaps are the same at any height. A job that ends below 2^64 has the origin 0, and its offsets are its
// numbers.
#pragma once

#include <string>

#include "base/range.hpp"
#include "sievekit/options.hpp"

namespace sievekit::detail::inline base_layer {

struct Frame {
  // An origin is a multiple of every wheel's primes, so that an offset has its number's place in a wheel.
  static constexpr u64 kAlignment = 510510;
  // Unless the origin is 0, a job's offsets stay this far from 0 and 2^64. So none is taken for a sieving
  // prime, or for the 0 that stands for no prime, and a neighbouring prime has an offset too.
  static constexpr u64 kMargin = u64{1} << 42;
  static constexpr u64 kMaxWidth = kMax64 - 2 * kMargin - kAlignment;

  u128 origin = 0;

  // The same range always gets the same frame. Rejects one that passes 2^64 and is wider than kMaxWidth.
  static Frame of(WideRange range);

  [[nodiscard]] constexpr bool is_wide() const { return origin != 0; }

  // An offset beyond the end of the numbers gives 2^128 - 1, which is not prime.
  [[nodiscard]] constexpr u128 number(u64 offset) const { return wide_saturating_add(origin, offset); }
  [[nodiscard]] constexpr WideRange numbers(Range offsets) const {
    return offsets.empty() && is_wide() ? WideRange::none()
                                        : WideRange{number(offsets.first), number(offsets.last)};
  }

  [[nodiscard]] constexpr u64 offset(u128 n) const { return static_cast<u64>(n - origin); }
  // Those of the part of the range that the frame has.
  [[nodiscard]] constexpr Range offsets(WideRange range) const {
    if (!is_wide() && range.first <= kMax64 && range.last <= kMax64)
      return {offset(range.first), offset(range.last)};
    const WideRange part = range & WideRange{origin, number(kMax64)};
    return part.empty() ? Range::none() : Range{offset(part.first), offset(part.last)};
  }

  // The sum of so many numbers, whose offsets have this sum.
  [[nodiscard]] WideSum sum(u64 count, u128 offsets) const;

  // "FIRST LAST", for the heading of a journal. Its records hold offsets, so an origin is named too.
  [[nodiscard]] std::string describe(WideRange range) const;
};

}  // namespace sievekit::detail::inline base_layer
