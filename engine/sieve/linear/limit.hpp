#pragma once

#include "base/errors.hpp"
#include "kernels/types.hpp"

namespace sievekit::detail {

// Rejects a range that ends above a linear sieve's limit, and names the algorithm to use instead.
inline void check_linear_limit(const char* name, u64 limit, u64 last) {
  if (last > limit)
    reject("{} reaches {}, not {}; use the algorithm auto or eratosthenes-blocked", name, limit, last);
}

}  // namespace sievekit::detail
