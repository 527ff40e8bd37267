// Arithmetic modulo an odd 64-bit number without division (Montgomery, 1985). A residue x is held as x * 2^64
// mod n.
#pragma once

#include "kernels/types.hpp"

namespace sievekit::detail {

// 1 / odd modulo 2^64. Each Newton step doubles the five bits that the first guess has right.
[[gnu::always_inline]] constexpr u64 inverse_mod_word(u64 odd) {
  u64 inverse = (3 * odd) ^ 2U;
  for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

struct Montgomery {
  u64 n;
  u64 inverse;
  u64 one;

  [[gnu::always_inline]] static Montgomery of(u64 odd) { return {odd, inverse_mod_word(odd), (0 - odd) % odd}; }

  [[gnu::always_inline]] u64 sub(u64 a, u64 b) const {
    const u64 difference = a - b;
    u64 wrapped = difference + n;
    asm("" : "+r"(wrapped));  // with both sides ready, compilers pick a conditional move over a branch
    return a < b ? wrapped : difference;
  }

  [[gnu::always_inline]] u64 add(u64 a, u64 b) const { return sub(a, n - b); }

  [[gnu::always_inline]] u64 mul(u64 a, u64 b) const {
    const u128 product = u128{a} * b;
    const u64 quotient = static_cast<u64>(product) * inverse;
    return sub(static_cast<u64>(product >> 64), static_cast<u64>(u128{quotient} * n >> 64));
  }

  // a * b - c. The subtraction goes on beside the reduction.
  [[gnu::always_inline]] u64 mul_sub(u64 a, u64 b, u64 c) const {
    const u128 product = u128{a} * b;
    const u64 quotient = static_cast<u64>(product) * inverse;
    return sub(sub(static_cast<u64>(product >> 64), c), static_cast<u64>(u128{quotient} * n >> 64));
  }

  // a^2, doubled if the mask is all ones. The doubling goes on beside the reduction, and so adds no latency.
  [[gnu::always_inline]] u64 square_and_double(u64 a, u64 mask) const {
    const u128 square = u128{a} * a;
    const auto high = static_cast<u64>(square >> 64);
    const u64 quotient = static_cast<u64>(square) * (inverse + (inverse & mask));
    const u64 doubled = add(high, (high + (static_cast<u64>(square) >> 63)) & mask);
    u64 raised = doubled + n;  // this too is ready before the last product is
    asm("" : "+r"(raised));
    const auto multiple = static_cast<u64>(u128{quotient} * n >> 64);
    u64 wrapped = raised - multiple;
    asm("" : "+r"(wrapped));
    return doubled < multiple ? wrapped : doubled - multiple;
  }
};

}  // namespace sievekit::detail
