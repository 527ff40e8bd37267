// The matches of a pattern in order: visited in blocks, or as an array.
#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "base/growing_result.hpp"
#include "primes/parts.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit {

using namespace detail;

namespace {

// Visits runs of whole matches, as offsets in the job's frame. With a count, they end when that is reached, and
// if the listing has too few the search goes on up to `stop`.
void visit_listing(Job& job, wide::Listing listing, u128 stop, NumbersVisitor visit) {
  const Pattern& pattern = listing.pattern;
  const Range range = job.place(range_of(listing));
  if (!listing.count) return visit_in_order(job, range, &pattern, visit);
  u64 missing = *listing.count;
  const auto take_missing = [&](std::span<const u64> run, u64 /*last_first*/) {
    const u64 rows = std::min<u64>(run.size() / pattern.members(), missing);
    missing -= rows;
    if (rows != 0) visit(run.first(rows * pattern.members()));
    return missing != 0;
  };
  const auto still_missing = [&] { return missing; };
  const auto sieve = [&](Range step) { visit_segments(job, step, &pattern, take_missing); };
  search_in_steps(job.frame(), range, pattern, still_missing, sieve);
  if (const WideRange rest = beyond(listing, stop); !rest.empty())
    listing.stop = search_further(job, rest, pattern, still_missing, sieve);
  if (missing != 0) refuse_too_few(*listing.count - missing, listing);
}

std::vector<u128> wide_members(const wide::Listing& listing, const Options& options) {
  const std::span<const LinearForm> forms = listing.pattern.forms();
  const u64 rows = listing.count.value_or(likely_matches(range_of(listing), &listing.pattern));
  require_memory(saturating_mul(rows, sizeof(u128) * listing.pattern.members()), "the matches");
  std::vector<u128> members;
  const auto keep = [&](u128 origin, std::span<const u64> offsets) {
    for (const u64 offset : offsets) {
      if (forms.empty()) members.push_back(origin + offset);
      for (const LinearForm& form : forms) members.push_back(value_of(form, origin + offset));
    }
  };
  wide::for_each_match_block(listing, keep, options);
  return members;
}

}  // namespace

void for_each_match_block(const Pattern& pattern, Whole start, Limit stop, const BlockVisitor& visit,
                          const Options& options) {
  if (start <= stop) largest_member(pattern, stop, kMax64);
  Job job(options);
  visit_in_order(job, {start, stop}, &pattern, in_host_mode(visit));
}

void for_each_match_block(const Listing& listing, const BlockVisitor& visit, const Options& options) {
  const wide::Listing reached = within_reach(listing_in<u128>(listing), true);
  if (reached.start <= reached.stop) largest_member(listing.pattern, reached.stop, kMax64);
  Job job(options);
  visit_listing(job, reached, reached.stop, in_host_mode(visit));
}

void wide::for_each_match_block(const Listing& listing, const OffsetVisitor& visit, const Options& options) {
  const Pattern& pattern = listing.pattern;
  Job job(options);
  std::vector<u64> firsts;
  visit_listing(job, within_reach(listing, false), listing.stop, [&](std::span<const u64> run) {
    if (!pattern.has_forms()) return in_host_mode(visit)(job.frame().origin, run);
    firsts.clear();
    for (size_t i = 0; i < run.size(); i += pattern.members()) firsts.push_back(run[i]);
    in_host_mode(visit)(job.frame().origin, firsts);
  });
}

void wide::for_each_match_block(const Pattern& pattern, WideWhole start, WideLimit stop,
                                const OffsetVisitor& visit, const Options& options) {
  wide::for_each_match_block({start, stop, pattern}, visit, options);
}

void wide::for_each_prime_block(WideWhole start, WideLimit stop, const OffsetVisitor& visit,
                                const Options& options) {
  wide::for_each_match_block({start, stop}, visit, options);
}

std::vector<u64> matches(const Pattern& pattern, Whole start, Limit stop, const Options& options) {
  const auto share_of = [&](std::span<const u64> members) {
    return share_of_matches({start, stop}, members[members.size() - pattern.members()], pattern.members());
  };
  GrowingResult members("the matches", sizeof(u64), share_of);
  const auto append = [&](std::span<const u64> block) { members.append(block); };
  for_each_match_block(pattern, start, stop, append, options);
  return members.take();
}

std::vector<u128> wide::matches(const Pattern& pattern, WideWhole start, WideLimit stop,
                                const Options& options) {
  return wide_members({start, stop, pattern}, options);
}

std::vector<u128> wide::primes(WideWhole start, WideLimit stop, const Options& options) {
  return wide_members({start, stop}, options);
}

std::vector<u128> wide::first_primes(Whole n, WideWhole start, const Options& options) {
  return wide_members({.start = start, .count = n}, options);
}

}  // namespace sievekit
