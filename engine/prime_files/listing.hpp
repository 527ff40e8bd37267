// What can be said of a listing before it is written: where it ends, and whether a format can hold it.
#pragma once

#include "primes/parts.hpp"

namespace sievekit::detail::inline prime_files_layer {

inline constexpr u64 kFirstPrimeAbove32Bits = (u64{1} << 32) + 15;

// No member is above this, in the listing or in any other shard of its whole. It takes no sieving.
u128 bound_on_members(const wide::Listing& listing);

// The first so many matches, with a stop that keeps them below 2^53 or 2^63 if that is plainly far enough. JSON
// then has them as numbers, and a .npy as int64.
wide::Listing with_narrow_stop(wide::Listing listing);

// The same listing without a count, and with the stop at which that is reached.
wide::Listing with_exact_stop(const wide::Listing& listing, const Options& options);

// Rejects a listing that goes beyond 32 bits. Near the limit only counting can tell: then the first returns
// false, and the second does that, which takes under a second.
bool is_known_to_fit_u32(const wide::Listing& listing);
void count_that_it_fits_u32(const wide::Listing& listing, const Options& options);

}  // namespace sievekit::detail::inline prime_files_layer
