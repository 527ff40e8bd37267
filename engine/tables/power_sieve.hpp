// The segment driver of every sieved table. Each number of a block has a cell, and each prime power p^k that
// divides the number exactly is applied to it once. What a cell is, is up to the Rule (see rules.hpp).
//
// No hit divides to find its k. All multiples of p get p's term; the multiples of p^2 have their cells saved
// first, and then get p^2's term applied to the saved cell instead; and so on up.
// The low powers of 2, 3 and 5, a third of all hits, come from a pattern.
#pragma once

#include <array>
#include <vector>

#include "base/buffer.hpp"
#include "base/range.hpp"

namespace sievekit::detail {

template <class Rule, class Word>
class PowerSieve {
 public:
  using Cell = typename Rule::Cell;

  explicit PowerSieve(Rule& rule) : rule_(rule), pattern_(kPeriod, Rule::kBlank) {
    for (const auto [prime, exponent, power] : kPatterned) {
      for (u32 k = 1, low = prime; low < power; ++k, low *= prime) {
        const auto term = rule_.term(prime, k, low);
        for (u32 n = low, left = prime - 1; n < kPeriod; n += low) {
          if (left-- != 0) {
            pattern_[n] = rule_.apply(pattern_[n], term);
          } else {
            left = prime - 1;
          }
        }
      }
    }
  }

  // Applies the primes up to `depth`, and 2, 3 and 5. `primes` begins with those three.
  std::span<Cell> run(Range block, std::span<const u32> primes, u64 depth) {
    const size_t size = block.size();
    Cell* const cells = cells_.room(size);
    saved_.room(size / 25 + 1);
    for (size_t done = 0, phase = block.first % kPeriod; done < size; done += kPeriod - phase, phase = 0) {
      std::copy_n(&pattern_[phase], std::min(size - done, kPeriod - phase), cells + done);
    }
    const Block at{static_cast<Word>(block.first), size};
    for (const auto [prime, exponent, power] : kPatterned) apply_from(at, prime, exponent, power);
    for (const u32 prime : primes.subspan(3)) {
      if (prime > depth) break;
      apply_from(at, prime, 1, prime);
    }
    return {cells, size};
  }

 private:
  struct Power {
    u32 prime;
    u32 exponent;
    u32 power;
  };
  // The pattern has the powers below these, and leaves out the prime altogether at their multiples.
  static constexpr std::array<Power, 3> kPatterned{{{2, 5, 32}, {3, 3, 27}, {5, 2, 25}}};
  static constexpr size_t kPeriod = size_t{32} * 27 * 25;

  struct Block {
    Word first;
    size_t size;

    [[nodiscard]] size_t first_multiple(Word n) const { return n - 1 - (first - 1) % n; }
  };

  // Applies the prime to the multiples of its power, which is prime^exponent.
  void apply_from(const Block& block, Word prime, u32 exponent, Word power) {
    const size_t size = block.size;
    const size_t first = block.first_multiple(power);
    if (first >= size) return;
    Cell* const cells = cells_.data();

    Word higher = 0;
    const bool fits = Rule::kNeedsExponents && !__builtin_mul_overflow(power, prime, &higher);
    const size_t first_higher = fits ? block.first_multiple(higher) : size;
    const size_t stride = std::min<u64>(higher, size);
    for (size_t i = first_higher, slot = 0; i < size; i += stride) saved_[slot++] = cells[i];

    const auto term = rule_.term(prime, exponent, power);
#pragma GCC unroll 4
    for (size_t i = first; i < size; i += power) cells[i] = rule_.apply(cells[i], term);

    // The multiples of each higher power are every `skip`th of the saved cells.
    for (size_t start = first_higher, skip = 1; start < size; skip *= prime) {
      const auto higher_term = rule_.term(prime, ++exponent, higher);
      size_t slot = start == first_higher ? 0 : (start - first_higher) / stride;
      for (size_t i = start; i < size; i += std::min<u64>(higher, size), slot += skip)
        cells[i] = rule_.apply(saved_[slot], higher_term);
      if (__builtin_mul_overflow(higher, prime, &higher)) break;
      start = block.first_multiple(higher);
    }
  }

  Rule& rule_;
  std::vector<Cell> pattern_;
  Buffer<Cell> cells_;
  Buffer<Cell> saved_;
};

}  // namespace sievekit::detail
