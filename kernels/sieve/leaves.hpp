// The leaves of the prime-counting formula. A leaf is a division and a count of the bits up to the quotient.
// The divisions of a batch are multiplications in vectors, and a count is one population count.
#pragma once

#include <algorithm>

#include "kernels/common.hpp"
#include "kernels/sieve/prime_rank.hpp"

namespace sievekit::detail::loops {

template <class Vector>
SIEVEKIT_LOOP void and_repeating(std::span<u64> words, const u8* pattern, u32 period, u32 phase) {
  constexpr u32 kStepBytes = sizeof(u64) * RankedBits::kWordsAtOnce;
  const u32 advance = kStepBytes % period;
  u8* const bytes = reinterpret_cast<u8*>(words.data());
  for (size_t step = 0; step < words.size_bytes(); step += kStepBytes) {
#pragma GCC unroll 8
    for (size_t at = 0; at < kStepBytes; at += sizeof(Vector)) {
      Vector bits;
      Vector kept;
      std::memcpy(&bits, bytes + step + at, sizeof bits);
      std::memcpy(&kept, pattern + phase + at, sizeof kept);
      bits &= kept;
      std::memcpy(bytes + step + at, &bits, sizeof bits);
    }
    phase = std::min(phase + advance, phase + advance - period);
  }
}

// On AVX2 this is a third quicker than counting in vectors.
SIEVEKIT_LOOP u32 rank_words(std::span<const u64> words, u32* before) {
  u32 total = 0;
#pragma GCC unroll 8
  for (const u64 word : words) {
    *before++ = total;
    total += static_cast<u32>(__builtin_popcountll(word));
  }
  return total;
}

// Where the quotients of a batch lie in a bitmap.
struct Places {
  std::array<u32, Divisors::kBatch> words;
  std::array<u32, Divisors::kBatch> offsets;
};

// A double gives the whole number nearest to the quotient. That is one too large if the remainder, which the
// low words give, is negative.
SIEVEKIT_LOOP void find_places(u64 origin, u64 n, Divisors batch, Places& places) {
  constexpr double kRounder = 0x1.8p52;  // adding it rounds to a whole number, which then fills the low bits
  constexpr u32 kWidth = RankedBits::kWidth;
  const auto dividend = static_cast<double>(n);
  const auto place = [&](size_t i, double quotient) {
    const auto nearest = static_cast<u32>(std::bit_cast<u64>(quotient + kRounder));
    const u32 remainder = static_cast<u32>(n) - nearest * batch.values[i];
    const u32 offset = nearest - (remainder >> 31) - static_cast<u32>(origin);
    places.words[i] = offset / kWidth;
    places.offsets[i] = offset % kWidth;
  };
  if (batch.reciprocals != nullptr) {
    for (size_t i = 0; i < batch.count; ++i) place(i, dividend * batch.reciprocals[i]);
  } else {
    for (size_t i = 0; i < batch.count; ++i) place(i, dividend / static_cast<i32>(batch.values[i]));
  }
}

SIEVEKIT_LOOP u64 rank_at(const RankedBits& bits, const Places& places, size_t i) {
  const u32 word = places.words[i];
  u64 rank = static_cast<u64>(__builtin_popcountll(bits.words[word] & kBitsUpTo[places.offsets[i]]));
  pin(rank);  // gathers are slower
  return rank + bits.before[word];
}

// Calls use(i, rank) for each divisor.
template <class Use>
SIEVEKIT_LOOP void for_each_rank(const RankedBits bits, u64 n, Divisors divisors, const Use& use) {
  Places places;
  for (size_t first = 0; first < divisors.count; first += Divisors::kBatch) {
    const Divisors batch = divisors.batch_from(first);
    find_places(bits.origin, n, batch, places);
#pragma GCC unroll 4
    for (size_t i = 0; i < batch.count; ++i) use(first + i, rank_at(bits, places, i));
  }
}

SIEVEKIT_LOOP void find_leaves(const RankedBits& bits, u64 n, Divisors batch, u32* indices, u64* words) {
  Places places;
  find_places(bits.origin, n, batch, places);
  const u64* const all = bits.words;
  for (size_t i = 0; i < batch.count; ++i) {
    u64 word = all[places.words[i]] & kBitsUpTo[places.offsets[i]];
    pin(word);
    words[i] = word;
  }
  std::copy_n(places.words.begin(), batch.count, indices);
}

SIEVEKIT_LOOP u64 sum_ranks(const RankedBits& bits, u64 n, Divisors divisors) {
  u64 sum = 0;
  for_each_rank(bits, n, divisors, [&](size_t /*i*/, u64 rank) { sum += rank; });
  return sum;
}

SIEVEKIT_LOOP std::array<i64, 2> sum_signed_ranks(const RankedBits& bits, u64 n, Divisors divisors,
                                                  const i16* least, u32 prime) {
  i64 sum = 0;
  i64 signs = 0;
  for_each_rank(bits, n, divisors, [&, limit = i64{prime}](size_t i, u64 rank) {
    const i64 sign = i64{least[i] > limit} - i64{least[i] < -limit};
    sum += sign * static_cast<i64>(rank);
    signs += sign;
  });
  return {sum, signs};
}

}  // namespace sievekit::detail::loops
