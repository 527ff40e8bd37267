// High ranges, a window at a time. All lanes work on one window that holds every plane in memory: first the
// primes up to the plane limit, block by block, then the large primes. A smaller budget means narrower
// windows, and so more passes over the large primes.
#pragma once

#include "sieve/sieve.hpp"

namespace sievekit::detail {

// Both need a range that starts above its own square root and above the presieve limit.
std::unique_ptr<Sieve> open_windows(const Request& request);
u64 count_in_windows(const Request& request);

// How many numbers a window would hold, for the cost model.
u64 window_width(const Request& request);

}  // namespace sievekit::detail
