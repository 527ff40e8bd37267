#include "prime_files/listing.hpp"

#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "io/rows/row_format.hpp"
#include "primes/sieve_run.hpp"
#include "sieve/patterns/density.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

[[noreturn]] void refuse_u32() {
  reject("the u32 format ends at 4294967295, and this list goes beyond; choose u64");
}

}  // namespace

u128 bound_on_members(const wide::Listing& listing) {
  // No gap between primes is larger below 2^64 (Nyman, 2014; confirmed to be maximal in 2018).
  constexpr u128 kMaxGapBelow64Bits = 1550;
  if (listing.shard) return largest_member(listing.pattern, listing.shard->whole_stop);
  if (listing.count && is_every_prime(listing.pattern) && listing.start <= kMax64) {
    const u128 bound = listing.start + kMaxGapBelow64Bits * *listing.count;
    if (bound <= kMax64) return std::min(bound, listing.stop);
  }
  return listing.start > listing.stop ? 0 : largest_member(listing.pattern, listing.stop);
}

wide::Listing with_narrow_stop(wide::Listing listing) {
  const Pattern& pattern = listing.pattern;
  if (!listing.count || is_every_prime(pattern)) return listing;
  for (const u128 largest : {kFirstInexactInteger - 1, kMax64 / 2}) {
    const u128 stop = pattern.has_forms() ? Progression::of(pattern)[0].last_first(largest) : largest;
    // Few matches vary more than many.
    const bool is_plainly_enough =
        Density(pattern).expected({listing.start, stop}) / 4 > real(*listing.count) + 64;
    if (!is_plainly_enough) continue;
    listing.stop = std::min(listing.stop, stop);
    break;
  }
  return listing;
}

wide::Listing with_exact_stop(const wide::Listing& listing, const Options& options) {
  if (!listing.count) return listing;
  if (*listing.count == 0) return {.start = 1, .stop = 0};
  const u128 before = listing.start == 0 ? 0 : listing.start - 1;
  const u128 stop = listing.stop <= kMax64 ? nth_prime_after(*listing.count, static_cast<u64>(before), options)
                                           : wide::nth_prime_after(*listing.count, before, options);
  if (stop > listing.stop) refuse_too_few(wide::count_primes(listing.start, listing.stop, options), listing);
  return {listing.start, stop};
}

bool is_known_to_fit_u32(const wide::Listing& listing) {
  if (largest_member(listing.pattern, listing.stop) < kFirstPrimeAbove32Bits) return true;
  if (listing.pattern.has_forms())
    reject("the u32 format ends at 4294967295, and a form may go beyond; choose u64");
  if (!listing.count || *listing.count > max_primes({listing.start, kMax32})) refuse_u32();
  const u64 generous_count = saturating_mul(*listing.count, 4);
  return is_every_prime(listing.pattern) &&
         likely_end({listing.start, kMax64}, listing.pattern, generous_count) < kMax32;
}

void count_that_it_fits_u32(const wide::Listing& listing, const Options& options) {
  if (wide::count_matches(listing.pattern, listing.start, kMax32, options) < listing.count) refuse_u32();
}

}  // namespace sievekit::detail::inline prime_files_layer
