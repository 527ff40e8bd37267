// The curves have Suyama's parameters, which make every group order a multiple of 12.
#include "arithmetic/ecm.hpp"

#include <array>
#include <bit>
#include <vector>

#include "base/range.hpp"
#include "kernels/kernels.hpp"
#include "kernels/sieve/wheel30.hpp"
#include "sievekit/primes.hpp"

namespace sievekit::detail {
namespace {

// B1 for each curve in turn; the last serves all later ones.
constexpr std::array<u64, 7> kFirstBounds{23, 43, 71, 103, 131, 163, 199};
constexpr u64 kSecondBoundRatio = 27;

std::vector<u64> primes_by_testing(Range range) {
  std::vector<u64> primes;
  for (u64 n = range.first | 1U; n <= range.last; n += 2) {
    if (is_prime(n)) primes.push_back(n);
  }
  return primes;
}

// What a CurveBounds points to.
struct Bounds {
  std::vector<u64> multiplier;
  u32 doublings;
  std::vector<u8> pairs;

  explicit Bounds(u64 first)
      : multiplier{1},
        doublings(static_cast<u32>(std::bit_width(first))),
        pairs(first * kSecondBoundRatio / kCurveStride + 1) {
    for (const u64 prime : primes_by_testing({3, first})) {
      u64 power = prime;
      while (power * prime <= first * (prime == 3 ? 3 : 1)) power *= prime;
      u128 carry = 0;
      for (u64& word : multiplier) word = static_cast<u64>(carry = (carry >> 64) + u128{word} * power);
      if (carry >> 64 != 0) multiplier.push_back(static_cast<u64>(carry >> 64));
    }
    for (const u64 prime :
         primes_by_testing({std::max(first, kCurveStride / 2) + 1, pairs.size() * kCurveStride})) {
      const u64 giant = (prime + kCurveStride / 2) / kCurveStride;
      const u64 baby =
          prime > giant * kCurveStride ? prime - giant * kCurveStride : giant * kCurveStride - prime;
      pairs[giant - 1] |= kMask30[baby];
    }
  }
};

// 1 / a in Montgomery form, for a small a: the multiple of n that makes 1 divisible by a is added to it.
u64 reciprocal(const Montgomery& m, u32 a) {
  const u64 times = u64{inverse_mod(m.n, a)} * (a - m.one % a) % a;
  return static_cast<u64>((u128{m.n} * times + m.one) / a);
}

}  // namespace

u64 try_curve(const Montgomery& m, u64 curve_number) {
  static const std::vector<Bounds> all_bounds(kFirstBounds.begin(), kFirstBounds.end());
  const Bounds& bounds = all_bounds[std::min<u64>(curve_number, all_bounds.size() - 1)];
  const auto cube = [&](u64 a) { return m.mul(m.mul(a, a), a); };
  const auto held = [&](u64 a) { return static_cast<u64>(u128{a} * m.one % m.n); };

  // x = (u / v)^3, and (A + 2) / 4 = (v - u)^3 (3 u + v) / (16 u^3 v).
  const auto sigma = static_cast<u32>(curve_number + 6);
  const u32 u = sigma * sigma - 5;
  const u32 v = 4 * sigma;
  const u64 v_over_u = m.mul(held(v), reciprocal(m, u));
  const u64 a24 = m.mul(cube(m.sub(v_over_u, m.one)), m.mul(held(3 * u + v), reciprocal(m, 16 * v)));
  const auto [first, second] = supported_kernels().back()->run_curve(
      m.n, a24, cube(m.mul(held(u), reciprocal(m, v))), {bounds.multiplier, bounds.doublings, bounds.pairs});

  // One gcd serves both stages, unless it finds every factor at once.
  const u64 divisor = binary_gcd(m.mul(first, second), m.n);
  return divisor == m.n ? binary_gcd(first, m.n) : divisor;
}

}  // namespace sievekit::detail
