// Cutting a listing into parts: shards, chunks, and the steps of a search for its first so many matches.
#pragma once

#include "base/frame.hpp"
#include "base/function_ref.hpp"
#include "parallel/job.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::detail::inline primes_layer {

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

template <class Number, class Given>
BasicGapListing<Number> listing_in(const BasicGapListing<Given>& given) {
  return {static_cast<Number>(given.start), static_cast<Number>(given.stop), given.kind, given.least,
          given.with_merit};
}

// Where the matches that lie in a range begin.
WideRange firsts_in(WideRange range, const Pattern& pattern);

// The matches of a listing whose first members lie in `firsts`. A part so reaches beyond those by the pattern's
// span, and parts whose first members join leave no match out.
wide::Listing part_that_begins_in(WideRange firsts, const wide::Listing& whole);

// The same for gaps. A part's last gap ends at the first prime beyond it.
wide::GapListing part_that_begins_in(WideRange firsts, const wide::GapListing& whole);

// The widths that suit a chunk of a long job. A narrower one would spend much of its time on its sieving
// primes.
Range chunk_widths(WideRange numbers);

// Whether the range has far more than `count` matches, by an estimate.
bool plainly_holds(WideRange range, const Pattern& pattern, u64 count);

// A listing of the first so many may have no end of its own. This gives it one that a job can reach. With
// `holds_words`, its members must fit 64 bits.
wide::Listing within_reach(wide::Listing listing, bool holds_words);

// Beyond this, a form would pass 2^128 - 1.
u128 last_possible_first(const Pattern& pattern);

// Where the first `count` matches of a range will probably have been found.
u128 likely_end(WideRange range, const Pattern& pattern, u64 count);

// The part of the range that will probably be sieved. With a count, that ends at likely_end.
WideRange likely_range(const wide::Listing& listing);

// Has `sieve` go through the range in parts, for as long as any matches are `missing`. This is the rule of
// growth: a part goes as far as should be enough or, for the last few matches of a pattern, a quarter of that;
// and it adds at least half to what has been searched.
void search_in_steps(Frame frame, Range range, const Pattern& pattern, FunctionRef<u64()> missing,
                     FunctionRef<void(Range step)> sieve);

// What is left of a search up to `stop`, once the part that was within reach has been searched.
WideRange beyond(const wide::Listing& reached, u128 stop);

// Goes on through that rest, which is not empty, in one frame of the job after another. Returns how far it
// came.
u128 search_further(Job& job, WideRange rest, const Pattern& pattern, FunctionRef<u64()> missing,
                    FunctionRef<void(Range step)> sieve);

// Throws ErrorKind::not_found for a listing whose range has only so many.
[[noreturn]] void refuse_too_few(u64 found, const wide::Listing& listing);

}  // namespace sievekit::detail::inline primes_layer
