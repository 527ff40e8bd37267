// From planes to a mod-30 bitmap, and from that to numbers, with no branch that depends on the bits.
#pragma once

#include <array>

#include "kernels/common.hpp"
#include "kernels/sieve/wheel30.hpp"

namespace sievekit::detail::loops {

SIEVEKIT_LOOP u64 count_ones(std::span<const u8> bytes) {
  u64 ones = 0;
  size_t i = 0;
#pragma GCC unroll 4
  for (; i + 8 <= bytes.size(); i += 8) {
    u64 word = 0;
    std::memcpy(&word, &bytes[i], 8);
    ones += static_cast<u64>(__builtin_popcountll(word));
  }
  for (; i < bytes.size(); ++i) ones += static_cast<u64>(__builtin_popcount(bytes[i]));
  return ones;
}

// No counter overflows, so four can be added as one word.
template <class Vector>
SIEVEKIT_LOOP void add_bits(std::span<const u8> bytes, u8* counters, size_t spacing) {
  constexpr u32 kLowBitOfEachByte = 0x01010101;
  const size_t whole = bytes.size() / sizeof(Vector) * sizeof(Vector);
  for (u32 bit = 0; bit < 8; ++bit, counters += spacing) {
    for (size_t i = 0; i < whole; i += sizeof(Vector)) {
      Vector bits;
      Vector sums;
      std::memcpy(&bits, &bytes[i], sizeof bits);
      std::memcpy(&sums, counters + i, sizeof sums);
      sums += bits >> bit & kLowBitOfEachByte;
      std::memcpy(counters + i, &sums, sizeof sums);
    }
    for (size_t i = whole; i < bytes.size(); ++i) counters[i] += static_cast<u8>(bytes[i] >> bit & 1U);
  }
}

// Three rounds of masked swaps transpose the 8 by 8 bits that eight planes hold at each byte position.
// Vector k then has row 8i + k in byte i, and `Zip` stores the eight vectors' bytes in turn.
template <class Vector, void (*kZip)(const Vector* rows, u8* out)>
SIEVEKIT_LOOP void interleave(const u32* planes, size_t count, size_t spacing, size_t rows, u8* bitmap) {
  constexpr std::array<u32, 5> kLowBits{0, 0x55555555, 0x33333333, 0, 0x0F0F0F0F};
  for (size_t row = 0; row < rows; row += 8 * sizeof(Vector)) {
    std::array<Vector, 8> v;
#pragma GCC unroll 8
    for (size_t k = 0; k < 8; ++k) {
      Vector crossed = ~Vector{};
      if (k < count) std::memcpy(&crossed, planes + k * spacing + row / 32, sizeof crossed);
      v[k] = ~crossed;
    }
#pragma GCC unroll 3
    for (u32 round = 0; round < 3; ++round) {
      const u32 gap = 1U << round;
#pragma GCC unroll 8
      for (u32 k = 0; k < 8; ++k) {
        if ((k & gap) != 0) continue;
        const Vector swapped = ((v[k] >> gap) ^ v[k + gap]) & kLowBits[gap];
        v[k + gap] ^= swapped;
        v[k] ^= swapped << gap;
      }
    }
    kZip(v.data(), bitmap + row);
  }
}

struct ByteContents {
  alignas(16) std::array<std::array<u16, 8>, 256> residues;
  std::array<u8, 256> count;
};

inline constexpr ByteContents kByteContents = [] {
  ByteContents table{};
  for (size_t byte = 0; byte < 256; ++byte) {
    for (size_t bit = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1U) != 0) table.residues[byte][table.count[byte]++] = kResidues30[bit];
    }
  }
  return table;
}();

// Each byte stores eight offsets and keeps as many as it has bits. All loads
// come first: they would wait for the stores' addresses.
template <class Set, size_t kBytes>
SIEVEKIT_LOOP u16* unpack(const u8* bytes, U16x8& base, u16* out) {
  std::array<U16x8, kBytes> offsets;
  std::array<size_t, kBytes> counts;
#pragma GCC unroll 8
  for (size_t i = 0; i < kBytes; ++i, base += 30) {
    size_t doubled = 2 * size_t{bytes[i]};  // an address can scale by 8, not by 16
    pin(doubled);
    U16x8 residues;
    std::memcpy(&residues, reinterpret_cast<const u8*>(kByteContents.residues.data()) + 8 * doubled,
                sizeof residues);
    offsets[i] = residues + base;
    counts[i] = Set::kCountsBits ? static_cast<size_t>(__builtin_popcountll(doubled))
                                 : kByteContents.count[doubled / 2];
  }
  asm volatile("" ::: "memory");
#pragma GCC unroll 8
  for (size_t i = 0; i < kBytes; out += counts[i++]) {
    const U16x8 stored = offsets[i];
    std::memcpy(out, &stored, sizeof stored);
    pin(out);
  }
  return out;
}

// A set may have `unpack_words`, its own way with whole 64-bit words.
template <class Set>
SIEVEKIT_LOOP size_t extract_offsets(std::span<const u8> bitmap, u16* out) {
  u16* end = out;
  U16x8 base{};
  size_t at = 0;
  if constexpr (requires { Set::unpack_words; }) {
    at = bitmap.size() / 8 * 8;
    end = Set::unpack_words(bitmap.first(at), end);
    base += static_cast<u16>(30 * at);
  } else {
    for (; at + 8 <= bitmap.size(); at += 8) end = unpack<Set, 8>(&bitmap[at], base, end);
  }
  for (; at < bitmap.size(); ++at) end = unpack<Set, 1>(&bitmap[at], base, end);
  return static_cast<size_t>(end - out);
}

// Set::widen(offsets, origin, out) writes origin + offset for Set::kWidened offsets.
template <class Set>
SIEVEKIT_LOOP size_t extract(std::span<const u8> bitmap, u64 origin, u64* out) {
  std::array<u16, 8 * kExtractBytes + kOverrun> offsets;
  const size_t found = extract_offsets<Set>(bitmap, offsets.data());
  size_t i = 0;
#pragma GCC unroll 4
  for (; i + Set::kWidened <= found; i += Set::kWidened) Set::widen(&offsets[i], origin, out + i);
  for (; i < found; ++i) out[i] = origin + offsets[i];
  return found;
}

}  // namespace sievekit::detail::loops
