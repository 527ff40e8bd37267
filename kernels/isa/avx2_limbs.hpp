// Montgomery arithmetic on four two-word numbers at a time, on the 32-bit multipliers of AVX2.
//
// A number is kLimbs limbs of 29 bits, so that a column of products adds up within 64 bits. With R = 2^(29 *
// kLimbs), a residue x is held as x * R mod n. The modulus is so far below R that nothing is fully reduced
// until the end.
#pragma once

#include "kernels/isa/avx2.hpp"
#include "kernels/primality/vector_ladders.hpp"

namespace sievekit::detail {

using LimbLanes = u64 __attribute__((vector_size(32)));

// Four numbers, with the lowest limb first.
template <size_t kLimbs>
struct alignas(32) Limbs {
  LimbLanes limb[kLimbs];  // NOLINT(*-avoid-c-arrays): a template would drop the vector's attributes
};

template <size_t kLimbs>
class LimbModulus {
 public:
  using Word = u128;
  using Lanes = LimbLanes;
  using Number = Limbs<kLimbs>;
  static constexpr size_t kLanes = 4;
  static constexpr size_t kLimbBits = 29;
  static constexpr size_t kBits = kLimbBits * kLimbs;
  static constexpr u64 kLimb = (u64{1} << kLimbBits) - 1;
  // A power is below 2 n times its base, which is at most 41. Its square must reduce to below 2 n, and 82^2 <
  // 2^13.
  static constexpr size_t kSpareBits = 13;
  static constexpr u128 kLargest = ~u128{0} >> (128 - std::min<size_t>(kBits - kSpareBits, 128));

  // Takes four moduli, which must outlive this.
  SIEVEKIT_AVX2 void set(const Montgomery<u128>* m) {
    m_ = m;
    n_ = limbs_of([m](size_t i) { return m[i].n; });
    for (size_t i = 0; i < kLanes; ++i) minus_inverse_[i] = 0 - static_cast<u64>(m[i].inverse);
  }

  // Converts four residues from the scalar form, in which R is 2^128.
  SIEVEKIT_AVX2 Number enter(const u128* x) const {
    return limbs_of([&](size_t i) {
      if constexpr (kBits < 128) {
        return m_[i].mul(u128{1} << kBits, x[i]);
      } else {
        return m_[i].scaled(x[i], u32{1} << (kBits - 128));
      }
    });
  }

  // Converts back, by a product with the scalar form of 1. That is below 2 n, and so may pass 2^128.
  SIEVEKIT_AVX2 void leave(const Number& x, u128* out) const {
    const Number scalar = product(x, limbs_of([&](size_t i) { return m_[i].one; }), Number());
    for (size_t i = 0; i < kLanes; ++i) {
      u128 above_lowest = 0;
      for (size_t k = kLimbs - 1; k > 0; --k) above_lowest = above_lowest << kLimbBits | scalar.limb[k][i];
      const bool passes_two_words = above_lowest >> (128 - kLimbBits) != 0;
      const u128 value = above_lowest << kLimbBits | scalar.limb[0][i];
      out[i] = passes_two_words || value >= m_[i].n ? value - m_[i].n : value;
    }
  }

  // These return a * b / R + plus.
  SIEVEKIT_AVX2 Number product(const Number& a, const Number& b, const Number& plus) const {
    Columns columns = start_from(plus);
#pragma GCC unroll 5
    for (size_t i = 0; i < kLimbs; ++i) {
#pragma GCC unroll 5
      for (size_t j = 0; j < kLimbs; ++j) columns.limb[i + j] += times(a.limb[i], b.limb[j]);
    }
    return reduce(columns);
  }
  SIEVEKIT_AVX2 Number square(const Number& a, const Number& plus) const {
    Columns columns = start_from(plus);
#pragma GCC unroll 5
    for (size_t i = 0; i < kLimbs; ++i) {
      columns.limb[2 * i] += times(a.limb[i], a.limb[i]);
      const Lanes twice = a.limb[i] + a.limb[i];
#pragma GCC unroll 5
      for (size_t j = i + 1; j < kLimbs; ++j) columns.limb[i + j] += times(twice, a.limb[j]);
    }
    return reduce(columns);
  }

  // The square, times the base in the lanes whose bit is 1. A doubled limb still fits the multipliers.
  SIEVEKIT_AVX2 Number square_and_scale(const Number& a, const Lanes& bit, u32 base) const {
    Number result = square(a, Number());
    const Lanes factor = 1 + ((0 - bit) & (base - 1));
#pragma GCC unroll 5
    for (Lanes& limb : result.limb) limb = times(limb, factor);
    return base == 2 ? result : carried(result);
  }

  SIEVEKIT_AVX2 static Number choose(const Lanes& bit, const Number& if_set, const Number& if_clear) {
    const auto is_clear = bit == 0;
    Number chosen;
#pragma GCC unroll 5
    for (size_t k = 0; k < kLimbs; ++k) chosen.limb[k] = is_clear ? if_clear.limb[k] : if_set.limb[k];
    return chosen;
  }

  template <class Value>
  SIEVEKIT_AVX2 static Number limbs_of(const Value& value) {
    Number limbs;
    for (size_t i = 0; i < kLanes; ++i) {
      const u128 whole = value(i);
#pragma GCC unroll 5
      for (size_t k = 0; k < kLimbs; ++k) limbs.limb[k][i] = static_cast<u64>(whole >> kLimbBits * k) & kLimb;
    }
    return limbs;
  }

  // Brings every limb but the highest back to 29 bits.
  SIEVEKIT_AVX2 static Number carried(Number x) {
#pragma GCC unroll 5
    for (size_t k = 0; k + 1 < kLimbs; ++k) {
      x.limb[k + 1] += x.limb[k] >> kLimbBits;
      x.limb[k] &= kLimb;
    }
    return x;
  }

 private:
  using Columns = Limbs<2 * kLimbs>;

  // The product of the low 32 bits of each lane.
  SIEVEKIT_AVX2 static Lanes times(Lanes a, Lanes b) {
    return reinterpret_cast<Lanes>(
        _mm256_mul_epu32(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
  }

  SIEVEKIT_AVX2 static Columns start_from(const Number& plus) {
    Columns columns;
#pragma GCC unroll 5
    for (size_t k = 0; k < kLimbs; ++k) {
      columns.limb[k] = Lanes{};
      columns.limb[kLimbs + k] = plus.limb[k];
    }
    return columns;
  }

  // Adds the multiples of n that clear the lower half of the columns, and returns the upper half.
  SIEVEKIT_AVX2 Number reduce(Columns& columns) const {
#pragma GCC unroll 5
    for (size_t i = 0; i < kLimbs; ++i) {
      const Lanes quotient = times(columns.limb[i], minus_inverse_) & kLimb;
#pragma GCC unroll 5
      for (size_t j = 0; j < kLimbs; ++j) columns.limb[i + j] += times(quotient, n_.limb[j]);
      columns.limb[i + 1] += columns.limb[i] >> kLimbBits;
    }
    Number upper;
#pragma GCC unroll 5
    for (size_t k = 0; k < kLimbs; ++k) upper.limb[k] = columns.limb[kLimbs + k];
    return carried(upper);
  }

  Number n_;
  Lanes minus_inverse_;
  const Montgomery<u128>* m_;
};

template <size_t kLimbs>
using LimbLadders = loops::VectorLadders<Avx2, LimbModulus<kLimbs>>;

}  // namespace sievekit::detail
