// Four elliptic curves at a time modulo one two-word number, each in a lane of avx2_limbs.hpp.
#pragma once

#include "kernels/isa/avx2_limbs.hpp"
#include "kernels/primality/curves.hpp"

namespace sievekit::detail {

// What loops::Curve needs. A sum or a difference carries nothing, since its limbs still fit the multipliers.
template <size_t kLimbs>
class CurveLimbs {
 public:
  using Modulus = LimbModulus<kLimbs>;
  using Word = Limbs<kLimbs>;

  Word one;

  // Takes four copies of the modulus.
  SIEVEKIT_AVX2 explicit CurveLimbs(const Montgomery<u128>* m) {
    modulus_.set(m);
    const std::array<u128, Modulus::kLanes> ones{m->one, m->one, m->one, m->one};
    one = modulus_.enter(ones.data());

    // A multiple of n from R / 16 to R / 8 is above every product. Each limb borrows from the next, so that it
    // is above theirs.
    padding_ = Modulus::limbs_of([m](size_t) { return m->n; });
    while (padding_.limb[kLimbs - 1][0] <= Modulus::kLimb / 16)
      padding_ = Modulus::carried(add(padding_, padding_));
    for (size_t k = 0; k + 1 < kLimbs; ++k) {
      padding_.limb[k] += Modulus::kLimb + 1;
      padding_.limb[k + 1] -= 1;
    }
  }

  [[nodiscard]] const Modulus& modulus() const { return modulus_; }

  SIEVEKIT_AVX2 static Word add(const Word& a, const Word& b) {
    Word sum;
#pragma GCC unroll 5
    for (size_t k = 0; k < kLimbs; ++k) sum.limb[k] = a.limb[k] + b.limb[k];
    return sum;
  }

  // For a product b.
  SIEVEKIT_AVX2 Word sub(const Word& a, const Word& b) const {
    Word difference;
#pragma GCC unroll 5
    for (size_t k = 0; k < kLimbs; ++k) difference.limb[k] = a.limb[k] + padding_.limb[k] - b.limb[k];
    return difference;
  }

  SIEVEKIT_AVX2 Word mul(const Word& a, const Word& b) const { return modulus_.product(a, b, Word()); }
  SIEVEKIT_AVX2 Word square(const Word& a) const { return modulus_.square(a, Word()); }

 private:
  Modulus modulus_;
  Word padding_;
};

template <size_t kLimbs>
SIEVEKIT_AVX2 [[gnu::flatten]] void run_limb_curves(u128 n, CurveTrials<u128>& trials,
                                                    const CurveBounds& bounds) {
  constexpr size_t kLanes = LimbModulus<kLimbs>::kLanes;
  static_assert(kLanes == kCurvesAtOnce<u128>);
  std::array<Montgomery<u128>, kLanes> copies;
  copies.fill(Montgomery<u128>::of(n));
  const CurveLimbs<kLimbs> arithmetic(copies.data());
  const LimbModulus<kLimbs>& modulus = arithmetic.modulus();

  const loops::Curve<CurveLimbs<kLimbs>> curves{arithmetic, modulus.enter(trials.a24.data())};
  const auto stages = loops::both_stages(curves, modulus.enter(trials.x.data()), bounds);
  modulus.leave(stages[0], trials.first_stage.data());
  modulus.leave(stages[1], trials.second_stage.data());
}

template <class Set, size_t kLimbs>
constexpr decltype(Kernels::run_wide_curves) kLimbCurves = Set::template entry<run_limb_curves<kLimbs>>;

template <class Set>
void run_vector_curves(u128 n, CurveTrials<u128>& trials, const CurveBounds& bounds) {
  if (n <= LimbModulus<3>::kLargest) return kLimbCurves<Set, 3>(n, trials, bounds);
  if (n <= LimbModulus<4>::kLargest) return kLimbCurves<Set, 4>(n, trials, bounds);
  kLimbCurves<Set, 5>(n, trials, bounds);
}

}  // namespace sievekit::detail
