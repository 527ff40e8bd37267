// The primes that the process keeps for small calls. Low down, planning and starting a sieve take longer than
// sieving a narrow range does, and programs ask for such ranges in loops.
//
// Only a job that leaves the method to the planner may use them.
#pragma once

#include "parallel/job.hpp"
#include "sieve/segment.hpp"

namespace sievekit::detail::inline primes_layer {

// Whether the job may copy its primes from small_primes().
bool are_small_primes_enough(const Job& job, Range range);

// Above those, a bitmap is sieved a page at a time, when a range first touches the page. No range may take more
// than so many of its bytes.
inline constexpr size_t kMaxKeptBytes = 8 * kKiB;

bool are_primes_kept(const Job& job, Range range);

// Writes Segment::bytes_for(range) bytes.
Segment copy_kept_primes(Job& job, Range range, u8* bits);

}  // namespace sievekit::detail::inline primes_layer
