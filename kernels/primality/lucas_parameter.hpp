// The choice of P for the extra strong Lucas test of an odd number n.
#pragma once

#include <array>
#include <utility>

#include "kernels/primality/ladders.hpp"

namespace sievekit::detail::loops {

template <class Word>
SIEVEKIT_LOOP constexpr int jacobi(u64 small, Word n) {
  int sign = 1;
  for (Word a = small; a != 0; a %= n) {
    const int twos = trailing_zeros(a);
    a >>= twos;
    if (twos % 2 == 1 && (n % 8 == 3 || n % 8 == 5)) sign = -sign;
    if (a % 4 == 3 && n % 4 == 3) sign = -sign;
    std::swap(a, n);
  }
  return n == 1 ? sign : 0;
}

// Below P = 9, the Jacobi symbol of P^2 - 4 depends only on n modulo 8 * 3 * 5 * 7. That settles fifteen primes
// in sixteen without a division.
inline constexpr u32 kFirstUntabled = 9;
inline constexpr u32 kSymbolPeriod = 840;

// For each odd residue, the result of the search if it ends below kFirstUntabled, and otherwise that.
inline constexpr auto kTabledParameters = [] {
  std::array<u8, kSymbolPeriod> parameters{};
  for (u64 residue = 1; residue < kSymbolPeriod; residue += 2) {
    u64 p = 3;
    while (p < kFirstUntabled && jacobi(p * p - 4, residue) == 1) ++p;
    const bool has_factor = p < kFirstUntabled && jacobi(p * p - 4, residue) == 0;
    parameters[residue] = has_factor ? 0 : static_cast<u8>(p);
  }
  return parameters;
}();

// The least P >= 3 for which P^2 - 4 has Jacobi symbol -1, or 0 if the search finds a factor. It soon does for
// a square that has passed base 2, since the only Wieferich primes below 2^64 are 1093 and 3511.
template <class Word>
SIEVEKIT_LOOP u32 lucas_parameter(Word n) {
  const u32 tabled = kTabledParameters[static_cast<size_t>(n % kSymbolPeriod)];
  if (tabled < kFirstUntabled) return tabled;
  for (u32 p = kFirstUntabled;; ++p) {
    const int symbol = jacobi(u64{p} * p - 4, n);
    if (symbol != 1) return symbol == 0 ? 0 : p;
  }
}

}  // namespace sievekit::detail::loops
