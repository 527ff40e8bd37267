// The leaves of the prime-counting formula. A leaf is a division and a count of the bits up to the quotient.
// The divisions of a batch are multiplications in vectors, and a count is one population count.
#pragma once

#include <algorithm>

#include "kernels/common.hpp"
#include "kernels/sieve/prime_rank.hpp"

namespace sievekit::detail::loops {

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
  for (size_t i = 0; i < batch.count; ++i) {
    const auto nearest = static_cast<u32>(std::bit_cast<u64>(dividend * batch.reciprocals[i] + kRounder));
    const u32 remainder = static_cast<u32>(n) - nearest * batch.values[i];
    const u32 offset = nearest - (remainder >> 31) - static_cast<u32>(origin);
    places.words[i] = offset / kWidth;
    places.offsets[i] = offset % kWidth;
  }
}

// Calls use(i, rank) for each divisor.
template <class Use>
SIEVEKIT_LOOP void for_each_rank(const RankedBits bits, u64 n, Divisors divisors, const Use& use) {
  Places places;
  for (size_t first = 0; first < divisors.count; first += Divisors::kBatch) {
    const Divisors batch = divisors.batch_from(first);
    find_places(bits.origin, n, batch, places);
#pragma GCC unroll 4
    for (size_t i = 0; i < batch.count; ++i) {
      const u32 word = places.words[i];
      u64 rank = static_cast<u64>(__builtin_popcountll(bits.words[word] & kBitsUpTo[places.offsets[i]]));
      pin(rank);  // gathers are slower
      use(first + i, rank + bits.before[word]);
    }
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
