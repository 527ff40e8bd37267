// The leaves of the prime-counting formula for residue classes: those of leaves.hpp, with a mask and a
// population count for each class.
#pragma once

#include "kernels/sieve/leaves.hpp"

namespace sievekit::detail::loops {

// Remainders of 32-bit numbers by two multiplications (Lemire, Kaser and Kurz, 2019).
class Remainders {
 public:
  [[gnu::always_inline]] explicit Remainders(u32 modulus)
      : modulus_(modulus), reciprocal_(kMax64 / modulus + 1) {}
  [[nodiscard, gnu::always_inline]] u32 of(u32 n) const {
    const u64 fraction = reciprocal_ * n;
    return static_cast<u32>(u128{fraction} * modulus_ >> 64);
  }

 private:
  u64 modulus_;
  u64 reciprocal_;
};

// With kClasses of 0, their number is not a constant. Several usual moduli have 8.
template <u32 kClasses>
SIEVEKIT_LOOP void rank_so_many_classes(const ClassBits bits, size_t words, u32* __restrict before) {
  const size_t classes = kClasses != 0 ? kClasses : bits.classes;
  const u32 step = 8 % bits.rows;
  [[maybe_unused]] std::array<u32, kClasses> running{};
  std::fill_n(before, classes, 0);
  u32 row = bits.first_row;
  for (size_t word = 0; word < words; ++word, before += classes) {
    const u64* const masks = bits.masks + row * classes;
#pragma GCC unroll 8
    for (size_t c = 0; c < classes; ++c) {
      const auto count = static_cast<u32>(__builtin_popcountll(bits.bits.words[word] & masks[c]));
      if constexpr (kClasses != 0) {
        running[c] += count;
        before[classes + c] = running[c];
      } else {
        before[classes + c] = before[c] + count;
      }
    }
    if (step == 0) continue;  // the modulus divides a word's width, so all words have the same masks
    row += step;
    row -= row >= bits.rows ? bits.rows : 0;
  }
}

// The moduli with two classes are 3, 4 and 6. They divide a word's width, so all words have the same masks. The
// two counts go together, as the halves of one number.
SIEVEKIT_LOOP void rank_two_classes(const ClassBits& bits, size_t words, u32* __restrict before) {
  const u64 first_mask = bits.masks[2 * size_t{bits.first_row}];
  const u64 second_mask = bits.masks[2 * size_t{bits.first_row} + 1];
  u64 running = 0;
#pragma GCC unroll 4
  for (const u64 word : std::span(bits.bits.words, words)) {
    std::memcpy(before, &running, sizeof running);
    before += 2;
    const auto in_first = static_cast<u64>(__builtin_popcountll(word & first_mask));
    const auto in_second = static_cast<u64>(__builtin_popcountll(word & second_mask));
    running += in_first | in_second << 32;
  }
  std::memcpy(before, &running, sizeof running);
}

SIEVEKIT_LOOP void rank_classes(const ClassBits& bits, size_t words, u32* before) {
  if (bits.classes == 2) return rank_two_classes(bits, words, before);
  if (bits.classes == 8) return rank_so_many_classes<8>(bits, words, before);
  rank_so_many_classes<0>(bits, words, before);
}

SIEVEKIT_LOOP void count_classes(const ClassBits& bits, size_t first_word, u64 n, u64* __restrict counts) {
  const size_t last_word = (n - bits.bits.origin) / RankedBits::kWidth;
  const u32 step = 8 % bits.rows;
  u32 row = static_cast<u32>(bits.first_row + 8 * first_word) % bits.rows;
  for (size_t word = first_word; word <= last_word; ++word) {
    const u64 wanted = word == last_word ? kBitsUpTo[(n - bits.bits.origin) % RankedBits::kWidth] : kMax64;
    const u64 set = bits.bits.words[word] & wanted;
    const u64* const masks = bits.masks + size_t{row} * bits.classes;
    for (size_t c = 0; c < bits.classes; ++c)
      counts[c] += static_cast<u64>(__builtin_popcountll(set & masks[c]));
    row += step;
    row -= row >= bits.rows ? bits.rows : 0;
  }
}

// With few classes, each divisor's class has totals of its own, which go to their places at the end.
template <u32 kClasses, bool kIsSigned>
SIEVEKIT_LOOP void sum_so_many_class_ranks(const ClassBits bits, u64 n, Divisors divisors, const i16* least,
                                           i64 prime, u64* __restrict totals, u64* __restrict weights) {
  const size_t classes = kClasses != 0 ? kClasses : bits.classes;
  const Remainders residues(bits.modulus);
  const Remainders rows(bits.rows);
  const bool has_one_row = kClasses == 2 || 8 % bits.rows == 0;
  std::array<std::array<u64, kClasses + 1>, kClasses> own{};  // the last of each is its weight
  Places places;
  for (size_t first = 0; first < divisors.count; first += Divisors::kBatch) {
    const Divisors batch = divisors.batch_from(first);
    find_places(bits.bits.origin, n, batch, places);
    for (size_t i = 0; i < batch.count; ++i) {
      const size_t of_divisor = bits.class_of[residues.of(batch.values[i])];
      if (of_divisor == classes) continue;
      u64 sign = 1;
      if constexpr (kIsSigned) sign = u64{least[first + i] > prime} - u64{least[first + i] < -prime};
      const u32 word = places.words[i];
      const u64 set = bits.bits.words[word] & kBitsUpTo[places.offsets[i]];
      const u32 row = has_one_row ? bits.first_row : rows.of(bits.first_row + 8 * word);
      const u64* const masks = bits.masks + row * classes;
      const u32* const before = bits.bits.before + word * classes;
      const auto rank = [&](size_t c) {
        return sign * (before[c] + static_cast<u64>(__builtin_popcountll(set & masks[c])));
      };
      if constexpr (kClasses != 0) {
#pragma GCC unroll 8
        for (size_t c = 0; c < classes; ++c) own[of_divisor][c] += rank(c);
        own[of_divisor][classes] += sign;
      } else {
        for (size_t c = 0; c < classes; ++c) totals[bits.products[of_divisor * classes + c]] += rank(c);
        weights[of_divisor] += sign;
      }
    }
  }
  for (size_t of_divisor = 0; of_divisor < own.size(); ++of_divisor) {
    for (size_t c = 0; c < own.size(); ++c)
      totals[bits.products[of_divisor * classes + c]] += own[of_divisor][c];
    weights[of_divisor] += own[of_divisor][classes];
  }
}

SIEVEKIT_LOOP void sum_class_ranks(const ClassBits& bits, u64 n, Divisors divisors, const i16* least, u32 prime,
                                   u64* totals, u64* weights) {
  if (least != nullptr) {
    if (bits.classes == 2)
      return sum_so_many_class_ranks<2, true>(bits, n, divisors, least, prime, totals, weights);
    if (bits.classes == 8)
      return sum_so_many_class_ranks<8, true>(bits, n, divisors, least, prime, totals, weights);
    return sum_so_many_class_ranks<0, true>(bits, n, divisors, least, prime, totals, weights);
  }
  if (bits.classes == 2)
    return sum_so_many_class_ranks<2, false>(bits, n, divisors, least, prime, totals, weights);
  if (bits.classes == 8)
    return sum_so_many_class_ranks<8, false>(bits, n, divisors, least, prime, totals, weights);
  sum_so_many_class_ranks<0, false>(bits, n, divisors, least, prime, totals, weights);
}

}  // namespace sievekit::detail::loops
