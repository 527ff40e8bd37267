// The primality test's chains of multiplications, on the 52-bit multipliers of AVX-512 IFMA. Only avx512.cpp
// includes this, after it has defined SIEVEKIT_VBMI2.
//
// A residue x is held as x * 2^104 mod n, in two limbs. Since 2^104 is far above n, a product of numbers below
// 2^70 comes out below n + 2^36 with no final subtraction, so nothing is fully reduced until the end.
#pragma once

#include "kernels/isa/avx2.hpp"

namespace sievekit::detail {
// The tests link a second copy that is built on emulated instructions, and the linker must not merge the two.
namespace {

class IfmaModulus {
 public:
  using Lanes = u64 __attribute__((vector_size(64)));
  struct Number {
    Lanes low;  // the multipliers ignore its bits from 52 up, which `carried` has added to `high`
    Lanes high;
  };

  // Takes eight moduli.
  SIEVEKIT_VBMI2 void set(const Montgomery* m) {
    for (size_t i = 0; i < 8; ++i) {
      n_[i] = m[i].n;
      minus_inverse_[i] = 0 - m[i].inverse;
    }
  }

  // Converts eight residues from the scalar form, x * 2^64 mod n.
  SIEVEKIT_VBMI2 Number enter(const u64* x) const {
    Lanes held;
    for (size_t i = 0; i < 8; ++i) held[i] = static_cast<u64>((u128{x[i]} << 40) % n_[i]);
    return limbs(held);
  }

  // Converts back. The product with 2^64 is below 2 n, which may pass 64 bits.
  SIEVEKIT_VBMI2 void leave(const Number& x, u64* out) const {
    const Number scalar = carried(product(x, Number{Lanes{}, Lanes{} + (1U << 12)}, Number()));
    const Lanes word = (scalar.low & kLimb) | scalar.high << 52;
    const Lanes reduced = ((scalar.high >> 12 != 0) | (word >= n_)) ? word - n_ : word;
    std::memcpy(out, &reduced, sizeof reduced);
  }

  // For a result of `enter`.
  SIEVEKIT_VBMI2 Number negative(const Number& x) const { return limbs(n_ - (x.low | x.high << 52)); }

  SIEVEKIT_VBMI2 static Number carried(const Number& x) { return {x.low, x.high + (x.low >> 52)}; }

  // These return a * b / 2^104 + plus, before its carry.
  SIEVEKIT_VBMI2 Number product(const Number& a, const Number& b, const Number& plus) const {
    return reduce(low(Lanes{}, a.low, b.low),
                  low(low(high(Lanes{}, a.low, b.low), a.low, b.high), a.high, b.low),
                  {high(high(low(plus.low, a.high, b.high), a.low, b.high), a.high, b.low), plus.high});
  }
  SIEVEKIT_VBMI2 Number square(const Number& a, const Number& plus) const {
    const Lanes twice = a.high + a.high;
    return reduce(low(Lanes{}, a.low, a.low), low(high(Lanes{}, a.low, a.low), a.low, twice),
                  {high(low(plus.low, a.high, a.high), a.low, twice), plus.high});
  }

 private:
  static constexpr u64 kLimb = (u64{1} << 52) - 1;

  SIEVEKIT_VBMI2 static Number limbs(Lanes x) { return {x & kLimb, x >> 52}; }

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
    const Lanes n_high = n_ >> 52;
    const Lanes q = low(Lanes{}, first, minus_inverse_);
    second = low(high(second + ((first + kLimb) >> 52), q, n_), q, n_high);
    const Lanes r = low(Lanes{}, second, minus_inverse_);
    return {low(high(high(top.low, q, n_high) + ((second + kLimb) >> 52), r, n_), r, n_high),
            high(top.high, r, n_high)};
  }

  Lanes n_;
  Lanes minus_inverse_;
};

// As loops::ScalarLadders. Four independent products at a time hide the multipliers' latency.
struct IfmaLadders {
  using Lanes = IfmaModulus::Lanes;
  using Number = IfmaModulus::Number;
  static constexpr size_t kBase2Lanes = 32;
  static constexpr size_t kLucasLanes = 16;

  SIEVEKIT_VBMI2 static void power_of_two(const Montgomery* m, const u64* d, int bits, u64* out) {
    std::array<IfmaModulus, 4> moduli;
    std::array<Number, 4> x;
    std::array<u64, kBase2Lanes> ones;
    for (size_t i = 0; i < ones.size(); ++i) ones[i] = m[i].one;
    for (size_t v = 0; v < 4; ++v) {
      moduli[v].set(m + 8 * v);
      x[v] = moduli[v].enter(&ones[8 * v]);
    }
    while (bits-- > 0) {
#pragma GCC unroll 4
      for (size_t v = 0; v < 4; ++v) {
        const Lanes bit = load_lanes(d + 8 * v) >> bits & 1U;
        const Number square = moduli[v].square(x[v], Number());
        x[v] = IfmaModulus::carried({square.low << bit, square.high << bit});
      }
    }
    for (size_t v = 0; v < 4; ++v) moduli[v].leave(x[v], out + 8 * v);
  }

  SIEVEKIT_VBMI2 static void lucas_pair(const Montgomery* m, const u64* d, int bits, const u64* p, u64* even,
                                        u64* odd) {
    struct Chain {
      IfmaModulus modulus;
      Number even;
      Number odd;
      Number minus_two;
      Number minus_p;
    };
    std::array<Chain, 2> chains;
    std::array<u64, kLucasLanes> twos;
    for (size_t i = 0; i < twos.size(); ++i) twos[i] = m[i].add(m[i].one, m[i].one);
    for (size_t v = 0; v < 2; ++v) {
      Chain& chain = chains[v];
      chain.modulus.set(m + 8 * v);
      chain.even = chain.modulus.enter(&twos[8 * v]);
      chain.odd = chain.modulus.enter(p + 8 * v);
      chain.minus_two = chain.modulus.negative(chain.even);
      chain.minus_p = chain.modulus.negative(chain.odd);
    }
    while (bits-- > 0) {
#pragma GCC unroll 2
      for (size_t v = 0; v < 2; ++v) {
        Chain& chain = chains[v];
        const Lanes exponent = load_lanes(d + 8 * v);
        const auto bit_changed = ((exponent ^ exponent >> 1) & u64{1} << bits) != 0;
        const Number doubled{bit_changed ? chain.odd.low : chain.even.low,
                             bit_changed ? chain.odd.high : chain.even.high};
        chain.odd = IfmaModulus::carried(chain.modulus.product(chain.even, chain.odd, chain.minus_p));
        chain.even = IfmaModulus::carried(chain.modulus.square(doubled, chain.minus_two));
      }
    }
    for (size_t v = 0; v < 2; ++v) {
      chains[v].modulus.leave(chains[v].even, even + 8 * v);
      chains[v].modulus.leave(chains[v].odd, odd + 8 * v);
    }
  }

  SIEVEKIT_VBMI2 static Lanes load_lanes(const u64* from) {
    Lanes lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
  }
};

}  // namespace
}  // namespace sievekit::detail
