// The pattern search: for matches so rare that a wheel can rule out nearly every number.
//
// The wheel is about the largest that leaves a plane one strip of rows. wheel_classes.hpp walks its classes,
// strip_tables.hpp sieves their strips by some hundreds of primes, and members.hpp tests what survives. Nothing
// depends on the height but that test, and nothing is kept from one strip to the next.
//
// Matches so come in no order. A round of the stage therefore searches a whole stretch of the range with all
// the workers, sorts its matches, and reads them as segments.
#pragma once

#include "sieve/eratosthenes/planes.hpp"
#include "sieve/sieve.hpp"

namespace sievekit::detail::inline sieve_layer {

// The cheapest stage for a range of first members, or for most of it from its start. The shapes are admissible.
// The caller must leave out the matches with a member up to the stage's sieving limit, or one that divides the
// modulus.
SieveStage plan_search(const Query& query, std::span<const Progression> shapes, Range range,
                       const Resources& machine);

// The stage with this wheel and sieving limit, in so many stretches of so many segments. It is not priced.
SieveStage search_stage(std::span<const Progression> shapes, Range range, SearchLayout layout, u64 stretches,
                        u64 segments_each, unsigned workers);

// No plan of the search has a higher sieving limit, or takes fewer nanoseconds.
inline constexpr u64 kMaxSearchLimit = 16384;
inline constexpr double kMinSearchNanoseconds = 50'000;

std::unique_ptr<Sieve> open_search(Job& job, const Query& query, const SieveStage& stage);

}  // namespace sievekit::detail::inline sieve_layer
