#include "prime_files/listing.hpp"

#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "primes/sieve_run.hpp"
#include "sieve/eratosthenes/planes.hpp"

namespace sievekit {
namespace detail {
namespace {

[[noreturn]] void refuse_u32() {
  reject("the u32 format ends at 4294967295, and this list goes beyond; choose u64");
}

}  // namespace

wide::Listing within_reach(wide::Listing listing, Format format) {
  if (!listing.count || listing.start > listing.stop) return listing;
  // It stays below 2^64 if that is plainly far enough, or all that the format holds.
  const bool holds_words = is_binary(format) && format != Format::primes;
  const bool has_enough =
      listing.start >> 63 == 0 ||
      likely_matches({listing.start, kMax64}, &listing.pattern) / 4 > saturating_add(*listing.count, 256);
  const bool stays_narrow = listing.start <= kMax64 && (holds_words || has_enough);
  listing.stop =
      std::min(listing.stop, stays_narrow ? kMax64 : WideRange::starting(listing.start, Frame::kMaxWidth).last);
  if (!listing.pattern.has_forms()) return listing;
  const u128 last = Progression::of(listing.pattern)[0].last_first(holds_words ? kMax64 : kMax128);
  if (listing.start <= last) listing.stop = std::min(listing.stop, last);
  return listing;
}

u128 likely_end(WideRange range, const Pattern& pattern, u64 count) {
  if (range.empty()) return range.last;
  u64 width = 1024;
  if (is_every_prime(pattern)) {
    const u64 margin = saturating_cast(4 * std::sqrt(real(count))) + 64;  // four standard deviations
    width = expected_width(range.first, saturating_add(count, margin), true);
  } else {
    const u64 wanted = saturating_add(count, 32);  // likely_matches has about this margin of its own
    while (width < range.size() && likely_matches(WideRange::starting(range.first, width), &pattern) < wanted)
      width = saturating_add(width, width / 8);
  }
  return std::min(range.last, wide_saturating_add(range.first, width));
}

WideRange likely_range(const wide::Listing& listing) {
  const WideRange range = range_of(listing);
  if (!listing.count) return range;
  return range.up_to(
      wide_saturating_add(likely_end(range, listing.pattern, *listing.count), listing.pattern.span()));
}

void refuse_too_few(u64 found, const wide::Listing& listing) {
  const std::string stop = listing.stop == kMax64 ? "2^64-1" : to_string(listing.stop);
  fail(ErrorKind::not_found, "there {} only {} from {} to {}, not {}", found == 1 ? "is" : "are", found,
       listing.start, stop, listing.count.value_or(0));
}

wide::Listing with_exact_stop(const wide::Listing& listing, const Options& options) {
  if (!listing.count) return listing;
  if (*listing.count == 0) return {1, 0};
  const u128 before = listing.start == 0 ? 0 : listing.start - 1;
  const u128 stop = listing.stop <= kMax64 ? nth_prime_after(*listing.count, static_cast<u64>(before), options)
                                           : wide::plan_nth_prime_after(*listing.count, before, options).run();
  if (stop > listing.stop)
    refuse_too_few(wide::plan_count_matches({}, listing.start, listing.stop, options).run(), listing);
  return {listing.start, stop};
}

bool is_known_to_fit_u32(const wide::Listing& listing) {
  constexpr u64 kFirstPrimeTooLarge = u64{kMax32} + 16;
  if (largest_member(listing.pattern, listing.stop) < kFirstPrimeTooLarge) return true;
  if (listing.pattern.has_forms())
    reject("the u32 format ends at 4294967295, and a form may go beyond; choose u64");
  if (!listing.count || *listing.count > max_primes({listing.start, kMax32})) refuse_u32();
  const u64 generous_count = saturating_mul(*listing.count, 4);
  return is_every_prime(listing.pattern) &&
         likely_end({listing.start, kMax64}, listing.pattern, generous_count) < kMax32;
}

void count_that_it_fits_u32(const wide::Listing& listing, const Options& options) {
  if (wide::plan_count_matches(listing.pattern, listing.start, kMax32, options).run() < listing.count)
    refuse_u32();
}

}  // namespace detail

using namespace detail;

wide::Listing wide::shard(const Listing& listing, Whole index, Whole count) {
  if (index == 0 || index > count) {
    reject("there is no shard {} of {}; they are numbered from 1", index, count);
  }
  if (listing.count) reject("the first so many cannot be sharded; give a stop instead");
  const auto outer = listing.shard.value_or(BasicShard<u128>{listing.start, listing.stop, 1, 1});
  Listing part{.start = 1, .stop = 0, .pattern = listing.pattern};
  part.shard = {outer.whole_start, outer.whole_stop, (outer.index - 1) * count + index, outer.count * count};
  if (listing.start > listing.stop) return part;
  // In integers, so that every machine of a cluster finds the same edges.
  if (listing.stop - listing.start > kMax64)
    reject("a range can hold at most 2^64 numbers, and {} to {} has more", listing.start, listing.stop);
  const u128 size = listing.stop - listing.start + 1;
  const u128 begin = size * (index - 1) / count;
  const u128 end = size * index / count;
  if (begin == end) return part;
  part.start = listing.start + begin;
  part.stop = std::min(wide_saturating_add(listing.start + (end - 1), listing.pattern.span()), listing.stop);
  return part;
}

Listing shard(const Listing& listing, Whole index, Whole count) {
  return listing_in<u64>(wide::shard(listing_in<u128>(listing), index, count));
}

}  // namespace sievekit
