// The sizes of a candidate's segments, tasks and windows, and the phases that follow from them.
#pragma once

#include "sieve/eratosthenes/cost.hpp"

namespace sievekit::detail {

// Planes are padded to a multiple of so many rows.
inline constexpr u64 kStepRows = u64{8} * kPlaneStep;

// Sets the sizes in the candidate's Blocking, for its wheel, tiers and workers. `max_rows` limits the window,
// if it is to have windows, or else the segments.
void lay_out(Candidate& candidate, const Resources& machine, bool has_windows, u64 max_rows);

// The stage that runs a candidate which has been laid out, for a range of first members.
SieveStage stage_of(const Candidate& candidate, const Tuning& tuning, Range range);

}  // namespace sievekit::detail
