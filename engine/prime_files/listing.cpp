#include "prime_files/listing.hpp"

#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit {
namespace detail {
namespace {

[[noreturn]] void refuse_u32() {
  reject("the u32 format ends at 4294967295, and this list goes beyond; choose u64");
}

}  // namespace

u64 likely_end(Range range, const Pattern& pattern, u64 count) {
  if (range.empty()) return range.last;
  u64 width = 1024;
  if (is_every_prime(pattern)) {
    const u64 margin = saturating_cast(4 * std::sqrt(real(count))) + 64;  // four standard deviations
    width = expected_width(range.first, saturating_add(count, margin), true);
  } else {
    const u64 wanted = saturating_add(count, 32);  // likely_matches has about this margin of its own
    while (width < range.size() && likely_matches(Range::starting(range.first, width), &pattern) < wanted)
      width = saturating_add(width, width / 8);
  }
  return std::min(range.last, saturating_add(range.first, width));
}

Range likely_range(const Listing& listing) {
  const Range range = range_of(listing);
  if (!listing.count) return range;
  return range.up_to(
      saturating_add(likely_end(range, listing.pattern, *listing.count), listing.pattern.span()));
}

void refuse_too_few(u64 found, const Listing& listing) {
  const std::string stop = listing.stop == kMax64 ? "2^64-1" : std::to_string(listing.stop);
  fail(ErrorKind::not_found, "there {} only {} from {} to {}, not {}", found == 1 ? "is" : "are", found,
       listing.start, stop, listing.count.value_or(0));
}

Listing with_exact_stop(const Listing& listing, const Options& options) {
  if (!listing.count) return listing;
  if (*listing.count == 0) return {1, 0};
  const u64 stop = nth_prime_after(*listing.count, saturating_sub(listing.start, 1), options);
  if (stop > listing.stop) refuse_too_few(count_primes(listing.start, listing.stop, options), listing);
  return {listing.start, stop};
}

bool is_known_to_fit_u32(const Listing& listing) {
  constexpr u64 kFirstPrimeTooLarge = u64{kMax32} + 16;
  if (largest_member(listing.pattern, listing.stop) < kFirstPrimeTooLarge) return true;
  if (listing.pattern.has_forms())
    reject("the u32 format ends at 4294967295, and a form may go beyond; choose u64");
  if (!listing.count || *listing.count > max_primes({listing.start, kMax32})) refuse_u32();
  const u64 generous_count = saturating_mul(*listing.count, 4);
  return is_every_prime(listing.pattern) &&
         likely_end({listing.start, kMax64}, listing.pattern, generous_count) < kMax32;
}

void count_that_it_fits_u32(const Listing& listing, const Options& options) {
  if (count_matches(listing.pattern, listing.start, kMax32, options) < listing.count) refuse_u32();
}

}  // namespace detail

using namespace detail;

Listing shard(const Listing& listing, u64 index, u64 count) {
  if (index == 0 || index > count) {
    reject("there is no shard {} of {}; they are numbered from 1", index, count);
  }
  if (listing.count) reject("the first so many cannot be sharded; give a stop instead");
  if (listing.start > listing.stop) return listing;
  // In integers, so that every machine of a cluster finds the same edges.
  const u128 size = u128{listing.stop} - listing.start + 1;
  const u128 begin = size * (index - 1) / count;
  const u128 end = size * index / count;
  if (begin == end) return {1, 0, listing.pattern};
  const u64 last = saturating_add(listing.start + static_cast<u64>(end - 1), listing.pattern.span());
  return {listing.start + static_cast<u64>(begin), std::min(last, listing.stop), listing.pattern, std::nullopt,
          listing.whole_start.value_or(listing.start)};
}

}  // namespace sievekit
