// The kernels of the bucket sieve. Its sieving primes keep no state between windows. For each prime p:
//
//   locate   With r = origin mod (2310 p), p * m - r lies in the window for an interval of multipliers m.
//   expand   Those coprime to 2310 are a run of a table, so one vector multiplication gives several multiples.
//   drop     Those that a small prime divides are already crossed off, and go no further.
//   address  Each multiple becomes a block and a row in it, ready for `fill_buckets`.
//
// The multiples are odd, and are halved so that a window of nearly 2^33 numbers fits 32 bits.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/primality/montgomery.hpp"
#include "kernels/sieve/cross_off.hpp"

namespace sievekit::detail::loops {

inline constexpr size_t kLocateBatch = 128;

// Multipliers first[i] to end[i] - 1 land in the window, at base[i] + p * (m - 1) / 2 in wrapping arithmetic.
struct Located {
  std::array<u32, kLocateBatch> first;
  std::array<u32, kLocateBatch> end;
  std::array<u32, kLocateBatch> base;
};

SIEVEKIT_LOOP void locate_one(const MultiplesWindow& window, u64 prime, Located& out, size_t i) {
  const u64 period = prime * kMultiplierWheel;
  const auto narrow_origin = static_cast<u64>(window.origin);
  const auto past =
      static_cast<u64>(window.origin == narrow_origin ? narrow_origin % period : window.origin % period);
  out.first[i] = static_cast<u32>((past + prime - 1) / prime);
  out.end[i] = static_cast<u32>((past + window.width + prime - 1) / prime);
  out.base[i] = static_cast<u32>(prime / 2 - past / 2);
}

// No window is wide enough to have this offset. Set::remove_dropped(offsets) moves the others to the front, in
// order, and returns how many they are. It may write a vector past the end.
inline constexpr u32 kDropped = kMax32;

// Multiplying by the inverse of an odd q modulo 2^32 takes k * q to k, and so any other number to one that is
// larger than every such k. Adding 2^31 makes that a signed comparison, which all instruction sets have.
SIEVEKIT_LOOP void mark_dropped(std::span<u32> offsets, u128 origin) {
  constexpr u32 kSignBit = 1U << 31;
  // Offset x stands for origin + 2 x + 1, which has the same small factors as x + shift.
  constexpr u64 kHalf = kDroppedProduct / 2 + 1;
  const auto first_number = static_cast<u64>(origin % kDroppedProduct) + 1;
  const auto shift = static_cast<u32>(first_number * kHalf % kDroppedProduct);
  for (u32& offset : offsets) {
    const u32 number = offset + shift + kSignBit;
    u32 mark = 0;
#pragma GCC unroll 8
    for (const u32 factor : kDroppedFactors) {
      const auto inverse = static_cast<u32>(inverse_mod_word<u64>(factor));
      const auto last_quotient = static_cast<i32>(kMax32 / factor + kSignBit);
      mark |= static_cast<i32>(number * inverse) <= last_quotient ? kDropped : 0;
    }
    offset |= mark;
  }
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

template <class Set>
SIEVEKIT_LOOP size_t list_multiples(const MultiplesWindow& window, std::span<const u64> primes,
                                    u32* multiples) {
  using Vector = typename Set::Vector;
  constexpr size_t kLanes = sizeof(Vector) / 4;
  const u32* const rank = window.rank;
  const u32* const half = window.half;
  size_t found = 0;
  Located located;
  for (size_t at = 0; at < primes.size(); at += kLocateBatch) {
    const auto batch = primes.subspan(at, std::min(kLocateBatch, primes.size() - at));
    Set::locate(window, batch, located);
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
  mark_dropped({multiples, found}, window.origin);
  found = Set::remove_dropped({multiples, found});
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

// Cuts a bucket into steps of a few multiples, each of which fetches a few lines of the next block, in order.
// That overlaps memory's time with L2's.
class BucketSteps {
 public:
  [[gnu::always_inline]] BucketSteps(std::span<const u32> multiples, std::span<const u32> upcoming)
      : multiples_(multiples), upcoming_(upcoming) {
    if (count() != 0)
      fetched_words_ = kLine * std::min((upcoming.size() / kLine + count() - 1) / count(), kStep);
  }

  [[nodiscard, gnu::always_inline]] size_t count() const { return multiples_.size() / kStep; }

  // Starts the fetches of a step, and returns its multiples.
  [[nodiscard, gnu::always_inline]] std::span<const u32> begin_step(size_t step) const {
    const size_t end = std::min((step + 1) * fetched_words_, upcoming_.size());
    for (size_t word = step * fetched_words_; word < end; word += kLine)
      __builtin_prefetch(&upcoming_[word], 0, 2);
    const u32* const later = &multiples_[std::min((step + kStepsAhead) * kStep, multiples_.size() - kStep)];
    __builtin_prefetch(later);
    __builtin_prefetch(later + kLine);
    return multiples_.subspan(step * kStep, kStep);
  }

  // The multiples after the last whole step.
  [[nodiscard, gnu::always_inline]] std::span<const u32> rest() const {
    return multiples_.subspan(count() * kStep);
  }

 private:
  static constexpr size_t kLine = 16;
  static constexpr size_t kStep = 2 * kLine;
  static constexpr size_t kStepsAhead = 8;  // about as long as memory takes to answer

  std::span<const u32> multiples_;
  std::span<const u32> upcoming_;
  size_t fetched_words_ = 0;  // in each step
};

template <class Set>
SIEVEKIT_LOOP void empty_bucket(u32* plane, std::span<const u32> multiples, u32 mask,
                                std::span<const u32> upcoming) {
  const BucketSteps steps(multiples, upcoming);
  for (size_t step = 0; step < steps.count(); ++step) cross_off_list<Set>(plane, steps.begin_step(step), mask);
  cross_off_list<Set>(plane, steps.rest(), mask);
}

}  // namespace sievekit::detail::loops
