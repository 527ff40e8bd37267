// Each sieving prime's first multiple in a plane. No state passes between planes, so any worker can take any.
#pragma once

#include <algorithm>

#include "kernels/common.hpp"

namespace sievekit::detail::loops {

// Brings a number from -prime to 2 * prime - 1 into the range from 0 to prime - 1. A negative one has wrapped,
// and so is the larger.
SIEVEKIT_LOOP u32 reduced(u32 number, u32 prime) {
  number = std::min(number, number + prime);
  return std::min(number, number - prime);
}

// Doubles give a quotient below 2^48 to within one, and the remainder is then exact in wrapping 32-bit
// arithmetic. That vectorises, so only the few primes with larger quotients take an integer division.
SIEVEKIT_LOOP void first_multiples(const ResidueSteps& steps, const u32* zero, u32 residue, u64 row,
                                   u32* __restrict out) {
  constexpr int kQuotientBits = 48;
  constexpr double kRounder = 0x1.8p52;  // adding it rounds to a whole number, which then fills the low bits
  const std::span<const u32> primes = steps.primes;
  const u32* const step = steps.step;
  const auto zero_of = [zero](size_t i) { return zero != nullptr ? zero[i] : 0; };

  size_t i = 0;
  for (; i < primes.size() && primes[i] <= row >> kQuotientBits; ++i) {
    const u64 start = zero_of(i) + u64{residue} * step[i] + primes[i];
    out[i] = static_cast<u32>((start - row % primes[i]) % primes[i]);
  }
  for (; i < primes.size(); ++i) {
    const double shift = static_cast<double>(residue) * static_cast<i32>(step[i]) - static_cast<double>(row);
    const auto quotient = static_cast<u32>(std::bit_cast<u64>(shift / static_cast<i32>(primes[i]) + kRounder));
    const u32 remainder = residue * step[i] - static_cast<u32>(row) - quotient * primes[i];
    out[i] = reduced(zero_of(i) + remainder, primes[i]);
  }
}

// A float gives the quotient to within one; the remainder is then exact in wrapping 32-bit arithmetic.
SIEVEKIT_LOOP void shift_residue(const ResidueSteps& steps, const u32* base, u32 residue, u32* __restrict out) {
  const auto scale = static_cast<float>(residue);
  for (size_t i = 0; i < steps.primes.size(); ++i) {
    const u32 prime = steps.primes[i];
    const float ratio =
        static_cast<float>(static_cast<i32>(steps.step[i])) / static_cast<float>(static_cast<i32>(prime));
    const auto quotient = static_cast<u32>(static_cast<i32>(scale * ratio + 0.5F));  // NOLINT(*-roundings)
    out[i] = reduced(base[i] + residue * steps.step[i] - quotient * prime, prime);
  }
}

}  // namespace sievekit::detail::loops
