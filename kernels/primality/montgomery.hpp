// Arithmetic modulo an odd number of one or two 64-bit words, without division (Montgomery, 1985). With R =
// 2^64 or 2^128, a residue x is held as x * R mod n.
#pragma once

#include "kernels/types.hpp"

namespace sievekit::detail {

// 1 / odd modulo R. Each Newton step doubles the five bits that the first guess has right.
template <class Word>
[[gnu::always_inline]] constexpr Word inverse_mod_word(Word odd) {
  const auto low = static_cast<u64>(odd);
  u64 inverse = (3 * low) ^ 2U;
  for (int step = 0; step < 4; ++step) inverse *= 2 - low * inverse;
  if constexpr (sizeof(Word) > sizeof(u64)) return inverse * (2 - odd * inverse);
  return inverse;
}

template <class Word>
struct Product {
  Word high;
  Word low;
};

[[gnu::always_inline]] constexpr Product<u64> multiply(u64 a, u64 b) {
  const u128 product = u128{a} * b;
  return {static_cast<u64>(product >> 64), static_cast<u64>(product)};
}

// None of these sums can overflow.
[[gnu::always_inline]] constexpr Product<u128> multiply(u128 a, u128 b) {
  const auto low = [](u128 n) { return u128{static_cast<u64>(n)}; };
  const u128 lowest = low(a) * low(b);
  const u128 first_middle = (a >> 64) * low(b) + (lowest >> 64);
  const u128 second_middle = low(a) * (b >> 64) + low(first_middle);
  const u128 high = (a >> 64) * (b >> 64) + (first_middle >> 64) + (second_middle >> 64);
  return {high, second_middle << 64 | low(lowest)};
}

template <class WordType>
struct Montgomery {
  using Word = WordType;

  Word n;
  Word inverse;
  Word one;

  [[gnu::always_inline]] static Montgomery of(Word odd) {
    return {odd, inverse_mod_word(odd), (0 - odd) % odd};
  }

  [[gnu::always_inline]] Word sub(Word a, Word b) const {
    const Word difference = a - b;
    if constexpr (sizeof(Word) == sizeof(u64)) {
      u64 wrapped = difference + n;
      asm("" : "+r"(wrapped));  // with both sides ready, compilers pick a conditional move over a branch
      return a < b ? wrapped : difference;
    } else {
      return difference + (n & mask_if(a < b));
    }
  }
  [[gnu::always_inline]] Word add(Word a, Word b) const { return sub(a, n - b); }

  // The high half of the multiple of n that has this low half.
  [[gnu::always_inline]] Word cancelling(Word low) const { return multiply(low * inverse, n).high; }

  // One factor may be any word.
  [[gnu::always_inline]] Word mul(Word a, Word b) const {
    const auto [high, low] = multiply(a, b);
    return sub(high, cancelling(low));
  }

  [[gnu::always_inline]] Word square(Word a) const { return mul(a, a); }

  // a * b - c. The subtraction goes on beside the reduction.
  [[gnu::always_inline]] Word mul_sub(Word a, Word b, Word c) const {
    const auto [high, low] = multiply(a, b);
    return sub(sub(high, c), cancelling(low));
  }

  // A residue times a plain number.
  [[gnu::always_inline]] Word scaled(Word a, u32 factor) const {
    if constexpr (sizeof(Word) == sizeof(u64)) return static_cast<u64>(u128{a} * factor % n);
    Word sum = 0;
    for (; factor != 0; factor /= 2, a = add(a, a)) sum = add(sum, a & mask_if(factor % 2 == 1));
    return sum;
  }

  // A choice by a mask, which no compiler turns back into a branch.
  [[gnu::always_inline]] static Word mask_if(bool condition) {
    i64 mask = condition ? -1 : 0;
    if constexpr (sizeof(Word) > sizeof(u64)) asm("" : "+r"(mask));
    return static_cast<Word>(mask);
  }
};

// For a modulus below R / 16, nothing need be reduced. A product is below 2 n, if its factors are no more than
// a sum or a difference of such products.
template <class Word>
struct LooseMontgomery : Montgomery<Word> {
  static bool suits(Word modulus) { return modulus >> (8 * sizeof(Word) - 4) == 0; }

  [[nodiscard, gnu::always_inline]] static Word add(Word a, Word b) { return a + b; }
  [[nodiscard, gnu::always_inline]] Word sub(Word a, Word b) const { return a + 2 * this->n - b; }
  [[nodiscard, gnu::always_inline]] Word mul(Word a, Word b) const {
    const auto [high, low] = multiply(a, b);
    return high + this->n - this->cancelling(low);
  }
  [[nodiscard, gnu::always_inline]] Word square(Word a) const { return mul(a, a); }
};

// a^2, doubled if the mask is all ones. The doubling goes on beside the reduction, and so adds no latency.
[[gnu::always_inline]] inline u64 square_and_double(const Montgomery<u64>& m, u64 a, u64 mask) {
  const auto [high, low] = multiply(a, a);
  const u64 quotient = low * (m.inverse + (m.inverse & mask));
  const u64 doubled = m.add(high, (high + (low >> 63)) & mask);
  u64 raised = doubled + m.n;  // this too is ready before the last product is
  asm("" : "+r"(raised));
  const u64 multiple = multiply(quotient, m.n).high;
  u64 wrapped = raised - multiple;
  asm("" : "+r"(wrapped));
  return doubled < multiple ? wrapped : doubled - multiple;
}

}  // namespace sievekit::detail
