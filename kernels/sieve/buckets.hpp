// The kernels of the bucket sieve. Its sieving primes keep no state between windows. For each prime p:
//
//   locate   With r = origin mod (2310 p), p * m - r lies in the window for an interval of multipliers m.
//   expand   Those coprime to 2310 are a run of a table, so one vector multiplication gives several multiples.
//   address  Each multiple becomes a block and a row in it, ready for `fill_buckets`.
//
// The multiples are odd, and are halved so that a window of 2^33 numbers fits 32 bits.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/sieve/cross_off.hpp"

namespace sievekit::detail::loops {

inline constexpr size_t kLocateBatch = 128;

// Multipliers first[i] to end[i] - 1 land in the window, at base[i] + p * (m - 1) / 2 in wrapping arithmetic.
struct Located {
  std::array<u32, kLocateBatch> first;
  std::array<u32, kLocateBatch> end;
  std::array<u32, kLocateBatch> base;
};

using Locate = void (*)(const MultiplesWindow& window, std::span<const u64> primes, Located& out);

SIEVEKIT_LOOP void locate_one(const MultiplesWindow& window, u64 prime, Located& out, size_t i) {
  const u64 period = prime * kMultiplierWheel;
  const auto narrow_origin = static_cast<u64>(window.origin);
  const auto past =
      static_cast<u64>(window.origin == narrow_origin ? narrow_origin % period : window.origin % period);
  out.first[i] = static_cast<u32>((past + prime - 1) / prime);
  out.end[i] = static_cast<u32>((past + window.width + prime - 1) / prime);
  out.base[i] = static_cast<u32>(prime / 2 - past / 2);
}

// Turns halved offsets from the origin into keys and rows. kClasses is half the wheel.
template <u32 kClasses>
SIEVEKIT_LOOP void address(std::span<u32> multiples, u32 block_shift) {
  const u32 row_mask = (1U << block_shift) - 1;
  for (u32& multiple : multiples) {
    const u32 row = multiple / kClasses;
    const u32 in_block = row & row_mask;
    multiple = (row - in_block) * kClasses + ((multiple - row * kClasses) << block_shift) + in_block;
  }
}

template <class Vector, Locate kLocate>
SIEVEKIT_LOOP size_t list_multiples(const MultiplesWindow& window, std::span<const u64> primes,
                                    u32* multiples) {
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
        std::memcpy(multiples + found + done, &v, sizeof v);
        done += kLanes;
      } while (done < count);
      found += count;
    }
  }
  if (window.wheel == 30) address<15>({multiples, found}, window.block_shift);
  if (window.wheel == 210) address<105>({multiples, found}, window.block_shift);
  if (window.wheel == 2310) address<1155>({multiples, found}, window.block_shift);
  return found;
}

// Copies a write buffer to memory that will not be read soon, if possible without fetching it first.
using Flush = void (*)(const u32* buffer, u32* bucket);

// Eight cursors are moved before any multiple is stored: a load that follows a store whose address is still
// unknown has to wait for it, which measures three times slower.
template <Flush kFlush, size_t kCount>
SIEVEKIT_LOOP void buffer_multiples(const u32* multiples, u32** cursors, u32 shift, const Buckets& buckets) {
  std::array<size_t, kCount> keys;
  std::array<u32*, kCount> places;
#pragma GCC unroll 8
  for (size_t j = 0; j < kCount; ++j) keys[j] = pinned<size_t>(multiples[j] >> shift);
#pragma GCC unroll 8
  for (size_t j = 0; j < kCount; ++j) places[j] = pinned(cursors[keys[j]]++);
#pragma GCC unroll 8
  for (size_t j = 0; j < kCount; ++j) *places[j] = multiples[j];
#pragma GCC unroll 8
  for (size_t j = 0; j < kCount; ++j) {
    if (buffered(places[j]) != kWriteBufferEntries - 1) [[likely]]
      continue;
    const size_t key = *places[j] >> shift;
    u32* const buffer = places[j] - (kWriteBufferEntries - 1);
    if (u32& count = buckets.counts[key]; count < buckets.capacity) {
      kFlush(buffer, buckets.buckets[key] + count);
      count += kWriteBufferEntries;
    } else {
      buckets.overflow(buckets.context, buffer);
    }
    std::memcpy(buffer, buffer + kWriteBufferEntries, 8 * sizeof(u32));
    cursors[key] -= kWriteBufferEntries;
  }
}

template <Flush kFlush>
SIEVEKIT_LOOP void fill_buckets(std::span<const u32> multiples, const Buckets& buckets) {
  u32** const cursors = buckets.cursors;
  const u32 shift = buckets.block_shift;
  const u32* multiple = multiples.data();
  for (const u32* end = multiple + multiples.size() / 8 * 8; multiple != end; multiple += 8)
    buffer_multiples<kFlush, 8>(multiple, cursors, shift, buckets);
  for (; multiple != multiples.data() + multiples.size(); ++multiple)
    buffer_multiples<kFlush, 1>(multiple, cursors, shift, buckets);
}

// Fetching the next block in order, a few lines for every few multiples, overlaps memory's time with L2's.
SIEVEKIT_LOOP void empty_bucket(u32* plane, std::span<const u32> multiples, u32 mask,
                                std::span<const u32> upcoming) {
  constexpr size_t kStep = 32;
  constexpr size_t kLine = 16;
  const size_t steps = multiples.size() / kStep;
  const size_t lines = steps == 0 ? 0 : std::min<size_t>((upcoming.size() / kLine + steps - 1) / steps, kStep);
  size_t word = 0;
  for (size_t step = 0; step < steps; ++step) {
    for (const size_t end = std::min(word + lines * kLine, upcoming.size()); word < end; word += kLine) {
      __builtin_prefetch(&upcoming[word], 0, 2);
    }
    __builtin_prefetch(multiples.data() + std::min((step + 8) * kStep, multiples.size() - kStep));
    __builtin_prefetch(multiples.data() + std::min((step + 8) * kStep, multiples.size() - kStep) + kLine);
    cross_off_list(plane, multiples.subspan(step * kStep, kStep), mask);
  }
  cross_off_list(plane, multiples.subspan(steps * kStep), mask);
}

}  // namespace sievekit::detail::loops
