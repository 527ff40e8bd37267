// The blocked sieve, which runs what planner.cpp has laid out.
#pragma once

#include "sieve/eratosthenes/blocking.hpp"
#include "sieve/sieve.hpp"

namespace sievekit::detail {

inline const Blocking& blocking_of(const SieveStage& stage) {
  return std::any_cast<const Blocking&>(stage.details);
}

std::unique_ptr<Sieve> open_blocked(Job& job, const Query& query, const SieveStage& stage);

}  // namespace sievekit::detail
