// Trial division without dividing: an odd p divides n exactly when n / p, taken modulo 2^64, is small enough to
// be the true quotient.
#pragma once

#include <array>

#include "kernels/primality/montgomery.hpp"

namespace sievekit::detail::inline arithmetic_layer {

struct Divisor {
  u64 prime;
  u64 inverse;
  u64 largest_quotient;

  [[nodiscard]] constexpr bool divides(u64 n) const { return n * inverse <= largest_quotient; }

  // One step of Montgomery's reduction leaves a single word.
  [[nodiscard]] constexpr bool divides(u128 n) const {
    const auto high = static_cast<u64>(n >> 64);
    const u64 cancelled = multiply(static_cast<u64>(n) * inverse, prime).high;
    return divides(high < cancelled ? cancelled - high : high - cancelled);
  }

  // For a multiple of the prime.
  [[nodiscard]] constexpr u64 quotient(u64 n) const { return n * inverse; }
  [[nodiscard]] constexpr u128 quotient(u128 n) const { return n / prime; }
};

// The odd primes up to 4073. Trying one takes a cycle, and up to about here that saves more in curves than it
// costs.
inline constexpr auto kDivisors = [] {
  std::array<Divisor, 560> divisors{};
  size_t count = 0;
  for (u64 n = 3; count < divisors.size(); n += 2) {
    bool prime = true;
    for (size_t i = 0; prime && i < count && divisors[i].prime * divisors[i].prime <= n; ++i)
      prime = !divisors[i].divides(n);
    if (prime) divisors[count++] = {n, inverse_mod_word(n), kMax64 / n};
  }
  return divisors;
}();

}  // namespace sievekit::detail::inline arithmetic_layer
