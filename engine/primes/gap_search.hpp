// The gaps of a range, from the sieve or from the chunks of a long job.
#pragma once

#include "chunks/fold.hpp"
#include "primes/gap_summary.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::detail::inline primes_layer {

// Each worker summarises a segment, and the calling thread merges those in order.
class GapSearch {
 public:
  GapSearch(Job& job, const wide::GapListing& listing);

  // Goes on from an earlier search, whose last prime and saved summary these are.
  void resume(u64 last_prime, std::span<const u64> saved);

  // Visits the gaps of the listing, unless it is a histogram. `pause` is called after each segment.
  void run(OffsetGapVisitor visit, FunctionRef<void()> pause);

  [[nodiscard]] const GapSummary& summary() const { return summary_; }

 private:
  GapKind kind_;
  Range range_;
  GapSummary summary_;
  SieveRun sieve_;
};

ChunkedJob chunks_of_gaps(const wide::GapListing& listing);

// Merges the chunks of that job, and visits the gaps of the listing.
GapSummary merge_gaps(const wide::GapListing& listing, const Ledger& ledger, const Options& options,
                      OffsetGapVisitor visit);

}  // namespace sievekit::detail::inline primes_layer
