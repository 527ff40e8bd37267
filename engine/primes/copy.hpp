// From files of primes to an Output, through the same encoders as the sieve's primes.
#pragma once

#include "formats/input/reader.hpp"

namespace sievekit::detail {

struct CopyPart {
  const PrimeReader* reader;
  u64 count;    // of its primes in the range
  u64 largest;  // none of them is above this
};

// The parts are in order.
void copy_primes(std::span<const CopyPart> parts, Range range, const Output& output, const Options& options);

// By sieving, which stops at the first that it finds.
std::optional<u64> first_prime_in(Range range);

}  // namespace sievekit::detail
