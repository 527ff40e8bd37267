// Crossing off with plain strides. A stride p hits `bits` bits either bits / p times or once more, so every
// trip count follows from p alone and is predicted; only the last hit is in doubt, and it takes no branch.
//
//   many hits  Hits 32 apart share a mask and lie p words apart. Walking such a column costs one store a
//              hit and no shifts.
//   few hits   Eight strides go together. Their sure hits are interleaved; the doubtful ones are compressed
//              into a queue by the instruction set's `settle`, and applied in bulk.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/loops/common.hpp"

namespace sievekit::detail::loops {

// All loads come before the stores: 1.4 clock ticks a hit against 3.6 for one at a time.
SIEVEKIT_LOOP void apply(u32* plane, std::span<const u32> hits, u32 mask) {
  size_t i = 0;
  for (; i + 8 <= hits.size(); i += 8) {
    std::array<size_t, 8> bit;
#pragma GCC unroll 8
    for (size_t j = 0; j < 8; ++j) {
      bit[j] = hits[i + j] & mask;
      pin(bit[j]);
    }
#pragma GCC unroll 8
    for (size_t j = 0; j < 8; ++j) set_bit(plane, bit[j]);
  }
  for (; i < hits.size(); ++i) set_bit(plane, hits[i] & mask);
}

inline constexpr u32 kTallestColumn = 8;

// Strikes `count` columns of kHeight hits, which begin at bit, bit + stride, ...
template <u32 kHeight>
SIEVEKIT_LOOP void columns(u32* plane, size_t bit, size_t stride, u32 count) {
  size_t triple = 3 * stride;
  pin(triple);
  for (; count != 0; --count, bit += stride) {
    u32* word = plane + bit / 32;
    const u32 mask = 1U << (bit % 32);
#pragma GCC unroll 8
    for (u32 row = 0; row < kHeight; ++row) {
      if (row == 4) word += 4 * stride;
      if (row % 4 == 0) pin(word);
      word[row % 4 == 3 ? triple : row % 4 * stride] |= mask;
    }
  }
}

// Strikes fewer than 32 * kTallestColumn hits: the first hits % 32 columns are one taller than the rest.
template <u32 kHeight = 0>
SIEVEKIT_LOOP void ragged_columns(u32* plane, size_t bit, size_t stride, u32 hits) {
  if (hits / 32 == kHeight) {
    const u32 tall = hits % 32;
    columns<kHeight + 1>(plane, bit, stride, tall);
    if constexpr (kHeight > 0) columns<kHeight>(plane, bit + tall * stride, stride, 32 - tall);
  } else if constexpr (kHeight + 1 < kTallestColumn) {
    ragged_columns<kHeight + 1>(plane, bit, stride, hits);
  }
}

SIEVEKIT_LOOP void strike_one(u32* plane, u32 bits, u32 stride, u32& next) {
  constexpr u32 kFull = 32 * kTallestColumn;
  u32 hits = bits / stride;
  size_t bit = next;
  const u32 last = next + hits * stride;
  for (; hits >= kFull; hits -= kFull, bit += size_t{kFull} * stride) {
    columns<kTallestColumn>(plane, bit, stride, 32);
  }
  ragged_columns(plane, bit, stride, hits);
  const u32 inside = last < bits ? kMax32 : 0;
  plane[(last & inside) / 32] |= (inside & 1U) << (last % 32);
  next = last + (stride & inside) - bits;
}

// The first `hits` hits of each stride, four strides at a time, which is what fits the registers.
SIEVEKIT_LOOP void sure_hits(u32* plane, std::span<const u32> strides, const u32* next, u32 hits) {
  for (const u32 *four = strides.data(), *end = four + strides.size(); four != end; four += 4, next += 4) {
    std::array<size_t, 4> bit;
    std::array<size_t, 4> stride;
#pragma GCC unroll 4
    for (size_t j = 0; j < 4; ++j) {
      bit[j] = next[j];
      stride[j] = four[j];
      pin(bit[j]);
    }
#pragma GCC unroll 1
    for (u32 left = hits; left != 0; --left) {
#pragma GCC unroll 4
      for (size_t j = 0; j < 4; ++j) {
        set_bit(plane, bit[j]);
        bit[j] += stride[j];
      }
    }
  }
}

// Columns pay from a height of two.
inline constexpr u32 kColumnHits = 64;
// Strides are taken, and queued hits applied, this many at a time: enough to hide the loops' exits, few enough
// to leave L1 to the tile.
inline constexpr size_t kStrideBatch = 1024;
inline constexpr size_t kQueuedHits = 256;

// Strikes groups of eight strides that have `least` sure hits each, and at most `rounds` more. Set::settle
// queues those of one group and updates its `next`. kHits, unless it is -1, fixes least = kHits and rounds = 1.
template <class Set, int kHits>
SIEVEKIT_LOOP u32* strike_groups(u32* plane, u32 bits, std::span<const u32> strides, u32* next, u32 least,
                                 u32 rounds, u32* tail) {
  if constexpr (kHits >= 0) {
    least = kHits;
    rounds = 1;
  }
  // With a variable count the registers do not hold both steps, and every spill would be one more store.
  if (kHits < 0 && least != 0)
    Set::template entry<sure_hits, void>(plane, strides, static_cast<const u32*>(next), least);
  for (size_t i = 0; i < strides.size(); i += 8) {
    if (kHits > 0) sure_hits(plane, strides.subspan(i, 8), next + i, least);
    tail = rounds == 1 ? Set::settle(&strides[i], next + i, bits, least, 1, tail)
                       : Set::settle(&strides[i], next + i, bits, least, rounds, tail);
  }
  return tail;
}

template <class Set>
SIEVEKIT_LOOP void strike(u32* plane, u32 bits, std::span<const u32> strides, u32* next) {
  // Most strides have few hits, and constants unroll. As separate functions, the loops keep their registers.
  using Groups = u32* (*)(u32*, u32, std::span<const u32>, u32*, u32, u32, u32*);
  static constexpr std::array<Groups, 4> kFixed{
      Set::template entry<strike_groups<Set, 0>>, Set::template entry<strike_groups<Set, 1>>,
      Set::template entry<strike_groups<Set, 2>>, Set::template entry<strike_groups<Set, 3>>};
  constexpr Groups kAny = Set::template entry<strike_groups<Set, -1>>;

  static_assert(kStrideBatch >= size_t{8} * kColumnHits);
  std::array<u32, kQueuedHits + kStrideBatch + 8> queue;
  u32* tail = queue.data();
  while (!strides.empty()) {
    const u32 most = bits / strides[0];
    size_t taken = 8;
    if (most >= kColumnHits || strides.size() < 8) {
      strike_one(plane, bits, strides[0], *next);
      taken = 1;
    } else if (const u32 least = bits / strides[7]; least != most) {
      tail = kAny(plane, bits, strides.first(8), next, least, most - least + 1, tail);
    } else {
      const size_t batch = std::min(kStrideBatch, strides.size() / 8 * 8);
      if (u64{strides[batch - 1]} * most <= bits) taken = batch;
      while (taken < batch && u64{strides[taken + 7]} * most <= bits) taken += 8;
      tail =
          (most < kFixed.size() ? kFixed[most] : kAny)(plane, bits, strides.first(taken), next, most, 1, tail);
    }
    strides = strides.subspan(taken);
    next += taken;
    if (tail < queue.data() + kQueuedHits && !strides.empty()) continue;
    apply(plane, {queue.data(), tail}, kMax32);
    tail = queue.data();
  }
}

}  // namespace sievekit::detail::loops
