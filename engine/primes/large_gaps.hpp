// Finds the large gaps of a segment without visiting every prime.
#pragma once

#include <vector>

#include "base/frame.hpp"
#include "machine/buffer.hpp"
#include "sieve/segment.hpp"
#include "sievekit/gaps.hpp"

namespace sievekit::detail::inline primes_layer {

// Smaller gaps could hide within a few bytes of the bitmap.
inline constexpr u64 kMinLargeGap = 120;

struct SegmentGaps {
  u64 first = 0;  // the first and the last prime; 0 if the segment has none
  u64 last = 0;
  Appender<Gap> gaps;
};

// Finds the gaps of at least `min_size` between the primes of the segment's range, in order. A `thinned`
// segment lacks some of those primes.
void find_large_gaps(const Kernels& kernels, Frame frame, const Segment& segment, bool thinned, u64 min_size,
                     SegmentGaps& found);

}  // namespace sievekit::detail::inline primes_layer
