// What the files for AVX2 and AVX-512 have in common.
//
// Functions carry a target attribute and no file has a -m flag: with one, its copies of inline library
// functions could be linked into code for older CPUs.
#pragma once

#include <immintrin.h>

#include "kernels/common.hpp"

#define SIEVEKIT_AVX2 [[gnu::target("avx2,bmi,bmi2,fma,popcnt")]]

namespace sievekit::detail {

// For each 8-bit mask, the positions of its set bits, a byte each.
inline constexpr auto kCompress = [] {
  std::array<u64, 256> table{};
  for (size_t mask = 0; mask < 256; ++mask) {
    for (u64 lane = 8; lane-- > 0;) {
      if ((mask >> lane & 1U) != 0) table[mask] = table[mask] << 8 | lane;
    }
  }
  return table;
}();

SIEVEKIT_AVX2 inline __m256i load(const void* from) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}
SIEVEKIT_AVX2 inline void store(void* to, __m256i v) { _mm256_storeu_si256(static_cast<__m256i*>(to), v); }
SIEVEKIT_AVX2 inline __m128i load4(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}
SIEVEKIT_AVX2 inline void store4(void* to, __m128i v) { _mm_storeu_si128(static_cast<__m128i*>(to), v); }

// A bit for each 32-bit lane in which the comparison holds.
SIEVEKIT_AVX2 inline u32 mask_of(__m256i comparison) {
  return static_cast<u32>(_mm256_movemask_ps(_mm256_castsi256_ps(comparison)));
}

// Stores the lanes that the mask has, and returns their end. It writes all eight places.
SIEVEKIT_AVX2 inline u32* store_lanes(u32* out, __m256i lanes, u32 mask) {
  const __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(&kCompress[mask]));
  store(out, _mm256_permutevar8x32_epi32(lanes, order));
  return out + __builtin_popcount(mask);
}

}  // namespace sievekit::detail
