// Picking a pattern's matches out of all the primes.
#pragma once

#include "base/frame.hpp"
#include "sieve/segment.hpp"
#include "sievekit/patterns.hpp"

namespace sievekit::detail::inline primes_layer {

// Visits the members of the matches that begin in the segment, in ascending runs of whole matches. Members
// beyond the segment get the primality test.
void filter_matches(const Kernels& kernels, Frame frame, const Segment& segment, const Pattern& pattern,
                    NumbersVisitor visit);

// Visits those matches of a run that have no other prime between their members.
void visit_consecutive(Frame frame, size_t members, std::span<const u64> run, NumbersVisitor visit);

// The number of the matches that filter_matches would visit.
u64 count_filtered(const Kernels& kernels, Frame frame, const Segment& segment, const Pattern& pattern);

}  // namespace sievekit::detail::inline primes_layer
