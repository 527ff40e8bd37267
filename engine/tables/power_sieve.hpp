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
    if constexpr (Rule::kSubtracts) {
      for (const auto& group : kExtraPrimes) {
        auto& pattern = extra_patterns_.emplace_back(group[0] * group[1] * group[2], Rule::kBlank);
        for (const u32 prime : group) {
          for (size_t n = 0; n < pattern.size(); n += prime)
            pattern[n] = Rule::apply(pattern[n], Rule::term(prime, 1, prime));
        }
      }
    }
  }

  // Applies the primes up to `depth`, and those of the patterns. `primes` runs from 2 to at least 37.
  std::span<Cell> run(Range block, std::span<const u32> primes, u64 depth) {
    const size_t size = block.size();
    Cell* const cells = cells_.room(size + 1);
    saved_.room(size / 25 + 1);
    for (size_t done = 0, phase = block.first % kPeriod; done < size; done += kPeriod - phase, phase = 0) {
      std::copy_n(&pattern_[phase], std::min(size - done, kPeriod - phase), cells + done);
    }
    cells[size] = Rule::kBlank;
    const Block at{static_cast<Word>(block.first), size};
    for (const auto [prime, exponent, power] : kPatterned) apply_from(at, prime, exponent, power, size / power);
    size_t next = 3;
    if constexpr (Rule::kSubtracts) next += add_patterns(at);
    size_t sure = size;
    for (const u32 prime : primes.subspan(next)) {
      if (prime > depth) break;
      if (sure * prime > size) sure = size / prime;
      apply_from(at, prime, 1, prime, sure);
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

  static constexpr std::array<std::array<u32, 3>, 3> kExtraPrimes{{{7, 11, 13}, {17, 19, 23}, {29, 31, 37}}};

  struct Block {
    Word first;
    size_t size;

    [[nodiscard]] size_t first_multiple(Word n) const { return n - 1 - (first - 1) % n; }
  };

  // Where terms add up, a higher power can correct a lower one's, so more primes can come from patterns that
  // know nothing of their squares. Returns how many primes they are.
  size_t add_patterns(const Block& block) {
    Cell* const cells = cells_.data();
    for (const std::vector<Cell>& pattern : extra_patterns_) {
      for (size_t done = 0, phase = block.first % pattern.size(); done < block.size;
           done += pattern.size() - phase, phase = 0) {
        const size_t count = std::min(block.size - done, pattern.size() - phase);
        std::transform(cells + done, cells + done + count, &pattern[phase], cells + done,
                       [](Cell a, Cell b) { return Rule::apply(a, b); });
      }
    }
    for (const auto& group : kExtraPrimes) {
      for (const Word prime : group) {
        Word higher = 0;
        for (Word power = prime, k = 1; !__builtin_mul_overflow(power, prime, &higher); power = higher, ++k) {
          const size_t first = block.first_multiple(higher);
          if (first >= block.size) break;
          const auto change = static_cast<Cell>(Rule::term(prime, static_cast<u32>(k) + 1, higher) -
                                                Rule::term(prime, static_cast<u32>(k), power));
          for (size_t i = first; i < block.size; i += std::min<u64>(higher, block.size))
            cells[i] = Rule::apply(cells[i], change);
        }
      }
    }
    return kExtraPrimes.size() * kExtraPrimes[0].size();
  }

  // Applies the prime to the multiples of its power, which is prime^exponent and has `sure` hits or one more.
  void apply_from(const Block& block, Word prime, u32 exponent, Word power, size_t sure) {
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
    size_t hit = first;
#pragma GCC unroll 4
    for (size_t left = sure; left != 0; --left, hit += power) cells[hit] = rule_.apply(cells[hit], term);
    hit = std::min(hit, size);  // the doubtful hit falls on a spare cell, so that every branch can be predicted
    cells[hit] = rule_.apply(cells[hit], term);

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
  std::vector<std::vector<Cell>> extra_patterns_;
  Buffer<Cell> cells_;
  Buffer<Cell> saved_;
};

}  // namespace sievekit::detail
