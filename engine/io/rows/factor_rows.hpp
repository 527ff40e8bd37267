#pragma once

#include "io/format.hpp"
#include "machine/buffer.hpp"

namespace sievekit::detail {

// Appends "360: 2 2 2 3 3 5" and a line break, as coreutils' factor does, or the same as csv or json.
template <class Word>
void append_factors(Bytes& bytes, Format format, Word n, std::span<const Word> primes);

// The same with exponents: "360: 2^3 3^2 5". In JSON the distinct primes and their exponents are two arrays.
void append_prime_powers(Bytes& bytes, Format format, u128 n, std::span<const u128> primes);

}  // namespace sievekit::detail
