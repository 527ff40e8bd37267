// The bitmap in which every sieve hands over its primes: bit j of byte k stands for 30k + kResidues30[j].
#pragma once

#include <array>

#include "kernels/types.hpp"

namespace sievekit::detail {

inline constexpr std::array<u8, 8> kResidues30{1, 7, 11, 13, 17, 19, 23, 29};

// The mask of n's bit in its byte, by n % 30; zero for multiples of 2, 3 and 5.
inline constexpr std::array<u8, 30> kMask30 = [] {
  std::array<u8, 30> masks{};
  for (size_t bit = 0; bit < 8; ++bit) masks[kResidues30[bit]] = static_cast<u8>(1U << bit);
  return masks;
}();

}  // namespace sievekit::detail
