// Integer helpers that are right up to the end of their types.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>
#include <utility>

#include "kernels/types.hpp"

namespace sievekit::detail::inline base_layer {

inline constexpr u64 kKiB = u64{1} << 10;
inline constexpr u64 kMiB = u64{1} << 20;

constexpr u64 ceil_div(u64 a, u64 b) { return a / b + (a % b != 0 ? 1 : 0); }
constexpr u64 round_up(u64 a, u64 step) { return ceil_div(a, step) * step; }
constexpr u64 round_down(u64 a, u64 step) { return a - a % step; }

constexpr u64 saturating_add(u64 a, u64 b) { return a > kMax64 - b ? kMax64 : a + b; }
constexpr u64 saturating_sub(u64 a, u64 b) { return a > b ? a - b : 0; }
constexpr u64 saturating_mul(u64 a, u64 b) { return static_cast<u64>(std::min<u128>(u128{a} * b, kMax64)); }
constexpr u64 saturating_cast(double x) { return x >= 0x1p64 ? kMax64 : x > 0 ? static_cast<u64>(x) : 0; }

constexpr double real(u64 n) { return static_cast<double>(n); }

inline u64 isqrt(u64 n) {
  u64 root = std::min<u64>(static_cast<u64>(std::sqrt(real(n))), kMax32);
  while (root * root > n) --root;
  while (root < kMax32 && (root + 1) * (root + 1) <= n) ++root;
  return root;
}

// A double gives 52 of the root's bits, and one step of Newton's method leaves it at most 1 too large.
inline u64 wide_isqrt(u128 n) {
  if (n <= kMax64) return isqrt(static_cast<u64>(n));
  const u64 guess = saturating_cast(std::sqrt(static_cast<double>(n)));
  auto root = static_cast<u64>(std::min<u128>((guess + n / guess) / 2, kMax64));
  while (u128{root} * root > n) --root;
  return root;
}

constexpr u128 wide_saturating_mul(u128 a, u128 b) { return b != 0 && a > kMax128 / b ? kMax128 : a * b; }
constexpr u128 wide_saturating_add(u128 a, u128 b) { return a > kMax128 - b ? kMax128 : a + b; }

inline u64 icbrt(u64 n) {
  auto root = static_cast<u64>(std::cbrt(real(n))) + 1;
  while (u128{root} * root * root > n) --root;
  return root;
}

// Stein's algorithm, for an odd b. Unlike std::gcd, it has no branch that depends on which is the larger.
template <class Word>
constexpr Word binary_gcd(Word a, Word b) {
  if (a == 0) return b;
  for (a >>= trailing_zeros(a); a != b;) {
    const int zeros = trailing_zeros(a - b);
    const Word smaller = std::min(a, b);
    a = (std::max(a, b) - smaller) >> zeros;
    b = smaller;
  }
  return b;
}

// 1 / a modulo m, for coprime a and m, by the extended Euclidean algorithm.
template <class Word = u32>
constexpr Word inverse_mod(u64 a, std::type_identity_t<Word> m) {
  using Signed = std::conditional_t<std::is_same_v<Word, u32>, i64, i128>;
  Signed x = 0;
  Signed next_x = 1;
  Word r = m;
  for (auto next_r = static_cast<Word>(a % m); next_r != 0;) {
    const Word quotient = r / next_r;
    r -= quotient * next_r;
    x -= Signed{quotient} * next_x;
    std::swap(r, next_r);
    std::swap(x, next_x);
  }
  return static_cast<Word>(x < 0 ? x + m : x);
}

}  // namespace sievekit::detail::inline base_layer
