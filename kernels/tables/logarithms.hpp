// Sieving to the square root leaves a number with at most one prime factor unfound. Where only its presence
// matters, a cell adds up rough logarithms of the prime powers that are found, and falls short if there is one
// (Lioen and van de Lune, "Systematic computations on Mertens' conjecture and Dirichlet's divisor problem by
// vectorized sieving", 1994).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "kernels/types.hpp"

namespace sievekit::detail::logarithms {

// A logarithm counts 7 for four bits, so no number's total passes 112, and the top bit of a byte is free.
inline constexpr u32 kPerFourBits = 7;

// A block must be sieved this far, unless it ends sooner. A smaller factor could hide in the rounding.
inline constexpr u64 kMinSievingLimit = 4096;

// The logarithm of prime^exponent, rounded down to the parity of the exponent. The bits of a float give it
// within 0.09 of a bit, so it is too low by less than 2.16.
inline u8 of(float power, u32 exponent) {
  constexpr int kFractionBits = 23;
  const u32 bits = std::bit_cast<u32>(power) - std::bit_cast<u32>(1.0F);
  const u32 rounded_down = kPerFourBits * bits >> (kFractionBits + 2);
  return static_cast<u8>(rounded_down - ((rounded_down ^ exponent) & 1U));
}

// A number from 2^bits to 2^(bits + 1) has an unfound factor just if its total is below this.
constexpr u8 least_whole_total(u32 bits) {
  const u32 allowance = std::max(18U, 3 * bits / 4);
  return static_cast<u8>(std::max(kPerFourBits * bits / 4, allowance) - allowance);
}

constexpr bool tells_all_numbers_apart() {
  constexpr std::array<u64, 16> kPrimes{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
  for (u32 bits = 12; bits < 64; ++bits) {
    u32 most_primes = 0;
    for (u128 product = kPrimes[0]; product >> (bits + 1) == 0;) product *= kPrimes[++most_primes];
    const double unfound_bits = std::max(12.0, bits / 2.0);
    const double lowest_whole = kPerFourBits / 4.0 * bits - 2.16 * most_primes;
    const double highest_short = kPerFourBits / 4.0 * (bits + 1 - unfound_bits);
    if (lowest_whole < least_whole_total(bits) || highest_short + 0.1 > least_whole_total(bits)) return false;
  }
  return true;
}
static_assert(kMinSievingLimit == 1 << 12 && tells_all_numbers_apart());

// A run of cells that share that bound.
struct Octave {
  size_t end;
  u8 least_whole;
};

// The one that goes on from the cell `begin`, where the cells stand for first, first + stride, and so on.
inline Octave octave_from(size_t begin, u64 first, u64 stride, size_t cells) {
  const u64 number = first + stride * begin;
  const int zeros = std::countl_zero(number);
  const u64 left_in_octave = ((kMax64 >> zeros) - number) / stride + 1;
  const size_t end = begin + std::min<u64>(left_in_octave, cells - begin);
  return {end, number < kMinSievingLimit ? u8{0} : least_whole_total(static_cast<u32>(63 - zeros))};
}

}  // namespace sievekit::detail::logarithms
