// Crossing off in a plane, where the multiples of a prime p lie p bits apart.
//
// A prime p has floor(n / p) multiples in n bits, or one more. Cross off floor(n / p) in a loop of known
// length, and the possible extra one without a branch. There are two ways, by the number of multiples:
//
//   many  Multiples 32 apart have the same bit of words that lie p apart. Walking such a column costs one store
//         for each multiple, and no shifts.
//   few   Eight primes go together. Their certain multiples are interleaved. The instruction set's
//         `last_multiples` compresses the possible ones into a queue, which is crossed off in bulk.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/common.hpp"

namespace sievekit::detail::loops {

// All loads come before the stores: 1.4 clock ticks a multiple, against 3.6 for one at a time.
template <class Set>
SIEVEKIT_LOOP void cross_off_list(u32* plane, std::span<const u32> multiples, u32 mask) {
  const size_t whole = multiples.size() / 8 * 8;
  for (size_t i = 0; i < whole; i += 8) {
    std::array<size_t, 8> bit;
#pragma GCC unroll 8
    for (size_t j = 0; j < 8; ++j) bit[j] = pinned<size_t>(multiples[i + j] & mask);
#pragma GCC unroll 8
    for (size_t j = 0; j < 8; ++j) Set::set_bit(plane, bit[j]);
  }
  for (const u32 multiple : multiples.subspan(whole)) Set::set_bit(plane, multiple & mask);
}

inline constexpr u32 kTallestColumn = 8;

// Crosses off `count` columns of kHeight multiples, which begin at bit, bit + prime, ...
template <u32 kHeight>
SIEVEKIT_LOOP void columns(u32* plane, size_t bit, size_t prime, u32 count) {
  size_t triple = 3 * prime;
  pin(triple);
  for (; count != 0; --count, bit += prime) {
    u32* word = plane + bit / 32;
    const u32 mask = 1U << (bit % 32);
#pragma GCC unroll 8
    for (u32 row = 0; row < kHeight; ++row) {
      if (row == 4) word += 4 * prime;
      if (row % 4 == 0) pin(word);
      word[row % 4 == 3 ? triple : row % 4 * prime] |= mask;
    }
  }
}

// Crosses off fewer than 32 * kTallestColumn multiples: the first multiples % 32 columns are one taller than
// the rest.
template <u32 kHeight = 0>
SIEVEKIT_LOOP void ragged_columns(u32* plane, size_t bit, size_t prime, u32 multiples) {
  if (multiples / 32 == kHeight) {
    const u32 tall = multiples % 32;
    columns<kHeight + 1>(plane, bit, prime, tall);
    if constexpr (kHeight > 0) columns<kHeight>(plane, bit + tall * prime, prime, 32 - tall);
  } else if constexpr (kHeight + 1 < kTallestColumn) {
    ragged_columns<kHeight + 1>(plane, bit, prime, multiples);
  }
}

SIEVEKIT_LOOP void cross_off_one(u32* plane, u32 bits, u32 prime, u32& next) {
  constexpr u32 kFull = 32 * kTallestColumn;
  u32 multiples = bits / prime;
  size_t bit = next;
  const u32 last = next + multiples * prime;
  for (; multiples >= kFull; multiples -= kFull, bit += size_t{kFull} * prime) {
    columns<kTallestColumn>(plane, bit, prime, 32);
  }
  ragged_columns(plane, bit, prime, multiples);
  const u32 inside = last < bits ? kMax32 : 0;
  plane[(last & inside) / 32] |= (inside & 1U) << (last % 32);
  next = last + (prime & inside) - bits;
}

// The first `count` multiples of every other one of eight primes. Four primes are what fits the registers.
template <class Set>
SIEVEKIT_LOOP void alternate_multiples(u32* plane, const u32* primes, const u32* next, u32 count) {
  std::array<size_t, 4> bit;
  std::array<size_t, 4> prime;
#pragma GCC unroll 4
  for (size_t j = 0; j < 4; ++j) {
    bit[j] = pinned<size_t>(next[2 * j]);
    prime[j] = primes[2 * j];
  }
#pragma GCC unroll 1
  for (u32 left = count; left != 0; --left) {
#pragma GCC unroll 4
    for (size_t j = 0; j < 4; ++j) {
      Set::set_bit(plane, bit[j]);
      bit[j] += prime[j];
    }
  }
}

// The first `count` multiples of each prime, in groups of eight. Neighbours take separate turns, because they
// may be one prime for two members of a pattern. If the wheel divides the offset, their multiples then share a
// word, and each store would wait for the last.
template <class Set>
SIEVEKIT_LOOP void certain_multiples(u32* plane, std::span<const u32> primes, const u32* next, u32 count) {
  for (const u32 *eight = primes.data(), *end = eight + primes.size(); eight != end; eight += 8, next += 8) {
    alternate_multiples<Set>(plane, eight, next, count);
    alternate_multiples<Set>(plane, eight + 1, next + 1, count);
  }
}

// Columns are faster once a prime has two multiples in each.
inline constexpr u32 kMinColumnMultiples = 64;
// Primes are taken, and queued multiples crossed off, this many at a time: enough to hide the exits of the
// loops, and few enough to leave L1 to the tile.
inline constexpr size_t kPrimeBatch = 1024;
inline constexpr size_t kQueuedMultiples = 256;

// Crosses off for groups of eight primes that each have `least` certain multiples, and at most `rounds` more.
// Set::last_multiples queues the uncertain ones of one group, and updates its `next`. If kCertain >= 0, `least`
// is that constant and `rounds` is 1.
template <class Set, int kCertain>
SIEVEKIT_LOOP u32* cross_off_groups(u32* plane, u32 bits, std::span<const u32> primes, u32* next, u32 least,
                                    u32 rounds, UpcomingPrimes upcoming, u32* tail) {
  if constexpr (kCertain >= 0) {
    least = kCertain;
    rounds = 1;
  }
  // With a variable count the registers do not hold both steps, and every spill would be one more store.
  if (kCertain < 0 && least != 0)
    Set::template entry<certain_multiples<Set>, void>(plane, primes, static_cast<const u32*>(next), least);
  for (size_t i = 0; i < primes.size(); i += 8) {
    upcoming.fetch(i);
    if (kCertain > 0) certain_multiples<Set>(plane, primes.subspan(i, 8), next + i, least);
    tail = rounds == 1 ? Set::last_multiples(&primes[i], next + i, bits, least, 1, tail)
                       : Set::last_multiples(&primes[i], next + i, bits, least, rounds, tail);
  }
  return tail;
}

template <class Set>
SIEVEKIT_LOOP void cross_off(u32* plane, u32 bits, std::span<const u32> primes, u32* next,
                             UpcomingPrimes upcoming) {
  // Most primes have few multiples, and constant counts unroll. As separate functions, the loops keep their
  // registers.
  using Groups = u32* (*)(u32*, u32, std::span<const u32>, u32*, u32, u32, UpcomingPrimes, u32*);
  static constexpr std::array<Groups, 4> kFixed{
      Set::template entry<cross_off_groups<Set, 0>>, Set::template entry<cross_off_groups<Set, 1>>,
      Set::template entry<cross_off_groups<Set, 2>>, Set::template entry<cross_off_groups<Set, 3>>};
  constexpr Groups kAny = Set::template entry<cross_off_groups<Set, -1>>;

  static_assert(kPrimeBatch >= size_t{8} * kMinColumnMultiples);
  std::array<u32, kQueuedMultiples + kPrimeBatch + 8> queue;
  u32* tail = queue.data();
  while (!primes.empty()) {
    const u32 most = bits / primes[0];
    size_t taken = 8;
    if (most >= kMinColumnMultiples || primes.size() < 8) {
      cross_off_one(plane, bits, primes[0], *next);
      taken = 1;
    } else if (const u32 least = bits / primes[7]; least != most) {
      tail = kAny(plane, bits, primes.first(8), next, least, most - least + 1, upcoming, tail);
    } else {
      const size_t batch = std::min(kPrimeBatch, primes.size() / 8 * 8);
      if (u64{primes[batch - 1]} * most <= bits) taken = batch;
      while (taken < batch && u64{primes[taken + 7]} * most <= bits) taken += 8;
      const Groups groups = most < kFixed.size() ? kFixed[most] : kAny;
      tail = groups(plane, bits, primes.first(taken), next, most, 1, upcoming, tail);
    }
    primes = primes.subspan(taken);
    next += taken;
    upcoming = upcoming.from(taken);
    if (tail < queue.data() + kQueuedMultiples && !primes.empty()) continue;
    cross_off_list<Set>(plane, {queue.data(), tail}, kMax32);
    tail = queue.data();
  }
}

}  // namespace sievekit::detail::loops
