// The Baillie-PSW test: a strong probable-prime test to base 2, then an extra strong Lucas test. No composite
// below 2^64 passes both (all base-2 pseudoprimes of that size are known), so the answer is exact.
// Each test is a chain of dependent multiplications; running several candidates in step hides the latency.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/loops/common.hpp"
#include "kernels/montgomery.hpp"

namespace sievekit::detail::loops {

// With n - 1 = d * 2^s: is 2^d = 1, or 2^(d * 2^r) = -1 for some r < s?
template <size_t kLanes>
SIEVEKIT_LOOP std::array<bool, kLanes> strong_base2(const u64* n) {
  std::array<Montgomery, kLanes> m;
  std::array<u64, kLanes> d;
  std::array<u64, kLanes> x;
  u64 any = 0;
  for (size_t i = 0; i < kLanes; ++i) {
    m[i] = Montgomery::of(n[i]);
    d[i] = (n[i] - 1) >> __builtin_ctzll(n[i] - 1);
    x[i] = m[i].one;
    any |= d[i];
  }
  for (int bit = 63 - __builtin_clzll(any); bit >= 0; --bit) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kLanes; ++i) {
      const u64 square = m[i].mul(x[i], x[i]);
      x[i] = m[i].add(square, square & (0 - (d[i] >> bit & 1U)));
    }
  }
  std::array<bool, kLanes> passed;
  for (size_t i = 0; i < kLanes; ++i) {
    const u64 minus_one = n[i] - m[i].one;
    passed[i] = x[i] == m[i].one || x[i] == minus_one;
    for (int r = __builtin_ctzll(n[i] - 1); r > 1; --r) {
      x[i] = m[i].mul(x[i], x[i]);
      passed[i] |= x[i] == minus_one;
    }
  }
  return passed;
}

SIEVEKIT_LOOP int jacobi(u64 a, u64 n) {
  int sign = 1;
  while (a != 0) {
    const int twos = __builtin_ctzll(a);
    a >>= twos;
    if (twos % 2 == 1 && (n % 8 == 3 || n % 8 == 5)) sign = -sign;
    if (a % 4 == 3 && n % 4 == 3) sign = -sign;
    std::swap(a, n);
    a %= n;
  }
  return n == 1 ? sign : 0;
}

// The least P >= 3 for which P^2 - 4 has Jacobi symbol -1, in Montgomery form; 0 if the search finds a factor.
SIEVEKIT_LOOP u64 lucas_parameter(const Montgomery& m) {
  u64 held = m.add(m.one, m.one);
  for (u64 p = 3;; ++p) {
    held = m.add(held, m.one);
    const int symbol = jacobi(p * p - 4, m.n);
    if (symbol != 1) return symbol == 0 ? 0 : held;
  }
}

// With n + 1 = d * 2^s and Q = 1: is U(d) = 0 and V(d) = +-2, or V(d * 2^r) = 0 for some r < s - 1?
template <size_t kLanes>
SIEVEKIT_LOOP std::array<bool, kLanes> extra_strong_lucas(const u64* n) {
  std::array<Montgomery, kLanes> m;
  std::array<u64, kLanes> d;
  std::array<u64, kLanes> p;
  std::array<u64, kLanes> two;
  // After a prefix k of d's bits, `even` is whichever of V(k), V(k + 1) has the even index.
  std::array<u64, kLanes> even;
  std::array<u64, kLanes> odd;
  u64 any = 0;
  for (size_t i = 0; i < kLanes; ++i) {
    m[i] = Montgomery::of(n[i]);
    d[i] = (n[i] / 2 + 1) >> __builtin_ctzll(n[i] / 2 + 1);
    odd[i] = p[i] = lucas_parameter(m[i]);
    even[i] = two[i] = m[i].add(m[i].one, m[i].one);
    any |= d[i];
  }
  for (int bit = 63 - __builtin_clzll(any); bit >= 0; --bit) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kLanes; ++i) {
      const u64 bit_changed = 0 - ((d[i] ^ d[i] >> 1) >> bit & 1U);
      const u64 doubled = even[i] ^ ((even[i] ^ odd[i]) & bit_changed);
      odd[i] = m[i].sub(m[i].mul(even[i], odd[i]), p[i]);
      even[i] = m[i].sub(m[i].mul(doubled, doubled), two[i]);
    }
  }
  std::array<bool, kLanes> passed;
  for (size_t i = 0; i < kLanes; ++i) {
    u64 v = odd[i];  // given V(d) = +-2, U(d) = 0 exactly when V(d + 1) = +-P
    passed[i] = (v == two[i] && even[i] == p[i]) || (v == n[i] - two[i] && even[i] == n[i] - p[i]);
    for (int r = __builtin_ctzll(n[i] / 2 + 1); r > 0; --r) {
      passed[i] |= v == 0;
      v = m[i].sub(m[i].mul(v, v), two[i]);
    }
    passed[i] &= p[i] != 0;
  }
  return passed;
}

template <size_t kLanes, bool kLucas>
SIEVEKIT_LOOP void keep_passing(std::span<u64> numbers, size_t& read, size_t& kept) {
  for (; read + kLanes <= numbers.size(); read += kLanes) {
    const auto passed =
        kLucas ? extra_strong_lucas<kLanes>(&numbers[read]) : strong_base2<kLanes>(&numbers[read]);
    for (size_t i = 0; i < kLanes; ++i) {
      numbers[kept] = numbers[read + i];
      kept += passed[i] ? 1 : 0;
    }
  }
}

template <size_t kLanes, bool kLucas>
SIEVEKIT_LOOP std::span<u64> passing(std::span<u64> numbers) {
  size_t read = 0;
  size_t kept = 0;
  keep_passing<kLanes, kLucas>(numbers, read, kept);
  keep_passing<1, kLucas>(numbers, read, kept);
  return numbers.first(kept);
}

// Four chains keep the multiplier busy; a Lucas step has two of its own.
SIEVEKIT_LOOP size_t keep_primes(std::span<u64> candidates) {
  return passing<2, true>(passing<4, false>(candidates)).size();
}

}  // namespace sievekit::detail::loops
