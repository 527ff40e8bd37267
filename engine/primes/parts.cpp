#include "primes/parts.hpp"

#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "primes/sieve_run.hpp"
#include "sieve/eratosthenes/planes.hpp"
#include "sieve/patterns/density.hpp"

namespace sievekit {
namespace detail::inline primes_layer {
namespace {

// Part `index` of `count`. It is found in integers, so that every machine of a cluster has the same edges.
WideRange equal_part(WideRange whole, u64 index, u64 count) {
  if (index == 0 || index > count) reject("there is no shard {} of {}; they are numbered from 1", index, count);
  if (whole.empty()) return WideRange::none();
  if (whole.last - whole.first > kMax64)
    reject("a range can hold at most 2^64 numbers, and {} to {} has more", whole.first, whole.last);
  const u128 size = whole.last - whole.first + 1;
  const u128 begin = size * (index - 1) / count;
  const u128 end = size * index / count;
  return begin == end ? WideRange::none() : WideRange{whole.first + begin, whole.first + (end - 1)};
}

}  // namespace

WideRange firsts_in(WideRange range, const Pattern& pattern) {
  const bool is_too_short = range.empty() || range.last - range.first < pattern.span();
  return is_too_short ? WideRange::none() : range.up_to(range.last - pattern.span());
}

wide::Listing part_that_begins_in(WideRange firsts, const wide::Listing& whole) {
  if (firsts.empty()) return {.start = 1, .stop = 0, .pattern = whole.pattern};
  const u128 last_member = wide_saturating_add(firsts.last, whole.pattern.span());
  return {.start = firsts.first, .stop = std::min(last_member, whole.stop), .pattern = whole.pattern};
}

wide::GapListing part_that_begins_in(WideRange firsts, const wide::GapListing& whole) {
  wide::GapListing part = whole;
  part.start = firsts.first;
  part.stop = firsts.last;
  if (firsts.empty() || part.stop >= whole.stop) return part;
  do {
    ++part.stop;
  } while (part.stop < whole.stop && !wide::is_prime(part.stop));
  return part;
}

Range chunk_widths(WideRange numbers) {
  // So that a kill loses less than a minute. Above this root, primes are tested, which takes longer but needs
  // no preparing.
  constexpr u64 kMaxSievedRoot = u64{1} << 35;
  constexpr u64 kWidthOfTestedChunk = u64{1} << 26;
  const u64 root = wide_isqrt(numbers.last);
  if (root > kMaxSievedRoot) return {kWidthOfTestedChunk, kMax64};
  return {std::clamp(4 * root, u64{1} << 28, u64{1} << 34), kMax64};
}

bool plainly_holds(WideRange range, const Pattern& pattern, u64 count) {
  // The estimate is a little high, and few matches vary more than many.
  return !range.empty() && likely_matches(range, &pattern) / 4 > saturating_add(count, 256);
}

wide::Listing within_reach(wide::Listing listing, bool holds_words) {
  if (!listing.count || listing.start > listing.stop) return listing;
  // It stays below 2^64 if that is plainly far enough, or all that the format holds.
  const bool has_enough =
      listing.start >> 63 == 0 || plainly_holds({listing.start, kMax64}, listing.pattern, *listing.count);
  const bool stays_narrow = listing.start <= kMax64 && (holds_words || has_enough);
  listing.stop =
      std::min(listing.stop, stays_narrow ? kMax64 : WideRange::starting(listing.start, Frame::kMaxWidth).last);
  if (!listing.pattern.has_forms()) return listing;
  const u128 last = Progression::of(listing.pattern)[0].last_first(holds_words ? kMax64 : kMax128);
  if (listing.start <= last) listing.stop = std::min(listing.stop, last);
  return listing;
}

u128 last_possible_first(const Pattern& pattern) {
  return pattern.has_forms() ? Progression::of(pattern)[0].last_first(kMax128) : kMax128;
}

u128 likely_end(WideRange range, const Pattern& pattern, u64 count) {
  if (range.empty()) return range.last;
  const u64 margin = saturating_cast(4 * std::sqrt(real(count)));  // four standard deviations
  if (!is_every_prime(pattern)) return Density(pattern).end_of(range, real(count) + real(margin));
  const u64 width = expected_width(range.first, saturating_add(count, margin + 64), true);
  return std::min(range.last, wide_saturating_add(range.first, width));
}

WideRange likely_range(const wide::Listing& listing) {
  if (!listing.count) return range_of(listing);
  const u128 last_first = likely_end(range_of(listing), listing.pattern, *listing.count);
  return range_of(part_that_begins_in({listing.start, last_first}, listing));
}

void search_in_steps(Frame frame, Range range, const Pattern& pattern, FunctionRef<u64()> missing,
                     FunctionRef<void(Range step)> sieve) {
  // The last of fewer matches may come far sooner than expected, and the steps then aim short.
  constexpr u64 kManyMatches = 100;
  constexpr double kShortAim = 0.25;
  constexpr u64 kMinTerms = 1024;
  const WideRange numbers = frame.numbers(range);
  const wide::Listing whole{numbers.first, numbers.last, pattern};
  for (WideRange rest = numbers; !rest.empty() && missing() != 0;) {
    const bool aims_short = !is_every_prime(pattern) && missing() < kManyMatches;
    const u128 aim = aims_short ? Density(pattern).end_of(rest, kShortAim * real(missing()))
                                : likely_end(rest, pattern, missing());
    const u128 least_width = std::max((rest.first - numbers.first) / 2, u128{kMinTerms} * pattern.modulus());
    const WideRange firsts = rest.up_to(std::max(aim, wide_saturating_add(rest.first, least_width)));
    const WideRange step = range_of(part_that_begins_in(firsts, whole));
    sieve(frame.offsets(step));
    if (step.last == rest.last) return;
    rest = rest.above(firsts.last);
  }
}

u128 search_further(Job& job, WideRange rest, const Pattern& pattern, FunctionRef<u64()> missing,
                    FunctionRef<void(Range step)> sieve) {
  u128 reached = rest.first + pattern.span() - 1;
  const bool can_match = !Shapes(&pattern, {}).all().empty() && pattern.span() < Frame::kMaxWidth / 2;
  rest = rest.up_to(last_possible_first(pattern));
  while (can_match && !firsts_in(rest, pattern).empty() && missing() != 0) {
    const WideRange range = rest & WideRange::starting(rest.first, Frame::kMaxWidth);
    const Range offsets = job.place(range);
    search_in_steps(job.frame(), offsets, pattern, missing, sieve);
    reached = range.last;
    rest = rest.above(firsts_in(range, pattern).last);
  }
  return reached;
}

WideRange beyond(const wide::Listing& reached, u128 stop) {
  const WideRange firsts = firsts_in(range_of(reached), reached.pattern);
  return firsts.empty() || reached.stop >= stop ? WideRange::none() : WideRange{firsts.last + 1, stop};
}

void refuse_too_few(u64 found, const wide::Listing& listing) {
  const std::string stop = listing.stop == kMax64 ? "2^64-1" : to_string(listing.stop);
  fail(ErrorKind::not_found, "there {} only {} from {} to {}, not {}", found == 1 ? "is" : "are", found,
       listing.start, stop, listing.count.value_or(0));
}

}  // namespace detail::inline primes_layer

using namespace detail;

wide::Listing wide::shard(const Listing& listing, Whole index, Whole count) {
  if (listing.count) reject("the first so many cannot be sharded; give a stop instead");
  Listing part = part_that_begins_in(equal_part(range_of(listing), index, count), listing);
  const auto outer = listing.shard.value_or(BasicShard<u128>{listing.start, listing.stop, 1, 1});
  part.shard = {outer.whole_start, outer.whole_stop, (outer.index - 1) * count + index, outer.count * count};
  return part;
}

Listing shard(const Listing& listing, Whole index, Whole count) {
  return listing_in<u64>(wide::shard(listing_in<u128>(listing), index, count));
}

wide::GapListing wide::shard_gaps(const GapListing& listing, Whole index, Whole count) {
  if (listing.kind == GapKind::records || listing.kind == GapKind::first_of_each_size)
    reject("a shard cannot tell which of its gaps are records or first; ask for a least size or a histogram");
  return part_that_begins_in(equal_part({listing.start, listing.stop}, index, count), listing);
}

GapListing shard_gaps(const GapListing& listing, Whole index, Whole count) {
  return listing_in<u64>(wide::shard_gaps(listing_in<u128>(listing), index, count));
}

}  // namespace sievekit
