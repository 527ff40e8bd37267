// Decimal lines, eight at a time (see text/decimal.hpp). The digits of their tails are worked out in vectors,
// and shuffled into copies of the shared text.
#pragma once

#include "kernels/isa/avx2_basics.hpp"
#include "kernels/text/decimal.hpp"

namespace sievekit::detail {

// Four lines take at most so many vectors.
inline constexpr size_t kMaxVectorsOfFourLines = 3;

// For each length of line, and each byte of four lines: which of their sixteen tail digits it is.
inline constexpr auto kDigitPlaces = [] {
  constexpr u8 kNoDigit = 0x80;  // which a shuffle turns into zero
  std::array<std::array<u8, 32 * kMaxVectorsOfFourLines>, loops::kMaxLineBytes + 1> table{};
  for (size_t line_bytes = loops::kTailBytes + 1; line_bytes < table.size(); ++line_bytes) {
    table[line_bytes].fill(kNoDigit);
    for (u8 digit = 0; digit < 4 * loops::kTailDigits; ++digit) {
      const size_t line_end = (digit / loops::kTailDigits + 1) * line_bytes;
      table[line_bytes][line_end - loops::kTailBytes + digit % loops::kTailDigits] = digit;
    }
  }
  return table;
}();

// The digits, from 0 to 9, of eight numbers below 10000.
SIEVEKIT_AVX2 inline __m256i four_digits(__m256i n) {
  const __m256i scaled = _mm256_mulhi_epu16(n, _mm256_set1_epi16(loops::kOverHundred));
  const __m256i hundreds = _mm256_srli_epi16(scaled, loops::kOverHundredExtraShift);
  const __m256i rest = _mm256_sub_epi16(n, _mm256_mullo_epi16(hundreds, _mm256_set1_epi16(100)));
  const __m256i pairs = hundreds | _mm256_slli_epi32(rest, 16);
  const __m256i tens = _mm256_mulhi_epu16(pairs, _mm256_set1_epi16(loops::kOverTen));
  return _mm256_sub_epi16(_mm256_slli_epi16(pairs, 8),
                          _mm256_mullo_epi16(tens, _mm256_set1_epi16(loops::kMoveTensDown)));
}

// Four lines take kStores vectors: their shared text, with the digits shuffled in.
template <size_t kStores>
SIEVEKIT_AVX2 inline void format_eights(const u64*& number, const u64* end, std::array<char, 32> text,
                                        size_t head, char*& out) {
  // Selectors of four elements, two bits each. Taking the low words interleaves the two loads, and the halves
  // undo that.
  constexpr int kEvenElements = 0b10'00'10'00;
  constexpr int kOddElements = 0b11'01'11'01;
  const size_t line = head + loops::kTailBytes;
  std::memcpy(&text[head], "0000", loops::kTailDigits);
  std::array<char, 4 * sizeof text> lines{};
  for (size_t i = 0; i < 4; ++i) store(&lines[i * line], load(text.data()));
  std::array<loops::U32x8, kStores> shared;
  std::array<loops::U32x8, kStores> places;
  std::memcpy(shared.data(), lines.data(), sizeof shared);
  std::memcpy(places.data(), kDigitPlaces[line].data(), sizeof places);

  const u64 base = *number - *number % loops::kTailModulus;
  const __m256i bases = _mm256_set1_epi32(static_cast<int>(base));
  for (; end - number >= 8; number += 8, out += 8 * line) {
    for (size_t i = 0; i < kStores; ++i) __builtin_prefetch(out + loops::kPrefetchBytes + 64 * i, 1);
    const __m256 low_words = _mm256_shuffle_ps(_mm256_castsi256_ps(load(number)),
                                               _mm256_castsi256_ps(load(number + 4)), kEvenElements);
    const __m256i digits = four_digits(_mm256_sub_epi32(_mm256_castps_si256(low_words), bases));
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; ++half) {
      const __m256i four = half == 0 ? _mm256_permute4x64_epi64(digits, kEvenElements)
                                     : _mm256_permute4x64_epi64(digits, kOddElements);
#pragma GCC unroll 3
      for (size_t i = 0; i < kStores; ++i)
        store(out + 4 * half * line + 32 * i, load(&shared[i]) | _mm256_shuffle_epi8(four, load(&places[i])));
    }
    if (number[7] - base < loops::kTailModulus) continue;

    const size_t kept =
        loops::count_with_head<7>(number, base);  // the others are written again, with their own head
    number += kept;
    out += kept * line;
    return;
  }
}

}  // namespace sievekit::detail
