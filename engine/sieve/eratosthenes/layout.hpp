// The sizes of a candidate's segments, tasks and windows, and the phases that follow from them.
#pragma once

#include "sieve/eratosthenes/cost.hpp"

namespace sievekit::detail::inline sieve_layer {

// Planes are padded to a multiple of so many rows.
inline constexpr u64 kStepRows = u64{8} * kPlaneStep;

// For a range of first members, with no wheel yet. The shapes are the pattern's own or, if it is `filtered` or
// there is none, the one of all primes.
Candidate candidate_for(const Query& query, std::span<const Progression> shapes, bool filtered, Range range,
                        const Resources& machine);

// Takes the next prime into the wheel.
void grow_wheel(Candidate& candidate);

// Sets the sizes in the candidate's Blocking, for its wheel, tiers and workers. `max_rows` limits the window,
// if it is to have windows, or else the segments.
void lay_out(Candidate& candidate, const Resources& machine, bool has_windows, u64 max_rows);

// The stage that runs a candidate which has been laid out, for a range of first members.
SieveStage stage_of(const Candidate& candidate, const Tuning& tuning, Range range);

}  // namespace sievekit::detail::inline sieve_layer
