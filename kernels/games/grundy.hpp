// Which Sprague-Grundy values a group of neighbouring heaps can reach. One move takes the whole group to
// another run of neighbours, so it costs one contiguous read.
//
//   or_windows  For one value. Each heap is a bit; a move is a vector OR.
//   mark_rows   For all values. Each value has a row of flags in L1, one for each heap; a move is a store a
//   heap. find_xors   For splits: which of a few wanted values are the XOR of a pair of parts, 16 pairs a
//   comparison.
#pragma once

#include <array>

#include "kernels/common.hpp"

namespace sievekit::detail::loops {

template <class Vector, size_t kBytes>
SIEVEKIT_LOOP void or_window(const u8* heaps, std::span<const u32> moves, u8* reached) {
  constexpr size_t kRegisters = kBytes / sizeof(Vector);
  std::array<Vector, kRegisters> sum;
#pragma GCC unroll 16
  for (size_t i = 0; i < kRegisters; ++i) {
    Vector bytes;
    std::memcpy(&bytes, reached + i * sizeof bytes, sizeof bytes);
    sum[i] = bytes;
  }
  for (const u32 move : moves) {
    const u8* from = heaps - move;
    pin(from);
#pragma GCC unroll 16
    for (size_t i = 0; i < kRegisters; ++i) {
      Vector bytes;
      std::memcpy(&bytes, from + i * sizeof bytes, sizeof bytes);
      sum[i] |= bytes;
    }
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < kRegisters; ++i) {
    const Vector bytes = sum[i];
    std::memcpy(reached + i * sizeof bytes, &bytes, sizeof bytes);
  }
}

template <class Vector>
SIEVEKIT_LOOP void or_windows(const u8* heaps, std::span<const u32> moves, std::span<u8> reached) {
  constexpr size_t kWide = std::min<size_t>(16 * sizeof(Vector), 512);
  size_t at = 0;
  for (; at + kWide <= reached.size(); at += kWide) or_window<Vector, kWide>(heaps + at, moves, &reached[at]);
  for (; at < reached.size(); at += kGroupHeaps)
    or_window<Vector, kGroupHeaps>(heaps + at, moves, &reached[at]);
}

SIEVEKIT_LOOP void mark_moves(const u16* heaps, std::span<const u32> moves, const u16* xors, u8* rows) {
  constexpr size_t kScale = 8;  // the rest of a row's size is the scale of the address
  for (size_t k = 0; k < moves.size(); ++k) {
    const u16* const from = heaps - moves[k];
    const u64 flip = xors[k] * (kMax64 / 0xFFFF);
    // Whole words, loaded before any store: a quarter faster than a load for each heap.
#pragma GCC unroll 2
    for (size_t j = 0; j < kGroupHeaps; j += 32) {
      std::array<u64, 8> words;
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) {
        u64 word = 0;
        std::memcpy(&word, from + j + 4 * i, sizeof word);
        words[i] = (word ^ flip) * kScale;
        pin(words[i]);
      }
#pragma GCC unroll 32
      for (size_t i = 0; i < 32; ++i) {
        const size_t row =
            i % 4 == 1 ? static_cast<u32>(words[i / 4]) >> 16 : words[i / 4] >> (i % 4 * 16) & 0xFFFF;
        rows[row * (kGroupHeaps / kScale) + j + i] = 1;
      }
    }
  }
}

template <class Vector>
SIEVEKIT_LOOP void mark_rows(const u16* heaps, std::span<const u32> moves, const u16* xors, u8* rows,
                             const Reached& out) {
  mark_moves(heaps, moves, xors, rows);
  for (size_t group = 0; group < out.value_groups; ++group) {
    for (size_t at = 0; at < kGroupHeaps; at += sizeof(Vector)) {
      u8* const to = out.bytes + group * out.spacing + at;
      Vector sum{};
#pragma GCC unroll 8
      for (u32 bit = 0; bit < 8; ++bit) {
        u8* const row = rows + (8 * group + bit) * kGroupHeaps + at;
        Vector flags;
        std::memcpy(&flags, row, sizeof flags);
        std::memset(row, 0, sizeof flags);
        sum |= flags << bit;
      }
      std::memcpy(to, &sum, sizeof sum);
    }
  }
}

// Set::any(&v) tells whether a vector has a bit set.
template <class Set>
SIEVEKIT_LOOP size_t find_xors(const u16* left, const u16* right, size_t pairs, std::span<u16> wanted) {
  using Halves = typename Set::Halves;
  constexpr size_t kLanes = sizeof(Halves) / 2;
  constexpr size_t kRegisters = 12;  // the others hold the wanted value and the matches
  size_t count = wanted.size();
  size_t at = 0;
  for (; at + kRegisters * kLanes <= pairs && count != 0; at += kRegisters * kLanes) {
    std::array<Halves, kRegisters> xors;
#pragma GCC unroll 12
    for (size_t i = 0; i < kRegisters; ++i) {
      Halves a;
      Halves b;
      std::memcpy(&a, left + at + i * kLanes, sizeof a);
      std::memcpy(&b, right + at + i * kLanes, sizeof b);
      xors[i] = a ^ b;
    }
    size_t kept = 0;
    for (size_t k = 0; k < count; ++k) {
      const u16 value = wanted[k];
      Halves matches{};
#pragma GCC unroll 12
      for (size_t i = 0; i < kRegisters; ++i) matches |= reinterpret_cast<Halves>(xors[i] == value);
      wanted[kept] = value;
      kept += Set::any(&matches) ? 0 : 1;
    }
    count = kept;
  }
  size_t kept = 0;
  for (const u16 value : wanted.first(count)) {
    u16 matches = 0;
    for (size_t i = at; i < pairs; ++i) matches |= static_cast<u16>((left[i] ^ right[i]) == value);
    if (matches == 0) wanted[kept++] = value;
  }
  return kept;
}

}  // namespace sievekit::detail::loops
