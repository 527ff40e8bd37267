// The primes that have hard leaves, each with what every segment needs to know of it.
#pragma once

#include "base/array.hpp"
#include "primes/formula/leaf_tables.hpp"

namespace sievekit::detail::inline primes_layer {

// The largest p that has hard leaves at or above `low`.
inline u64 last_hard_prime(u64 x, u64 y, u64 low) {
  return std::max(isqrt(y), std::min({y, isqrt(isqrt(x)), isqrt(x / std::max<u64>(low, 1))}));
}

// Where the prime m of p's leaves stops being hard. Up to sqrt(y), all leaves count as hard.
inline u64 last_hard_factor(u64 x, u64 y, u64 p) { return p * p <= y ? y : std::min(y, x / p / p / p); }

// The divisors d for which n / d lies in the range.
inline Range divisors_for(u64 n, Range quotients) {
  return {n / (quotients.last + 1) + 1, n / std::max<u64>(quotients.first, 1)};
}

// Part of a mod-30 bitmap. It has a margin of zeros on each side, with as many bytes as the largest hard prime.
struct MarginedBits {
  u64 first_byte;
  size_t bytes;
  std::span<u64> words;  // a multiple of RankedBits::kWordsAtOnce, with zeros after the bytes
};

class HardPrime {
 public:
  // All of them above kLastPeriodicPrime, in order.
  static Array<HardPrime> all_for(const LeafTables& tables);

  HardPrime(u64 x, u64 y, u32 prime);

  [[nodiscard]] u32 value() const { return prime_; }
  [[nodiscard]] u64 dividend() const { return dividend_; }

  // The m of its leaves in a segment.
  [[nodiscard]] Range factors_in(Range segment) const { return divisors_for(dividend_, segment) & factors_; }

  void cross_off(const Kernels& kernels, const MarginedBits& bits) const;

  // The same, with a call of cleared(byte, residue, was_set) for each multiple. There are eight in each turn of
  // p bytes. The first turn and the last run over into the margins.
  template <class Cleared>
  void cross_off_each(const MarginedBits& bits, const Cleared& cleared) const {
    const Turn turn = turn_;  // which the stores of bytes cannot then be taken to change
    const u32 prime = prime_;
    u8* const first = reinterpret_cast<u8*>(bits.words.data());
    const u8* const end = first + bits.bytes;
    for (u8* start = first - bits.first_byte % prime; start < end; start += prime) {
#pragma GCC unroll 8
      for (size_t j = 0; j < 8; ++j) {
        u8* const byte = start + turn.offsets[j];
        const u8 before = *byte;
        const auto after = static_cast<u8>(before & turn.masks[j]);
        *byte = after;
        cleared(byte - first, turn.residues[j], before != after);
      }
    }
  }

 private:
  struct Turn {
    std::array<u32, 8> offsets;
    std::array<u8, 8> masks;
    std::array<u8, 8> residues;
  };

  u32 prime_;
  u64 dividend_;  // x / p
  Range factors_;
  Turn turn_{};
  std::vector<u8> pattern_;  // of a small prime: the bits that it leaves, for the kernel and_repeating
};

}  // namespace sievekit::detail::inline primes_layer
