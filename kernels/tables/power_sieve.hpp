// The segmented sieve of every table. Each number of a block has a cell, and each prime power p^k that divides
// the number exactly is applied to it once. What a cell holds is up to the Rule (see rules.hpp).
//
// No multiple is divided to find its k. All multiples of p get p's term. The multiples of p^2 have their cells
// saved first, and then get p^2's term applied to the saved cell instead; and so on for higher powers.
// The low powers of 2, 3 and 5, a third of all the multiples, come from a pre-sieve buffer.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "kernels/types.hpp"

namespace sievekit::detail {

template <class Rule>
class PowerSieve {
 public:
  using Word = typename Rule::Word;
  using Cell = typename Rule::Cell;

  // The sizes of the caller's two arrays.
  static constexpr size_t presieved_cells() {
    size_t cells = kPeriod;
    for (const auto& group : kExtraPrimes) cells += Rule::kSubtracts ? period_of(group) : 0;
    return cells;
  }
  static constexpr size_t scratch_cells(size_t size) { return size + size / 25 + 2; }

  // Fills the pre-sieve buffers, which then serve every block.
  static void prepare(Rule& rule, Cell* presieved) {
    std::fill_n(presieved, presieved_cells(), Rule::kBlank);
    for (const auto [prime, exponent, power] : kPresievedPowers) {
      for (u32 k = 1, low = prime; low < power; ++k, low *= prime) {
        const auto term = rule.term(prime, k, low);
        for (u32 n = low, left = prime - 1; n < kPeriod; n += low) {
          if (left-- != 0) {
            presieved[n] = rule.apply(presieved[n], term);
          } else {
            left = prime - 1;
          }
        }
      }
    }
    if constexpr (Rule::kSubtracts) {
      Cell* buffer = presieved + kPeriod;
      for (const auto& group : kExtraPrimes) {
        for (const u32 prime : group) {
          for (size_t n = 0; n < period_of(group); n += prime)
            buffer[n] = Rule::apply(buffer[n], Rule::term(prime, 1, prime));
        }
        buffer += period_of(group);
      }
    }
  }

  PowerSieve(Rule& rule, const Cell* presieved, Cell* scratch, u64 first, size_t size)
      : rule_(rule),
        presieved_(presieved),
        cells_(scratch),
        saved_(scratch + size + 1),
        block_{static_cast<Word>(first), size} {}

  // Applies these primes, which run from 2 to at least 37.
  std::span<const Cell> run(std::span<const u32> primes) {
    const Block block = block_;
    const size_t size = block.size;
    for (size_t done = 0, phase = block.first % kPeriod; done < size; done += kPeriod - phase, phase = 0) {
      std::copy_n(presieved_ + phase, std::min(size - done, kPeriod - phase), cells_ + done);
    }
    cells_[size] = Rule::kBlank;
    for (const auto [prime, exponent, power] : kPresievedPowers)
      apply_from(block, prime, exponent, power, size / power);
    size_t next = kPresievedPowers.size();
    if constexpr (Rule::kSubtracts) next += add_extra_primes(block);
    size_t certain = size;
    for (const u32 prime : primes.subspan(next)) {
      if (certain * prime > size) certain = size / prime;
      apply_from(block, prime, 1, prime, certain);
    }
    return {cells_, size};
  }

 private:
  struct Power {
    u32 prime;
    u32 exponent;
    u32 power;
  };
  // The pre-sieve buffer has the powers below these, and leaves out the prime altogether at their multiples.
  static constexpr std::array<Power, 3> kPresievedPowers{{{2, 5, 32}, {3, 3, 27}, {5, 2, 25}}};
  static constexpr size_t kPeriod = size_t{32} * 27 * 25;

  static constexpr std::array<std::array<u32, 3>, 3> kExtraPrimes{{{7, 11, 13}, {17, 19, 23}, {29, 31, 37}}};

  static constexpr size_t period_of(const std::array<u32, 3>& group) {
    return size_t{group[0]} * group[1] * group[2];
  }

  struct Block {
    Word first;
    size_t size;

    [[nodiscard]] size_t first_multiple(Word n) const { return n - 1 - (first - 1) % n; }
  };

  // Where terms add up, a higher power can correct a lower one's, so more primes can come from buffers that
  // know nothing of their squares. Returns how many primes they are.
  size_t add_extra_primes(const Block& block) {
    Cell* const cells = cells_;
    const Cell* buffer = presieved_ + kPeriod;
    for (const auto& group : kExtraPrimes) {
      const size_t period = period_of(group);
      for (size_t done = 0, phase = block.first % period; done < block.size;
           done += period - phase, phase = 0) {
        const size_t count = std::min(block.size - done, period - phase);
        std::transform(cells + done, cells + done + count, buffer + phase, cells + done,
                       [](Cell a, Cell b) { return Rule::apply(a, b); });
      }
      buffer += period;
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

  // Applies the prime to the multiples of its power, which is prime^exponent and has `certain` multiples or one
  // more.
  void apply_from(const Block& block, Word prime, u32 exponent, Word power, size_t certain) {
    const size_t size = block.size;
    const size_t first = block.first_multiple(power);
    if (first >= size) return;
    Cell* const cells = cells_;

    Word higher = 0;
    const bool fits = Rule::kNeedsExponents && !__builtin_mul_overflow(power, prime, &higher);
    const size_t first_higher = fits ? block.first_multiple(higher) : size;
    const size_t step = std::min<u64>(higher, size);
    for (size_t i = first_higher, slot = 0; i < size; i += step) saved_[slot++] = cells[i];

    const auto term = rule_.term(prime, exponent, power);
    size_t multiple = first;
#pragma GCC unroll 4
    for (size_t left = certain; left != 0; --left, multiple += power)
      cells[multiple] = rule_.apply(cells[multiple], term);
    multiple = std::min(multiple, size);  // a spare cell takes a miss, so that no branch is needed
    cells[multiple] = rule_.apply(cells[multiple], term);

    // The multiples of each higher power are every `skip`th of the saved cells.
    for (size_t start = first_higher, skip = 1; start < size; skip *= prime) {
      const auto higher_term = rule_.term(prime, ++exponent, higher);
      size_t slot = start == first_higher ? 0 : (start - first_higher) / step;
      for (size_t i = start; i < size; i += std::min<u64>(higher, size), slot += skip)
        cells[i] = rule_.apply(saved_[slot], higher_term);
      if (__builtin_mul_overflow(higher, prime, &higher)) break;
      start = block.first_multiple(higher);
    }
  }

  Rule& rule_;
  const Cell* presieved_;
  Cell* cells_;
  Cell* saved_;
  Block block_;
};

}  // namespace sievekit::detail
