// Counts and sums of the words of a mod-30 bitmap with AVX2. A byte shuffle looks up each half of a byte in a
// table of 16 (Mula, Kurz and Lemire, "Faster population counts using AVX2 instructions", 2018).
#pragma once

#include "kernels/isa/avx2_basics.hpp"
#include "kernels/sieve/wheel30.hpp"

namespace sievekit::detail {

// What the set bits of a byte weigh together.
class ByteWeights {
 public:
  explicit constexpr ByteWeights(const std::array<u8, 8>& of_bits) {
    for (size_t entry = 0; entry < low_.size(); ++entry) {
      for (size_t bit = 0; bit < 4; ++bit) {
        if ((entry >> bit & 1U) == 0) continue;
        low_[entry] += of_bits[bit];
        high_[entry] += of_bits[4 + bit];
      }
    }
  }

  SIEVEKIT_AVX2 __m256i operator()(__m256i bytes) const {
    const __m256i half = _mm256_set1_epi8(15);
    const __m256i of_low = _mm256_shuffle_epi8(load(low_.data()), bytes & half);
    const __m256i of_high = _mm256_shuffle_epi8(load(high_.data()), _mm256_srli_epi16(bytes, 4) & half);
    return _mm256_add_epi8(of_low, of_high);
  }

 private:
  std::array<u8, 32> low_{};  // once for each 128-bit half
  std::array<u8, 32> high_{};
};

inline constexpr ByteWeights kCountOfBits({1, 1, 1, 1, 1, 1, 1, 1});
inline constexpr ByteWeights kSumOfResidues(kResidues30);

struct Avx2Tallies {
  SIEVEKIT_AVX2 static void tally_words(std::span<const u64> words, WordTally* tallies) {
    for (size_t i = 0; i < words.size(); i += 8) {
      const __m256i mixed = tally_four(&words[i]) | _mm256_slli_epi64(tally_four(&words[i + 4]), 32);
      store(tallies + i, _mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7)));
    }
  }

 private:
  SIEVEKIT_AVX2 static __m256i add_bytes(__m256i bytes) { return _mm256_sad_epu8(bytes, __m256i{}); }

  // A WordTally in the low half of each word.
  SIEVEKIT_AVX2 static __m256i tally_four(const u64* words) {
    const __m256i bytes = load(words);
    const __m256i counts = kCountOfBits(bytes);
    const __m256i in_pairs = _mm256_maddubs_epi16(counts, _mm256_set1_epi64x(0x0706050403020100));
    const __m256i byte_numbers = add_bytes(in_pairs);  // a pair has at most 8 * (6 + 7), which fits a byte
    const __m256i offsets = _mm256_add_epi64(_mm256_mul_epu32(byte_numbers, _mm256_set1_epi64x(30)),
                                             add_bytes(kSumOfResidues(bytes)));
    return offsets | _mm256_slli_epi64(add_bytes(counts), 16);
  }
};

}  // namespace sievekit::detail
