// How many primes to expect. These size buffers and choose between methods; no result comes from them.
#pragma once

#include "base/function_ref.hpp"
#include "base/range.hpp"

namespace sievekit::detail::inline base_layer {

// The integral of 1 / ln t over the range.
double expected_primes(WideRange range);

// Never less than the true count.
u64 max_primes(WideRange range);

// Slightly more than the true count in every range seen, but not proved to be.
u64 likely_max_primes(WideRange range);

// The matches of a pattern, after Hardy and Littlewood, with the same kind of margin. offset(i, p) is member
// i's offset modulo the prime p.
u64 likely_max_matches(WideRange range, size_t size, u64 modulus, FunctionRef<u64(size_t, u32)> offset);

// Somewhat more than the share of a range's matches that begin at `reached` or below. Their density falls as
// 1 / ln^members.
double share_of_matches(WideRange range, u128 reached, size_t members);

// Somewhat more than the gaps of `least` or more.
u64 likely_gaps(WideRange range, u64 least);

// The width from `from`, upwards or downwards, in which `count` primes are expected; at least 1.
u64 expected_width(u128 from, u64 count, bool upwards);

}  // namespace sievekit::detail::inline base_layer
