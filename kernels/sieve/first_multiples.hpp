// Each sieving prime's first multiple in a plane. No state passes between planes, so any worker can take any.
#pragma once

#include <algorithm>

#include "kernels/common.hpp"

namespace sievekit::detail::loops {

// Starts at prime number `first`, so that it can finish what a vector loop has left.
SIEVEKIT_LOOP void first_multiples(const ResidueSteps& steps, const u32* zero, u32 residue, u64 row, u32* out,
                                   size_t first) {
  for (size_t i = first; i < steps.primes.size(); ++i) {
    const u32 prime = steps.primes[i];
    const u64 start = (zero != nullptr ? zero[i] : 0) + u64{residue} * steps.step[i];
    const auto rest = static_cast<u32>((row < start ? start - row : row - start) % prime);
    out[i] = row < start || rest == 0 ? rest : prime - rest;
  }
}

// A float gives the quotient to within one; the remainder is then exact in wrapping 32-bit arithmetic.
SIEVEKIT_LOOP void shift_residue(const ResidueSteps& steps, const u32* base, u32 residue, u32* __restrict out) {
  const auto scale = static_cast<float>(residue);
  for (size_t i = 0; i < steps.primes.size(); ++i) {
    const u32 prime = steps.primes[i];
    const auto quotient =
        static_cast<u32>(static_cast<i32>(scale * steps.ratio[i] + 0.5F));  // NOLINT(*-roundings)
    u32 multiple = base[i] + residue * steps.step[i] - quotient * prime;
    multiple = std::min(multiple, multiple + prime);
    out[i] = std::min(multiple, multiple - prime);
  }
}

}  // namespace sievekit::detail::loops
