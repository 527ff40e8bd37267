// The leaves of the prime-counting formula. A leaf is a division and a count of the bits up to the quotient.
// The divisions of a batch are multiplications in vectors, and a count is one population count.
#pragma once

#include <algorithm>

#include "kernels/common.hpp"
#include "kernels/sieve/prime_rank.hpp"

namespace sievekit::detail::loops {

SIEVEKIT_LOOP u32 rank_words(std::span<const u64> words, u32* before) {
  u32 total = 0;
#pragma GCC unroll 8
  for (const u64 word : words) {
    *before++ = total;
    total += static_cast<u32>(__builtin_popcountll(word));
  }
  return total;
}

// Calls use(i, rank) for each divisor.
template <class Use>
SIEVEKIT_LOOP void for_each_rank(const RankedBits bits, u64 n, Divisors divisors, const Use& use) {
  constexpr size_t kBatch = 256;
  constexpr u32 kWidth = RankedBits::kWidth;
  std::array<u32, kBatch> words;
  std::array<u32, kBatch> places;
  for (size_t first = 0; first < divisors.count; first += kBatch) {
    const size_t count = std::min(kBatch, divisors.count - first);
    for (size_t i = 0; i < count; ++i) {
      // Putting the number in the mantissa of 2^52 converts it with instructions that every vector set has.
      const u64 rest = n - bits.origin * divisors.values[first + i];
      const double dividend = std::bit_cast<double>(rest | std::bit_cast<u64>(0x1p52)) - 0x1p52;
      const auto offset = static_cast<u32>(static_cast<int>(dividend * divisors.reciprocals[first + i]));
      words[i] = offset / kWidth;
      places[i] = offset % kWidth;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      u64 rank = static_cast<u64>(__builtin_popcountll(bits.words[words[i]] & kBitsUpTo[places[i]]));
      pin(rank);  // gathers are slower
      use(first + i, rank + bits.before[words[i]]);
    }
  }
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
