// From files of primes to an Output, through the same encoders as the sieve's primes.
#pragma once

#include "prime_files/stored.hpp"

namespace sievekit::detail {

// Writes the rows that lie in `range`. With `sieved_to`, the one file must be just what we would have written,
// and the sieve goes on from its end to there.
void copy_rows(Readers readers, WideRange range, const Output& output, const Options& options,
               std::optional<u128> sieved_to = std::nullopt);

}  // namespace sievekit::detail
