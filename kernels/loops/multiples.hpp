// The hits of large primes, which keep no state. For each prime p:
//
//   locate   r = origin mod (p * 2310) tells which multipliers m put p * m - r inside the window;
//   expand   those coprime to 2310 are a run of a table, so eight hits cost one vector multiply;
//   address  each hit becomes a block and a row in it, ready for `scatter` to put in that block's bin.
//
// Hits are odd, and are halved so that a window of 2^33 numbers fits 32 bits.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/loops/strike.hpp"

namespace sievekit::detail::loops {

inline constexpr size_t kLocateBatch = 128;

// Multipliers first[i] to end[i] - 1 hit the window, at base[i] + p * (m - 1) / 2 in wrapping arithmetic.
struct Located {
  std::array<u32, kLocateBatch> first;
  std::array<u32, kLocateBatch> end;
  std::array<u32, kLocateBatch> base;
};

using Locate = void (*)(const MultiplesWindow& window, std::span<const u64> primes, Located& out);

SIEVEKIT_LOOP void locate_one(const MultiplesWindow& window, u64 prime, Located& out, size_t i) {
  const u64 past = window.origin % (prime * kMultiplierWheel);
  out.first[i] = static_cast<u32>((past + prime - 1) / prime);
  out.end[i] = static_cast<u32>((past + window.width + prime - 1) / prime);
  out.base[i] = static_cast<u32>(prime / 2 - past / 2);
}

template <u32 kClasses>
SIEVEKIT_LOOP void address(std::span<u32> hits, u32 block_shift) {
  const u32 row_mask = (1U << block_shift) - 1;
  for (u32& hit : hits) {
    const u32 row = hit / kClasses;
    const u32 in_block = row & row_mask;
    hit = (row - in_block) * kClasses + ((hit - row * kClasses) << block_shift) + in_block;
  }
}

template <class Vector, Locate kLocate>
SIEVEKIT_LOOP size_t multiples(const MultiplesWindow& window, std::span<const u64> primes, u32* hits) {
  constexpr size_t kLanes = sizeof(Vector) / 4;
  const u32* const rank = window.rank;
  const u32* const half = window.half;
  size_t found = 0;
  Located located;
  for (size_t at = 0; at < primes.size(); at += kLocateBatch) {
    const auto batch = primes.subspan(at, std::min(kLocateBatch, primes.size() - at));
    kLocate(window, batch, located);
    for (size_t i = 0; i < batch.size(); ++i) {
      const size_t first = rank[located.first[i]];
      const size_t count = rank[located.end[i]] - first;
      const auto prime = static_cast<u32>(batch[i]);
      const u32 base = located.base[i];
      size_t done = 0;
      do {
        Vector v;
        std::memcpy(&v, half + first + done, sizeof v);
        v = v * prime + base;
        std::memcpy(hits + found + done, &v, sizeof v);
        done += kLanes;
      } while (done < count);
      found += count;
    }
  }
  if (window.wheel == 30) address<15>({hits, found}, window.block_shift);
  if (window.wheel == 210) address<105>({hits, found}, window.block_shift);
  if (window.wheel == 2310) address<1155>({hits, found}, window.block_shift);
  return found;
}

// Copies a stage to memory that will not be read soon, if possible without fetching it first.
using Flush = void (*)(const u32* stage, u32* bin);

// Eight cursors are moved before any hit is stored: a load that follows a store whose address is still
// unknown has to wait for it, which measures three times slower.
template <Flush kFlush, size_t kCount>
SIEVEKIT_LOOP void stage_hits(const u32* hits, u32** cursors, u32 shift, const Bins& bins) {
  std::array<size_t, kCount> keys;
  std::array<u32*, kCount> places;
#pragma GCC unroll 8
  for (size_t j = 0; j < kCount; ++j) {
    keys[j] = hits[j] >> shift;
    pin(keys[j]);
  }
#pragma GCC unroll 8
  for (size_t j = 0; j < kCount; ++j) {
    places[j] = cursors[keys[j]]++;
    pin(places[j]);
  }
#pragma GCC unroll 8
  for (size_t j = 0; j < kCount; ++j) *places[j] = hits[j];
#pragma GCC unroll 8
  for (size_t j = 0; j < kCount; ++j) {
    if (staged(places[j]) != kStageHits - 1) [[likely]]
      continue;
    const size_t key = *places[j] >> shift;
    u32* const stage = places[j] - (kStageHits - 1);
    if (u32& count = bins.counts[key]; count < bins.capacity) {
      kFlush(stage, bins.bins[key] + count);
      count += kStageHits;
    } else {
      bins.overflow(bins.context, stage);
    }
    std::memcpy(stage, stage + kStageHits, 8 * sizeof(u32));
    cursors[key] -= kStageHits;
  }
}

template <Flush kFlush>
SIEVEKIT_LOOP void scatter(std::span<const u32> hits, const Bins& bins) {
  u32** const cursors = bins.cursors;
  const u32 shift = bins.block_shift;
  const u32* hit = hits.data();
  for (const u32* end = hit + hits.size() / 8 * 8; hit != end; hit += 8)
    stage_hits<kFlush, 8>(hit, cursors, shift, bins);
  for (; hit != hits.data() + hits.size(); ++hit) stage_hits<kFlush, 1>(hit, cursors, shift, bins);
}

// Fetching the next block in order, a few lines for every few hits, overlaps memory's time with L2's.
SIEVEKIT_LOOP void apply_fetching(u32* plane, std::span<const u32> hits, u32 mask,
                                  std::span<const u32> upcoming) {
  constexpr size_t kStep = 32;
  constexpr size_t kLine = 16;
  const size_t steps = hits.size() / kStep;
  const size_t lines = steps == 0 ? 0 : std::min<size_t>((upcoming.size() / kLine + steps - 1) / steps, kStep);
  size_t word = 0;
  for (size_t step = 0; step < steps; ++step) {
    for (const size_t end = std::min(word + lines * kLine, upcoming.size()); word < end; word += kLine) {
      __builtin_prefetch(&upcoming[word], 0, 2);
    }
    __builtin_prefetch(hits.data() + std::min((step + 8) * kStep, hits.size() - kStep));
    __builtin_prefetch(hits.data() + std::min((step + 8) * kStep, hits.size() - kStep) + kLine);
    apply(plane, hits.subspan(step * kStep, kStep), mask);
  }
  apply(plane, hits.subspan(steps * kStep), mask);
}

}  // namespace sievekit::detail::loops
