// The questions about primes that can be done in chunks, for a checkpoint or for the ranks of a cluster.
#pragma once

#include "primes/sums.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::detail::inline primes_layer {

// Each has one total.
Fold<ColumnSums> fold_of_count(const wide::Listing& listing);
Fold<ColumnSums> fold_of_sum(const wide::Listing& listing);

// These write their rows when they merge.
Fold<void> fold_of_counts_by_residue(const wide::Listing& listing, u64 modulus, const Output& output);
Fold<void> fold_of_gaps(const wide::GapListing& listing, const Output& output);

}  // namespace sievekit::detail::inline primes_layer
