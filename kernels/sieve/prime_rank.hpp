// pi(n) from a bitmap of primes with running counts.
#pragma once

#include <bit>

#include "kernels/kernels.hpp"
#include "kernels/sieve/wheel30.hpp"

namespace sievekit::detail {

// The bits of a word that stand for offsets up to each one.
inline constexpr auto kBitsUpTo = [] {
  std::array<u64, RankedBits::kWidth> masks{};
  u64 mask = 0;
  for (size_t offset = 0; offset < masks.size(); ++offset)
    masks[offset] = mask |= u64{kMask30[offset % 30]} << (offset / 30 * 8);
  return masks;
}();

// For each byte of a word and each value of it, a WordTally as one number, so that they add up at once.
inline constexpr auto kByteTallies = [] {
  std::array<std::array<u32, 256>, 8> table{};
  for (u32 byte = 0; byte < 8; ++byte) {
    for (u32 bits = 1; bits < 256; ++bits) {
      const WordTally lowest{static_cast<u16>(30 * byte + kResidues30[std::countr_zero(bits)]), 1};
      table[byte][bits] = table[byte][bits & (bits - 1)] + (u32{lowest.count} << 16 | lowest.offsets);
    }
  }
  return table;
}();

inline WordTally tally_of(u64 word) {
  u32 sum = 0;
  for (size_t byte = 0; byte < 8; ++byte) sum += kByteTallies[byte][word >> 8 * byte & 255];
  return std::bit_cast<WordTally>(sum);
}

// The set bits up to n.
[[gnu::always_inline]] inline u32 rank_in(const RankedWord* words, u64 n) {
  const RankedWord word = words[n / RankedWord::kWidth];
  return word.before + static_cast<u32>(__builtin_popcountll(word.bits & kBitsUpTo[n % RankedWord::kWidth]));
}

[[gnu::always_inline]] inline u32 prime_rank(const RankedWord* words, u64 n) {
  return n >= 5 ? rank_in(words, n) : n < 2 ? 0 : n < 3 ? 1 : 2;
}

}  // namespace sievekit::detail
