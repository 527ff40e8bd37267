// The algorithm of Lagarias, Miller and Odlyzko (1985) in its plainest form. It is the oracle for the tuned
// formula in formula.hpp. It takes about x^(2/3) log x steps and x^(2/3) words of memory.
//
// Let phi(v, b) count the numbers up to v that none of the first b primes divides, y be at least the cube root
// of x, and a = pi(y). What those a primes leave up to x is 1, the primes above y, and the products of two
// such:
//
//   pi(x) = phi(x, a) + a - 1 - P2,   P2 = the sum of pi(x / p) - pi(p - 1) over y < p <= sqrt(x).
//
// Apply phi(v, b) = phi(v, b - 1) - phi(v / p_b, b - 1) until b is 0 or x has been divided by more than y:
//
//   ordinary leaves   mu(n) floor(x / n), for n <= y;
//   special leaves    -mu(m) phi(x / (m p_b), b - 1), for m <= y < m p_b where m has no prime factor up to p_b.
//
// The special leaves lie below x / y, and are read off a sieve just before p_b is crossed off in it.
#pragma once

#include <vector>

#include "base/math.hpp"

namespace sievekit::detail::inline primes_layer {

// With `weighted`, each number n counts n times, which gives the sum of the primes.
inline u128 lagarias_miller_odlyzko(u64 x, bool weighted) {
  if (x < 2) return 0;
  const auto weight = [weighted](u64 n) -> u128 { return weighted ? n : 1; };
  const u64 y = icbrt(x);
  const u64 limit = x / y;

  // A Fenwick tree over the weights of the numbers that are not yet crossed off.
  std::vector<u128> tree(limit + 1);
  std::vector<bool> crossed(limit + 1);
  const auto add = [&](u64 n, u128 amount) {
    for (; n <= limit; n += n & (0 - n)) tree[n] += amount;
  };
  const auto phi = [&](u64 v) {
    u128 sum = 0;
    for (; v != 0; v &= v - 1) sum += tree[v];
    return sum;
  };
  for (u64 n = 1; n <= limit; ++n) add(n, weight(n));

  std::vector<int> mu(y + 1);
  mu[1] = 1;
  u128 total = 0;
  for (u64 n = 1; n <= y; ++n) {
    for (u64 multiple = 2 * n; multiple <= y; multiple += n) mu[multiple] -= mu[n];
    total += mu[n] * weight(n) * (weighted ? u128{x / n} * (x / n + 1) / 2 : x / n);
  }

  for (u64 p = 2; p <= y; ++p) {
    if (crossed[p]) continue;
    for (u64 m = y / p + 1; m <= y; ++m) {
      if (!crossed[m] && m % p != 0) total -= mu[m] * weight(m * p) * phi(x / (m * p));
    }
    for (u64 n = p; n <= limit; n += p) {
      if (!crossed[n]) add(n, 0 - weight(n));
      crossed[n] = true;
    }
    total += weight(p);
  }

  // What is left in the sieve below x / y is 1 and the primes above y.
  for (u64 p = y + 1; p * p <= x; ++p) {
    if (!crossed[p]) total -= weight(p) * (phi(x / p) - phi(p - 1));
  }
  return total - 1;
}

}  // namespace sievekit::detail::inline primes_layer
