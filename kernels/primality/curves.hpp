// One curve of Lenstra's elliptic-curve method, in the form of Montgomery ("Speeding the Pollard and elliptic
// curve methods of factorization", 1987). A point is (x : z). If the order modulo a prime factor divides the
// number by which a point has been multiplied, then that factor divides z.
//
//   Stage 1  multiplies a point by all the prime powers up to B1.
//   Stage 2  looks for one more prime q = g * kCurveStride +- b, by comparing the x of two multiples.
#pragma once

#include <array>
#include <utility>

#include "kernels/common.hpp"
#include "kernels/primality/montgomery.hpp"
#include "kernels/sieve/wheel30.hpp"

namespace sievekit::detail::loops {

template <class Word>
struct CurvePoint {
  Word x;
  Word z;
};

template <class Modulus>
struct Curve {
  using Word = typename Modulus::Word;
  using Point = CurvePoint<Word>;

  Modulus m;
  Word a24;  // (A + 2) / 4

  [[nodiscard, gnu::always_inline]] Point twice(const Point& p) const {
    const Word sum = m.square(m.add(p.x, p.z));
    const Word difference = m.square(m.sub(p.x, p.z));
    const Word four_xz = m.sub(sum, difference);
    return {m.mul(sum, difference), m.mul(four_xz, m.add(difference, m.mul(four_xz, a24)))};
  }

  // p + q, given p - q, whose z is 1 unless kHasZ.
  template <bool kHasZ = true>
  [[nodiscard, gnu::always_inline]] Point plus(const Point& p, const Point& q, const Point& apart) const {
    const Word a = m.mul(m.sub(p.x, p.z), m.add(q.x, q.z));
    const Word b = m.mul(m.add(p.x, p.z), m.sub(q.x, q.z));
    const Word x = m.square(m.add(a, b));
    return {kHasZ ? m.mul(apart.z, x) : x, m.mul(apart.x, m.square(m.sub(a, b)))};
  }

  // Montgomery's ladder keeps k p and (k + 1) p for the leading bits k of the multiplier. `even` is the one
  // with the even number, so the bits choose only what is doubled. The multiplier is odd.
  [[nodiscard, gnu::always_inline]] Point times(const Word& x, std::span<const u64> multiplier) const {
    const Point p{x, m.one};
    Point even = twice(p);
    Point odd = p;
    u64 last_bit = 1;
    for (int at = 64 * static_cast<int>(multiplier.size()) - 2 - std::countl_zero(multiplier.back()); at >= 0;
         --at) {
      const u64 bit = multiplier[at / 64] >> (at % 64) & 1U;
      const Point doubled = bit != last_bit ? odd : even;
      last_bit = bit;
      odd = plus<false>(even, odd, p);
      even = twice(doubled);
    }
    return odd;
  }
};

// Pairs a, b whose sums are 15, 30 and the numbers below 30 that are coprime to it. Each a, b and a - b is an
// earlier sum.
inline constexpr std::array<std::array<u8, 2>, 13> kBabySteps{{{1, 1},
                                                               {2, 1},
                                                               {3, 2},
                                                               {3, 3},
                                                               {6, 1},
                                                               {6, 5},
                                                               {7, 6},
                                                               {11, 6},
                                                               {13, 6},
                                                               {17, 6},
                                                               {23, 6},
                                                               {13, 2},
                                                               {15, 15}}};

template <class Modulus, class Word>
SIEVEKIT_LOOP Word second_stage(const Curve<Modulus>& curve, const CurvePoint<Word>& p,
                                const CurveBounds& bounds) {
  using Point = CurvePoint<Word>;
  const Modulus& m = curve.m;
  std::array<Point, kCurveStride / 2 + 1> multiples;
  multiples[1] = p;
  for (const auto& [a, b] : kBabySteps) {
    multiples[a + b] =
        a == b ? curve.twice(multiples[a]) : curve.plus(multiples[a], multiples[b], multiples[a - b]);
  }
  std::array<Point, 8> babies;
  std::array<Word, 8> baby_products;
  for (size_t i = 0; i < 8; ++i) {
    babies[i] = multiples[kResidues30[i]];
    baby_products[i] = m.mul(babies[i].x, babies[i].z);
  }

  // x z' - x' z = (x - x') (z + z') - x z + x' z', with one multiplication for each pair.
  const Point stride = curve.twice(multiples.back());
  Point giant = stride;
  Point next = curve.twice(stride);
  std::array<Word, 2> products{m.one, m.one};
  for (const u32 pairs : bounds.pairs) {
    const Word giant_product = m.mul(giant.x, giant.z);
    for (u32 left = pairs; left != 0; left &= left - 1) {
      const int i = std::countr_zero(left);
      const Word cross = m.mul(m.sub(giant.x, babies[i].x), m.add(giant.z, babies[i].z));
      products = {products[1], m.mul(products[0], m.sub(m.add(cross, baby_products[i]), giant_product))};
    }
    const Point after_next = curve.plus(next, stride, giant);
    giant = next;
    next = after_next;
  }
  return m.mul(products[0], products[1]);
}

template <class Modulus, class Word>
SIEVEKIT_LOOP std::array<Word, 2> both_stages(const Curve<Modulus>& curve, const Word& x,
                                              const CurveBounds& bounds) {
  CurvePoint<Word> point = curve.times(x, bounds.multiplier);
  for (u32 i = 0; i < bounds.doublings; ++i) point = curve.twice(point);
  return {point.z, second_stage(curve, point, bounds)};
}

template <class Word>
SIEVEKIT_LOOP void run_curves(Word n, CurveTrials<Word>& trials, const CurveBounds& bounds) {
  const auto m = Montgomery<Word>::of(n);
  for (size_t i = 0; i < kCurvesAtOnce<Word>; ++i) {
    const auto [first, second] =
        LooseMontgomery<Word>::suits(n)
            ? both_stages(Curve<LooseMontgomery<Word>>{{m}, trials.a24[i]}, trials.x[i], bounds)
            : both_stages(Curve<Montgomery<Word>>{m, trials.a24[i]}, trials.x[i], bounds);
    trials.first_stage[i] = first;
    trials.second_stage[i] = second;
  }
}

}  // namespace sievekit::detail::loops
