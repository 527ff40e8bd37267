// The public calls that visit gaps.
#include "base/errors.hpp"
#include "chunks/checkpoint.hpp"
#include "primes/gap_search.hpp"
#include "primes/parts.hpp"

namespace sievekit {

using namespace detail;

namespace {

// Returns how often each size occurs, if the listing is a histogram.
std::map<u64, u64> find_gaps(const wide::GapListing& listing, const wide::GapVisitor& visit,
                             const Options& options) {
  const Frame frame = Frame::of({listing.start, listing.stop});
  const auto pass_on = [&](const Gap& gap) {
    in_host_mode(visit)(wide::Gap{frame.number(gap.prime), gap.size});
  };
  std::map<u64, u64> histogram;
  const auto keep = [&](u64 size, u64 count) { histogram[size] = count; };
  if (options.checkpoint.empty()) {
    Job job(options);
    GapSearch search(job, listing);
    search.run(pass_on, [] {});
    search.summary().for_each_size(keep);
  } else {
    const auto merge = [&](const Ledger& ledger, const Options& own) {
      merge_gaps(listing, ledger, own, pass_on).for_each_size(keep);
    };
    plan_with_checkpoint(Fold<void>{chunks_of_gaps(listing), merge}, options).run();
  }
  return histogram;
}

}  // namespace

void wide::for_each_gap(const GapListing& listing, const GapVisitor& visit, const Options& options) {
  if (listing.kind == GapKind::histogram) reject("a histogram has no gaps to visit; call gap_histogram");
  find_gaps(listing, visit, options);
}

void wide::for_each_gap(WideWhole start, WideLimit stop, Whole least, const GapVisitor& visit,
                        const Options& options) {
  find_gaps({start, stop, GapKind::at_least, least}, visit, options);
}

void wide::for_each_record_gap(WideWhole start, WideLimit stop, const GapVisitor& visit,
                               const Options& options) {
  find_gaps({start, stop, GapKind::records}, visit, options);
}

void wide::for_each_first_gap(WideWhole start, WideLimit stop, const GapVisitor& visit,
                              const Options& options) {
  find_gaps({start, stop, GapKind::first_of_each_size}, visit, options);
}

std::map<u64, u64> wide::gap_histogram(WideWhole start, WideLimit stop, const Options& options) {
  return find_gaps({start, stop, GapKind::histogram}, {}, options);
}

void for_each_gap(const GapListing& listing, const GapVisitor& visit, const Options& options) {
  const auto narrow = [&](const wide::Gap& gap) { visit({static_cast<u64>(gap.prime), gap.size}); };
  wide::for_each_gap(listing_in<u128>(listing), narrow, options);
}

void for_each_gap(Whole start, Limit stop, Whole least, const GapVisitor& visit, const Options& options) {
  for_each_gap({start, stop, GapKind::at_least, least}, visit, options);
}

void for_each_record_gap(Whole start, Limit stop, const GapVisitor& visit, const Options& options) {
  for_each_gap({start, stop, GapKind::records}, visit, options);
}

void for_each_first_gap(Whole start, Limit stop, const GapVisitor& visit, const Options& options) {
  for_each_gap({start, stop, GapKind::first_of_each_size}, visit, options);
}

std::map<u64, u64> gap_histogram(Whole start, Limit stop, const Options& options) {
  return wide::gap_histogram(start, stop, options);
}

}  // namespace sievekit
