// The chains of multiplications in the primality tests. Each step of a chain waits for the last, so several
// candidates go in step to hide the latency. An instruction set may bring ladders of its own.
#pragma once

#include <algorithm>
#include "kernels/common.hpp"
#include "kernels/primality/montgomery.hpp"

namespace sievekit::detail::loops {

template <class WordType, size_t kPowers, size_t kLucas>
struct ScalarLadders {
  using Word = WordType;
  using Modulus = Montgomery<Word>;
  static constexpr size_t kPowerLanes = kPowers;
  static constexpr size_t kLucasLanes = kLucas;
  static constexpr Word kLargestModulus = ~Word{0};

  // x = base^d, for exponents of at most `bits` bits. Bases other than 2 serve only two words below
  // kFirstUnproved.
  SIEVEKIT_LOOP void power(const Modulus* m, const Word* d, int bits, u32 base, Word* __restrict x) {
    if constexpr (sizeof(Word) == sizeof(u128)) {
      if (base != 2) return unreduced_power(m, d, bits, base, x);
    } else if constexpr (kPowers == 1) {
      // One chain waits on latency alone, and a division does its first six steps.
      bits = std::max(bits - 6, 0);
      u64 power = static_cast<u64>((u128{m->one} << (*d >> bits)) % m->n);
      while (bits-- > 0) power = square_and_double(*m, power, 0 - (*d >> bits & 1U));
      *x = power;
      return;
    }
    for (size_t i = 0; i < kPowers; ++i) x[i] = m[i].one;
    while (bits-- > 0) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kPowers; ++i) {
        const Word square = m[i].mul(x[i], x[i]);
        x[i] = m[i].add(square, square & Modulus::mask_if(bit_of(d[i], bits)));
      }
    }
  }

  // After a prefix k of d's bits, `even` is whichever of V(k) and V(k + 1) has the even index, and `odd` is the
  // other. They start as V(0) = 2 and V(1) = P.
  SIEVEKIT_LOOP void lucas_pair(const Modulus* m, const Word* d, int bits, const Word* p, Word* __restrict even,
                                Word* __restrict odd) {
    std::array<Word, kLucas> two;
    for (size_t i = 0; i < kLucas; ++i) {
      even[i] = two[i] = m[i].add(m[i].one, m[i].one);
      odd[i] = p[i];
    }
    while (bits-- > 0) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kLucas; ++i) {
        const Word bit_changed = Modulus::mask_if(bit_of(d[i] ^ d[i] >> 1, bits));
        const Word doubled = even[i] ^ ((even[i] ^ odd[i]) & bit_changed);
        odd[i] = m[i].mul_sub(even[i], odd[i], p[i]);
        even[i] = m[i].mul_sub(doubled, doubled, two[i]);
      }
    }
  }

 private:
  SIEVEKIT_LOOP bool bit_of(Word n, int place) { return (static_cast<u64>(n >> place) & 1U) != 0; }

  // The modulus is below 2^82, so a power stays below 2^90 with no subtraction. Each half of the reduction
  // clears one word, and the high words are so small that their products fit one word or leave no carry.
  SIEVEKIT_LOOP void unreduced_power(const Modulus* m, const Word* d, int bits, u32 base, Word* __restrict x) {
    struct Chain {
      u64 low, high;
      u64 n_low, n_high, minus_inverse;
    };
    std::array<Chain, kPowers> chains;
    for (size_t i = 0; i < kPowers; ++i) {
      chains[i] = {static_cast<u64>(m[i].one), static_cast<u64>(m[i].one >> 64), static_cast<u64>(m[i].n),
                   static_cast<u64>(m[i].n >> 64), 0 - static_cast<u64>(m[i].inverse)};
    }
    while (bits-- > 0) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kPowers; ++i) {
        Chain& chain = chains[i];
        // Adds the multiple of n that clears the word `lowest`, and returns what stands above that word.
        const auto clear = [&chain](u64 lowest, u128 above) {
          const u64 quotient = lowest * chain.minus_inverse;
          const u64 carry = multiply(quotient, chain.n_low).high + (lowest != 0 ? 1 : 0);
          return above + carry + u128{quotient} * chain.n_high;
        };
        const auto [carry, lowest] = multiply(chain.low, chain.low);
        const u128 middle = clear(lowest, u128{chain.low} * (2 * chain.high) + carry);
        const u128 square =
            clear(static_cast<u64>(middle), static_cast<u64>(middle >> 64) + chain.high * chain.high);
        const u128 scaled = square * (1 + ((base - 1) & (0 - u64{bit_of(d[i], bits)})));
        chain.low = static_cast<u64>(scaled);
        chain.high = static_cast<u64>(scaled >> 64);
      }
    }
    for (size_t i = 0; i < kPowers; ++i) x[i] = m[i].mul(u128{chains[i].high} << 64 | chains[i].low, m[i].one);
  }
};

}  // namespace sievekit::detail::loops
