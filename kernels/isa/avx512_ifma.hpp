// The arithmetic of the primality tests' vector ladders, on the 52-bit multipliers of AVX-512 IFMA. Only
// avx512.cpp includes this, after it has defined SIEVEKIT_VBMI2.
//
// A residue x is held as x * 2^104 mod n, in two limbs. Since n is below 2^100, a product of numbers below 4 n
// comes out below 2 n with no final subtraction, so nothing is fully reduced until the end.
#pragma once

#include "kernels/isa/avx2.hpp"
#include "kernels/primality/vector_ladders.hpp"

namespace sievekit::detail {
// The tests link a second copy that is built on emulated instructions, and the linker must not merge the two.
namespace {

using IfmaLanes = u64 __attribute__((vector_size(64)));

// Eight numbers.
struct alignas(64) IfmaNumber {
  IfmaLanes low;  // the multipliers ignore its bits from 52 up, which `carried` has added to `high`
  IfmaLanes high;
};

template <class WordType>
class IfmaModulus {
 public:
  using Word = WordType;
  using Lanes = IfmaLanes;
  using Number = IfmaNumber;
  static constexpr size_t kLanes = 8;
  static constexpr auto kLargest = static_cast<Word>((u128{1} << 100) - 1);

  // Takes eight moduli, which must outlive this.
  SIEVEKIT_VBMI2 void set(const Montgomery<Word>* m) {
    m_ = m;
    n_ = limbs_of([m](size_t i) { return m[i].n; });
    for (size_t i = 0; i < 8; ++i) minus_inverse_[i] = 0 - static_cast<u64>(m[i].inverse);
    for (size_t i = 0; i < 8; ++i) {
      if constexpr (sizeof(Word) == sizeof(u64)) {
        entering_[i] = static_cast<u64>((u128{m[i].one} << (104 - 64)) % m[i].n);
      } else {
        entering_[i] = u128{1} << 104;
      }
    }
  }

  // Converts eight residues from the scalar form.
  SIEVEKIT_VBMI2 Number enter(const Word* x) const {
    return limbs_of([&](size_t i) { return m_[i].mul(entering_[i], x[i]); });
  }

  // Converts back, by a product with the scalar form of 1.
  SIEVEKIT_VBMI2 void leave(const Number& x, Word* out) const {
    const Number scalar = product(x, limbs_of([&](size_t i) { return m_[i].one; }), Number());
    for (size_t i = 0; i < 8; ++i) {
      const u128 value = value_of(scalar, i);
      out[i] = static_cast<Word>(value >= m_[i].n ? value - m_[i].n : value);
    }
  }

  // These return a * b / 2^104 + plus.
  SIEVEKIT_VBMI2 Number product(const Number& a, const Number& b, const Number& plus) const {
    return carried(reduce(
        low(Lanes{}, a.low, b.low), low(low(high(Lanes{}, a.low, b.low), a.low, b.high), a.high, b.low),
        {high(high(low(plus.low, a.high, b.high), a.low, b.high), a.high, b.low), highest(plus.high, a, b)}));
  }
  SIEVEKIT_VBMI2 Number square(const Number& a, const Number& plus) const {
    return carried(square_before_carry(a, plus));
  }

  // The square, times the base in the lanes whose bit is 1.
  SIEVEKIT_VBMI2 Number square_and_scale(const Number& a, const Lanes& bit, u32 base) const {
    const Number square = square_before_carry(a, Number());
    if (sizeof(Word) == sizeof(u64) || base == 2) return carried({square.low << bit, square.high << bit});
    const Lanes factor = 1 + ((0 - bit) & (base - 1));
    return carried({square.low * factor, square.high * factor});
  }

  SIEVEKIT_VBMI2 static Number choose(const Lanes& bit, const Number& if_set, const Number& if_clear) {
    const auto is_set = bit != 0;
    return {is_set ? if_set.low : if_clear.low, is_set ? if_set.high : if_clear.high};
  }

 private:
  static constexpr u64 kLimb = (u64{1} << 52) - 1;

  SIEVEKIT_VBMI2 static Number carried(const Number& x) { return {x.low, x.high + (x.low >> 52)}; }

  SIEVEKIT_VBMI2 Number square_before_carry(const Number& a, const Number& plus) const {
    const Lanes twice = a.high + a.high;
    return reduce(low(Lanes{}, a.low, a.low), low(high(Lanes{}, a.low, a.low), a.low, twice),
                  {high(low(plus.low, a.high, a.high), a.low, twice), highest(plus.high, a, a)});
  }

  template <class Value>
  SIEVEKIT_VBMI2 static Number limbs_of(const Value& value) {
    Number limbs;
    for (size_t i = 0; i < 8; ++i) {
      const u128 whole = value(i);
      limbs.low[i] = static_cast<u64>(whole) & kLimb;
      limbs.high[i] = static_cast<u64>(whole >> 52);
    }
    return limbs;
  }
  SIEVEKIT_VBMI2 static u128 value_of(const Number& x, size_t i) {
    return u128{x.high[i]} << 52 | (x.low[i] & kLimb);
  }

  // Adds the fourth limb of a product to a sum. Numbers of one word have none.
  SIEVEKIT_VBMI2 static Lanes highest(Lanes sum, const Number& a, const Number& b) {
    return sizeof(Word) == sizeof(u64) ? sum : high(sum, a.high, b.high);
  }

  // These add the low or the high 52 bits of a * b to a sum.
  SIEVEKIT_VBMI2 static Lanes low(Lanes sum, Lanes a, Lanes b) {
    return reinterpret_cast<Lanes>(_mm512_madd52lo_epu64(
        reinterpret_cast<__m512i>(sum), reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b)));
  }
  SIEVEKIT_VBMI2 static Lanes high(Lanes sum, Lanes a, Lanes b) {
    return reinterpret_cast<Lanes>(_mm512_madd52hi_epu64(
        reinterpret_cast<__m512i>(sum), reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b)));
  }

  // Adds the multiples of n that clear the two lowest of four limbs. Clearing a limb rounds it up to a multiple
  // of 2^52, which gives its carry without a multiplication.
  SIEVEKIT_VBMI2 Number reduce(Lanes first, Lanes second, const Number& top) const {
    const Lanes n_low = n_.low;
    const Lanes n_high = n_.high;
    const Lanes q = low(Lanes{}, first, minus_inverse_);
    second = low(high(second + ((first + kLimb) >> 52), q, n_low), q, n_high);
    const Lanes r = low(Lanes{}, second, minus_inverse_);
    return {low(high(high(top.low, q, n_high) + ((second + kLimb) >> 52), r, n_low), r, n_high),
            high(top.high, r, n_high)};
  }

  Number n_;
  Lanes minus_inverse_;
  const Montgomery<Word>* m_;
  std::array<Word, kLanes> entering_;  // congruent to 2^104, so that a scalar product with it changes the form
};

}  // namespace
}  // namespace sievekit::detail
