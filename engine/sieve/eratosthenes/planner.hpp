// The planner of eratosthenes-blocked and auto.
#pragma once

#include "sieve/sieve.hpp"

namespace sievekit::detail {

// With `may_test`, a stage may stop short of the square root and test its survivors.
SievePlan plan_blocked(const Query& query, const Resources& machine, bool may_test);

}  // namespace sievekit::detail
