// Trial division without dividing: an odd p divides n exactly when n / p, taken modulo 2^64, is small enough to
// be the true quotient.
#pragma once

#include <array>

#include "kernels/primality/montgomery.hpp"

namespace sievekit::detail {

struct Divisor {
  u64 prime;
  u64 inverse;
  u64 largest_quotient;

  [[nodiscard]] constexpr bool divides(u64 n) const { return n * inverse <= largest_quotient; }
};

// The odd primes up to 1009.
inline constexpr auto kDivisors = [] {
  std::array<Divisor, 168> divisors{};
  size_t count = 0;
  for (u64 n = 3; count < divisors.size(); n += 2) {
    bool prime = true;
    for (size_t i = 0; i < count; ++i) prime = prime && !divisors[i].divides(n);
    if (prime) divisors[count++] = {n, inverse_mod_word(n), kMax64 / n};
  }
  return divisors;
}();

}  // namespace sievekit::detail
