#pragma once

#include "primes/sums.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::detail {

// The sums of arithmetic functions over a range, in chunks.
Fold<ColumnSums> fold_of_table_sums(const std::vector<Function>& functions, Range range);

}  // namespace sievekit::detail
