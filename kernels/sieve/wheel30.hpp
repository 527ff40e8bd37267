// The bitmap in which every sieve hands over its primes: bit j of byte k stands for 30k + kResidues30[j].
#pragma once

#include <array>
#include <cstring>
#include <span>

#include "kernels/types.hpp"

namespace sievekit::detail {

inline constexpr std::array<u8, 8> kResidues30{1, 7, 11, 13, 17, 19, 23, 29};

// What a bit stands for, with bits and numbers both counted from the bitmap's start.
constexpr u64 number_at_bit(u64 bit) { return bit / 8 * 30 + kResidues30[bit % 8]; }

// The mask of n's bit in its byte, by n % 30; zero for multiples of 2, 3 and 5.
inline constexpr std::array<u8, 30> kMask30 = [] {
  std::array<u8, 30> masks{};
  for (size_t bit = 0; bit < 8; ++bit) masks[kResidues30[bit]] = static_cast<u8>(1U << bit);
  return masks;
}();

// Makes a bitmap from a plane of the odd numbers, 15 bits to a byte. It reads up to three bytes past those.
inline void pack_odd_numbers(const u8* plane, std::span<u8> bitmap) {
  static constexpr auto kBits = [] {
    std::array<std::array<u8, 256>, 2> table{};
    for (u32 odd = 0; odd < 15; ++odd) {
      for (u32 crossed = 0; crossed < 256; ++crossed) {
        if ((crossed >> odd % 8 & 1U) == 0) table[odd / 8][crossed] |= kMask30[2 * odd + 1];
      }
    }
    return table;
  }();
  const auto packed = [&](size_t byte) {
    u32 crossed = 0;
    std::memcpy(&crossed, plane + 15 * byte / 8, sizeof crossed);
    crossed >>= 15 * byte % 8;
    return static_cast<u8>(kBits[0][crossed & 255] | kBits[1][crossed >> 8 & 255]);
  };
  for (; bitmap.size() >= 8; bitmap = bitmap.subspan(8), plane += 15) {  // unrolled, the shifts are constants
#pragma GCC unroll 8
    for (size_t byte = 0; byte < 8; ++byte) bitmap[byte] = packed(byte);
  }
  for (size_t byte = 0; byte < bitmap.size(); ++byte) bitmap[byte] = packed(byte);
}

}  // namespace sievekit::detail
