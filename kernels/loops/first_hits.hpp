// Where each prime first hits a plane. No state passes between planes, so any thread can take any of them.
#pragma once

#include <algorithm>

#include "kernels/loops/common.hpp"

namespace sievekit::detail::loops {

SIEVEKIT_LOOP void anchor(std::span<const u32> primes, const u32* zero, u64 row, u32* out) {
  for (size_t i = 0; i < primes.size(); ++i) {
    const u32 hit = zero[i] - static_cast<u32>(row % primes[i]);
    out[i] = std::min(hit, hit + primes[i]);
  }
}

// A float gives the quotient to within one; the remainder is then exact in wrapping 32-bit arithmetic.
SIEVEKIT_LOOP void shift(const ClassSteps& steps, const u32* base, u32 classes, u32* __restrict out) {
  const auto scale = static_cast<float>(classes);
  for (size_t i = 0; i < steps.primes.size(); ++i) {
    const u32 prime = steps.primes[i];
    const auto quotient =
        static_cast<u32>(static_cast<i32>(scale * steps.ratio[i] + 0.5F));  // NOLINT(*-roundings)
    u32 hit = base[i] + classes * steps.step[i] - quotient * prime;
    hit = std::min(hit, hit + prime);
    out[i] = std::min(hit, hit - prime);
  }
}

}  // namespace sievekit::detail::loops
