// The curves have Suyama's parameters, which make every group order a multiple of 12.
#include "arithmetic/ecm.hpp"

#include <array>
#include <bit>
#include <mutex>
#include <optional>
#include <vector>

#include "base/range.hpp"
#include "kernels/kernels.hpp"
#include "kernels/sieve/wheel30.hpp"
#include "sievekit/primes.hpp"

namespace sievekit::detail::inline arithmetic_layer {
namespace {

// So many curves have each B1, and the last serves all later ones. 199 suits factors of 32 bits, and 7500 those
// of 64.
struct Level {
  u64 first_bound;
  u64 curves;
};
constexpr std::array<Level, 16> kLevels{{{23, 1},
                                         {43, 1},
                                         {71, 1},
                                         {103, 1},
                                         {131, 1},
                                         {163, 1},
                                         {199, 2},
                                         {300, 3},
                                         {450, 4},
                                         {700, 6},
                                         {1000, 9},
                                         {1500, 13},
                                         {2200, 20},
                                         {3300, 30},
                                         {5000, 45},
                                         {7500, 0}}};
constexpr size_t kLastNarrowLevel = 6;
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

// Each level is worked out when a curve first needs it.
const Bounds& bounds_of(u64 curve, size_t last_level) {
  static std::array<std::once_flag, kLevels.size()> once;
  static std::array<std::optional<Bounds>, kLevels.size()> all;
  size_t level = 0;
  for (; level < last_level && curve >= kLevels.at(level).curves; ++level) curve -= kLevels.at(level).curves;
  std::call_once(once.at(level), [level] { all.at(level).emplace(kLevels.at(level).first_bound); });
  return *all.at(level);  // NOLINT(bugprone-unchecked-optional-access): it has just been made
}

// 1 / a in Montgomery form, for a small a: the multiple of n that makes 1 divisible by a is added to it.
template <class Word>
Word reciprocal(const Montgomery<Word>& m, u32 a) {
  const auto n_left = static_cast<u64>(m.n % a);
  const auto one_left = static_cast<u64>(m.one % a);
  const u64 times = u64{inverse_mod(n_left, a)} * (a - one_left) % a;
  return m.n / a * times + m.one / a + (n_left * times + one_left) / a;
}

}  // namespace

template <class Word>
Word try_curves_from(const Montgomery<Word>& m, u64 first_curve) {
  constexpr bool kIsWide = sizeof(Word) > sizeof(u64);
  constexpr size_t kCurves = kCurvesAtOnce<Word>;
  const Bounds& own = bounds_of(first_curve + kCurves - 1, kIsWide ? kLevels.size() - 1 : kLastNarrowLevel);
  const CurveBounds bounds{own.multiplier, own.doublings, own.pairs};
  const auto cube = [&](Word a) { return m.mul(m.square(a), a); };
  const auto ratio = [&](u32 a, u32 b) { return m.scaled(reciprocal(m, b), a); };

  // x = (u / v)^3, and (A + 2) / 4 = (v - u)^3 (3 u + v) / (16 u^3 v).
  CurveTrials<Word> trials{};
  for (size_t i = 0; i < kCurves; ++i) {
    const auto sigma = static_cast<u32>(first_curve + i + 6);
    const u32 u = sigma * sigma - 5;
    const u32 v = 4 * sigma;
    trials.a24[i] = m.mul(cube(m.sub(ratio(v, u), m.one)), ratio(3 * u + v, 16 * v));
    trials.x[i] = cube(ratio(u, v));
  }
  if constexpr (kIsWide) {
    supported_kernels().back()->run_wide_curves(m.n, trials, bounds);
  } else {
    supported_kernels().back()->run_curves(m.n, trials, bounds);
  }

  // One gcd serves every stage, unless it finds all the factors at once.
  Word product = m.mul(trials.first_stage[0], trials.second_stage[0]);
  for (size_t i = 1; i < kCurves; ++i)
    product = m.mul(m.mul(product, trials.first_stage[i]), trials.second_stage[i]);
  if (const Word divisor = binary_gcd(product, m.n); divisor != m.n) return divisor;
  for (const auto* stage : {&trials.first_stage, &trials.second_stage}) {
    for (const Word result : *stage) {
      const Word divisor = binary_gcd(result, m.n);
      if (divisor != 1 && divisor != m.n) return divisor;
    }
  }
  return m.n;
}

template u64 try_curves_from(const Montgomery<u64>&, u64);
template u128 try_curves_from(const Montgomery<u128>&, u64);

}  // namespace sievekit::detail::inline arithmetic_layer
