// The blocked sieve, which runs what planner.cpp has laid out.
#pragma once

#include "sieve/sieve.hpp"

namespace sievekit::detail::inline sieve_layer {

std::unique_ptr<Sieve> open_blocked(Job& job, const Query& query, const SieveStage& stage);

}  // namespace sievekit::detail::inline sieve_layer
