// What can be said of a listing before it is written: where it ends, and whether a format can hold it.
#pragma once

#include "base/range.hpp"
#include "io/format.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::detail {

inline WideRange range_of(const wide::Listing& listing) { return {listing.start, listing.stop}; }

// The same listing in numbers of another width, which must hold them.
template <class Number, class Given>
BasicListing<Number> listing_in(const BasicListing<Given>& given) {
  BasicListing<Number> listing{static_cast<Number>(given.start), static_cast<Number>(given.stop), given.pattern,
                               given.count};
  if (const auto& shard = given.shard)
    listing.shard = {static_cast<Number>(shard->whole_start), static_cast<Number>(shard->whole_stop),
                     shard->index, shard->count};
  return listing;
}

// A listing of the first so many may have no end of its own. This gives it one that the job and the format can
// reach.
wide::Listing within_reach(wide::Listing listing, Format format);

// Where the first `count` matches of a range will probably have been found, give or take a tenth for patterns.
u128 likely_end(WideRange range, const Pattern& pattern, u64 count);

// The part of the range that will probably be sieved. With a count, that ends at likely_end.
WideRange likely_range(const wide::Listing& listing);

// The same listing without a count, and with the stop at which that is reached.
wide::Listing with_exact_stop(const wide::Listing& listing, const Options& options);

// Throws ErrorKind::not_found for a listing whose range has only so many.
[[noreturn]] void refuse_too_few(u64 found, const wide::Listing& listing);

// Rejects a listing that goes beyond 32 bits. Near the limit only counting can tell: then the first returns
// false, and the second does that, which takes under a second.
bool is_known_to_fit_u32(const wide::Listing& listing);
void count_that_it_fits_u32(const wide::Listing& listing, const Options& options);

}  // namespace sievekit::detail
