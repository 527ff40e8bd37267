// What can be said of a Listing before it is written: where it ends, and whether a format can hold it.
#pragma once

#include "base/range.hpp"
#include "sievekit/output.hpp"

namespace sievekit::detail {

inline Range range_of(const Listing& listing) { return {listing.start, listing.stop}; }

// Where the first `count` matches of a range will probably have been found, give or take a tenth for patterns.
u64 likely_end(Range range, const Pattern& pattern, u64 count);

// The part of the range that will probably be sieved. With a count, that ends at likely_end.
Range likely_range(const Listing& listing);

// The same listing without a count, and with the stop at which that is reached.
Listing with_exact_stop(const Listing& listing, const Options& options);

// Throws ErrorKind::not_found for a listing whose range has only so many.
[[noreturn]] void refuse_too_few(u64 found, const Listing& listing);

// Rejects a listing that goes beyond 32 bits. Near the limit only counting can tell: then the first returns
// false, and the second does that, which takes under a second.
bool is_known_to_fit_u32(const Listing& listing);
void count_that_it_fits_u32(const Listing& listing, const Options& options);

}  // namespace sievekit::detail
