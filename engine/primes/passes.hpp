// Many totals from one pass of the sieve, within a job. Each does what its public namesake does.
#pragma once

#include "parallel/job.hpp"
#include "sievekit/running.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::detail::inline primes_layer {

void visit_counts_by_residue(Job& job, const wide::Listing& listing, u64 modulus, const CountVisitor& visit);
void visit_running_totals(Job& job, const RunningTotals& totals, const TotalVisitor& visit);

}  // namespace sievekit::detail::inline primes_layer
