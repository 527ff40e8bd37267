// The leaves of the prime-counting formula, sixteen at a time. Only avx512.cpp includes this, after it has
// defined SIEVEKIT_VBMI2.
//
// Most leaves lie so close together that sixteen of them fall in sixteen words of the bitmap. Those words fit
// two registers, from which permutations pick far sooner than gathers would from memory.
#pragma once

#include "kernels/isa/avx2.hpp"

namespace sievekit::detail {
// The tests link a second copy that is built on emulated instructions, and the linker must not merge the two.
namespace {

inline constexpr u32 kCloseLeaves = 16;
static_assert(RankedBits::kWordsAtOnce >= kCloseLeaves, "no bitmap is shorter than the words that are loaded");

// A lane holds half a word. This is how many of its bits stand for offsets up to each one.
inline constexpr u32 kHalfWidth = RankedBits::kWidth / 2;
inline constexpr auto kHalfBitsUpTo = [] {
  std::array<u8, 128> counts{};
  for (size_t offset = 0; offset < kHalfWidth; ++offset)
    counts[offset] = static_cast<u8>(std::popcount(kBitsUpTo[offset]));
  return counts;
}();

// The ranks of sixteen places, whose words are `indices` after `first_word`.
SIEVEKIT_VBMI2 inline __m512i close_ranks(const RankedBits& bits, u32 first_word, __m512i indices,
                                          __m512i offsets) {
  const __m512i half_width = _mm512_set1_epi32(kHalfWidth);
  const __mmask16 is_upper = _mm512_cmpge_epi32_mask(offsets, half_width);
  const __m512i in_half = _mm512_mask_sub_epi32(offsets, is_upper, offsets, half_width);
  const __m512i kept_bits = _mm512_permutex2var_epi8(_mm512_loadu_si512(&kHalfBitsUpTo[0]), in_half,
                                                     _mm512_loadu_si512(&kHalfBitsUpTo[64]));
  const __m512i beyond = _mm512_maskz_sllv_epi32(0xFFFF, _mm512_set1_epi32(-1), kept_bits);

  const __m512i first_eight = _mm512_loadu_si512(bits.words + first_word);
  const __m512i second_eight = _mm512_loadu_si512(bits.words + first_word + 8);
  const __m512i lower = _mm512_add_epi32(indices, indices);
  const __m512i own = _mm512_mask_add_epi32(lower, is_upper, lower, _mm512_set1_epi32(1));
  const __m512i in_own =
      _mm512_popcnt_epi32(_mm512_permutex2var_epi32(first_eight, own, second_eight) & ~beyond);
  const __m512i in_lower = _mm512_popcnt_epi32(_mm512_permutex2var_epi32(first_eight, lower, second_eight));
  const __m512i before =
      _mm512_maskz_permutexvar_epi32(0xFFFF, indices, _mm512_loadu_si512(bits.before + first_word));
  return _mm512_add_epi32(in_own, _mm512_mask_add_epi32(before, is_upper, before, in_lower));
}

// The kernel `sum_ranks`.
SIEVEKIT_VBMI2 [[gnu::flatten]] inline u64 sum_ranks_in_vectors(const RankedBits& ranked, u64 n,
                                                                Divisors divisors) {
  using Sums = u64 __attribute__((vector_size(64)));
  const RankedBits bits = ranked;
  loops::Places places;
  Sums sums{};
  u64 sum = 0;
  for (size_t first = 0; first < divisors.count; first += Divisors::kBatch) {
    const Divisors batch = divisors.batch_from(first);
    loops::find_places(bits.origin, n, batch, places);
    size_t i = 0;
    for (; i + kCloseLeaves <= batch.count; i += kCloseLeaves) {
      // The divisors ascend, so the words fall.
      const u32 first_word = std::max(places.words[i] + 1, kCloseLeaves) - kCloseLeaves;
      if (places.words[i + kCloseLeaves - 1] < first_word) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < kCloseLeaves; ++lane) sum += loops::rank_at(bits, places, i + lane);
        continue;
      }
      const __m512i indices = _mm512_sub_epi32(_mm512_loadu_si512(&places.words[i]),
                                               _mm512_set1_epi32(static_cast<int>(first_word)));
      const auto pairs = reinterpret_cast<Sums>(
          close_ranks(bits, first_word, indices, _mm512_loadu_si512(&places.offsets[i])));
      sums += (pairs & kMax32) + (pairs >> 32);
    }
    for (; i < batch.count; ++i) sum += loops::rank_at(bits, places, i);
  }
  for (size_t lane = 0; lane < 8; ++lane) sum += sums[lane];
  return sum;
}

}  // namespace
}  // namespace sievekit::detail
