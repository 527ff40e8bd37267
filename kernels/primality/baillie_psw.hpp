// The Baillie-PSW test (Baillie and Wagstaff, 1980): a strong probable-prime test to base 2, then an extra
// strong Lucas test. No composite below 2^64 passes both (all base-2 pseudoprimes of that size are known), so
// the answer is exact. Each test is a chain of dependent multiplications; running several candidates in step
// hides the latency.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/common.hpp"
#include "kernels/primality/montgomery.hpp"

namespace sievekit::detail::loops {

// The chains of multiplications, for kLanes candidates in step. An instruction set may bring its own.
template <size_t kBase2, size_t kLucas>
struct ScalarLadders {
  static constexpr size_t kBase2Lanes = kBase2;
  static constexpr size_t kLucasLanes = kLucas;

  // x = 2^d, for exponents of at most `bits` bits.
  SIEVEKIT_LOOP void power_of_two(const Montgomery* m, const u64* d, int bits, u64* __restrict x) {
    if constexpr (kBase2 == 1) {  // one chain waits on latency alone, and a division does its first six steps
      bits = std::max(bits - 6, 0);
      u64 power = static_cast<u64>((u128{m->one} << (*d >> bits)) % m->n);
      while (bits-- > 0) power = m->square_and_double(power, 0 - (*d >> bits & 1U));
      *x = power;
      return;
    }
    for (size_t i = 0; i < kBase2; ++i) x[i] = m[i].one;
    while (bits-- > 0) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kBase2; ++i) {
        const u64 square = m[i].mul(x[i], x[i]);
        x[i] = m[i].add(square, square & (0 - (d[i] >> bits & 1U)));
      }
    }
  }

  // After a prefix k of d's bits, `even` is whichever of V(k) and V(k + 1) has the even index, and `odd` is the
  // other. They start as V(0) = 2 and V(1) = P.
  SIEVEKIT_LOOP void lucas_pair(const Montgomery* m, const u64* d, int bits, const u64* p, u64* __restrict even,
                                u64* __restrict odd) {
    std::array<u64, kLucas> two;
    for (size_t i = 0; i < kLucas; ++i) {
      even[i] = two[i] = m[i].add(m[i].one, m[i].one);
      odd[i] = p[i];
    }
    while (bits-- > 0) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kLucas; ++i) {
        const u64 bit_changed = 0 - ((d[i] ^ d[i] >> 1) >> bits & 1U);
        const u64 doubled = even[i] ^ ((even[i] ^ odd[i]) & bit_changed);
        odd[i] = m[i].mul_sub(even[i], odd[i], p[i]);
        even[i] = m[i].mul_sub(doubled, doubled, two[i]);
      }
    }
  }
};

// With n - 1 = d * 2^s: is 2^d = 1, or 2^(d * 2^r) = -1 for some r < s?
template <class Ladders, size_t kLanes = Ladders::kBase2Lanes>
SIEVEKIT_LOOP std::array<bool, kLanes> strong_base2(const u64* n) {
  std::array<Montgomery, kLanes> m;
  std::array<u64, kLanes> d;
  std::array<u64, kLanes> x;
  u64 any = 0;
  for (size_t i = 0; i < kLanes; ++i) {
    m[i] = Montgomery::of(n[i]);
    d[i] = (n[i] - 1) >> __builtin_ctzll(n[i] - 1);
    any |= d[i];
  }
  Ladders::power_of_two(m.data(), d.data(), 64 - __builtin_clzll(any), x.data());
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
template <class Ladders, size_t kLanes = Ladders::kLucasLanes>
SIEVEKIT_LOOP std::array<bool, kLanes> extra_strong_lucas(const u64* n) {
  std::array<Montgomery, kLanes> m;
  std::array<u64, kLanes> d;
  std::array<u64, kLanes> p;
  std::array<u64, kLanes> even;
  std::array<u64, kLanes> odd;
  u64 any = 0;
  for (size_t i = 0; i < kLanes; ++i) {
    m[i] = Montgomery::of(n[i]);
    d[i] = (n[i] / 2 + 1) >> __builtin_ctzll(n[i] / 2 + 1);
    p[i] = lucas_parameter(m[i]);
    any |= d[i];
  }
  Ladders::lucas_pair(m.data(), d.data(), 64 - __builtin_clzll(any), p.data(), even.data(), odd.data());
  std::array<bool, kLanes> passed;
  for (size_t i = 0; i < kLanes; ++i) {
    const u64 two = m[i].add(m[i].one, m[i].one);
    u64 v = odd[i];  // given V(d) = +-2, U(d) = 0 exactly when V(d + 1) = +-P
    passed[i] = (v == two && even[i] == p[i]) || (v == n[i] - two && even[i] == n[i] - p[i]);
    for (int r = __builtin_ctzll(n[i] / 2 + 1); r > 0; --r) {
      passed[i] |= v == 0;
      v = m[i].sub(m[i].mul(v, v), two);
    }
    passed[i] &= p[i] != 0;
  }
  return passed;
}

template <bool kLucas, class Ladders>
SIEVEKIT_LOOP void keep_passing(std::span<u64> numbers, size_t& read, size_t& kept) {
  constexpr size_t kLanes = kLucas ? Ladders::kLucasLanes : Ladders::kBase2Lanes;
  for (; read + kLanes <= numbers.size(); read += kLanes) {
    std::array<bool, kLanes> passed;
    if constexpr (kLucas) {
      passed = extra_strong_lucas<Ladders>(&numbers[read]);
    } else {
      passed = strong_base2<Ladders>(&numbers[read]);
    }
    for (size_t i = 0; i < kLanes; ++i) {
      numbers[kept] = numbers[read + i];
      kept += passed[i] ? 1 : 0;
    }
  }
}

// The widest ladders take what they can, and leave the rest to narrower ones. Four scalar chains keep the
// multiplier busy; a Lucas step has two of its own.
template <bool kLucas, class... WideLadders>
SIEVEKIT_LOOP std::span<u64> passing(std::span<u64> numbers) {
  size_t read = 0;
  size_t kept = 0;
  (keep_passing<kLucas, WideLadders>(numbers, read, kept), ...);
  keep_passing<kLucas, ScalarLadders<4, 2>>(numbers, read, kept);
  keep_passing<kLucas, ScalarLadders<1, 1>>(numbers, read, kept);
  return numbers.first(kept);
}

template <class... WideLadders>
SIEVEKIT_LOOP size_t keep_primes(std::span<u64> candidates) {
  return passing<true, WideLadders...>(passing<false, WideLadders...>(candidates)).size();
}

}  // namespace sievekit::detail::loops
