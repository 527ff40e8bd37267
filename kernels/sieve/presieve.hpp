// The smallest primes cross off so many bits that it is cheaper to OR together their pre-sieve buffers, which
// repeat. That is done in registers, and each part of the tile is stored once.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/common.hpp"

namespace sievekit::detail::loops {

template <class Vector>
SIEVEKIT_LOOP void presieve(std::span<u32> tile, const u8* table, std::span<PresieveBuffer> buffers) {
  constexpr size_t kRegisters = std::min<size_t>(16, kPlaneStep / sizeof(Vector));
  constexpr size_t kBytes = kRegisters * sizeof(Vector);
  for (size_t word = 0; word < tile.size(); word += kPlaneStep / 4) {
    for (size_t part = 0; part < kPlaneStep; part += kBytes) {
      std::array<Vector, kRegisters> sum{};
      for (PresieveBuffer& buffer : buffers) {
        const u8* from = table + buffer.start + buffer.phase + part;
#pragma GCC unroll 16
        for (size_t i = 0; i < kRegisters; ++i) {
          Vector bytes;
          std::memcpy(&bytes, from + i * sizeof bytes, sizeof bytes);
          sum[i] |= bytes;
        }
        if (part + kBytes == kPlaneStep) {
          u32 phase = buffer.phase + buffer.advance;
          u32 wrapped = phase - buffer.period;
          pin(wrapped);  // or g++ spills a sum to do this in a vector register
          phase = std::min(phase, wrapped);
          pin(phase);
          buffer.phase = phase;
        }
      }
#pragma GCC unroll 16
      for (size_t i = 0; i < kRegisters; ++i) {
        const Vector bytes = sum[i];
        std::memcpy(&tile[word + (part + i * sizeof bytes) / 4], &bytes, sizeof bytes);
      }
    }
  }
}

}  // namespace sievekit::detail::loops
