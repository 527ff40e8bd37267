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
        saved_(scratch + size + 1),
        block_{static_cast<Word>(first), size, scratch} {}

  // Applies these primes, which run from 2 to at least 37. The small ones go a tile at a time, which stays in
  // L1.
  std::span<const Cell> run(std::span<const u32> primes) {
    const Block block = block_;
    const auto large = std::upper_bound(primes.begin(), primes.end(), std::max<size_t>(kTileCells / 32, 37));
    for (size_t done = 0; done < block.size; done += kTileCells) {
      const Block tile{static_cast<Word>(block.first + done), std::min(kTileCells, block.size - done),
                       block.cells + done};
      apply_primes(tile, {primes.begin() + presieve(tile), large});
    }
    apply_primes(block, {large, primes.end()});
    return {block.cells, block.size};
  }

 private:
  struct Power {
    u32 prime;
    u32 exponent;
    u32 power;
  };
  // The pre-sieve buffer has the powers below these, and leaves out the prime altogether at their multiples.
  static constexpr std::array<Power, 3> kPresievedPowers{{{2, 5, 32}, {3, 3, 27}, {5, 2, 25}}};
  static constexpr size_t kTileCells = 20480 / sizeof(Cell);
  static constexpr size_t kPeriod = size_t{32} * 27 * 25;

  static constexpr std::array<std::array<u32, 3>, 3> kExtraPrimes{{{7, 11, 13}, {17, 19, 23}, {29, 31, 37}}};

  static constexpr size_t period_of(const std::array<u32, 3>& group) {
    return size_t{group[0]} * group[1] * group[2];
  }

  struct Block {
    Word first;
    size_t size;
    Cell* cells;  // and one spare

    [[nodiscard]] size_t first_multiple(Word n) const { return n - 1 - (first - 1) % n; }
  };

  // Returns how many primes that has dealt with.
  size_t presieve(const Block& block) {
    for (size_t done = 0, phase = block.first % kPeriod; done < block.size; done += kPeriod - phase, phase = 0)
      std::copy_n(presieved_ + phase, std::min(block.size - done, kPeriod - phase), block.cells + done);
    block.cells[block.size] = Rule::kBlank;
    for (const auto [prime, exponent, power] : kPresievedPowers)
      apply_from(block, prime, exponent, power, block.size / power);
    if constexpr (Rule::kSubtracts) return kPresievedPowers.size() + add_extra_primes(block);
    return kPresievedPowers.size();
  }

  // The square of a large prime seldom has a multiple in the block. One division in floating point then stands
  // in for two slow ones of 64 bits. Its quotients are within one, if they are below 2^50.
  void apply_primes(const Block& block, std::span<const u32> primes) {
    const auto below = static_cast<double>(block.first - 1);
    const auto first_multiple = [&](i64 n, double reciprocal) {
      auto rest = static_cast<i64>(
          block.first - 1 - static_cast<u64>(static_cast<i64>(below * reciprocal)) * static_cast<u64>(n));
      rest += (rest >> 63 & n) - (rest >= n ? n : 0);
      return static_cast<size_t>(n - 1 - rest);
    };
    const u64 least_quick = u64{block.first} >> 50;
    constexpr u32 kSlowWay = kMax32;
    size_t certain = block.size;

    // The multiples are found first. A load waits for the address of every store before it, so finding each
    // one just before its store would put all the divisions end to end.
    std::array<u32, 128> firsts;
    for (size_t done = 0; done < primes.size(); done += firsts.size()) {
      const auto batch = primes.subspan(done, std::min(firsts.size(), primes.size() - done));
      for (size_t i = 0; i < batch.size(); ++i) {
        const i64 prime = batch[i];
        firsts[i] = kSlowWay;
        if (batch[i] <= least_quick || prime >> 31 != 0) continue;
        const double reciprocal = 1 / static_cast<double>(prime);
        if (!Rule::kNeedsExponents || first_multiple(prime * prime, reciprocal * reciprocal) >= block.size)
          firsts[i] = static_cast<u32>(first_multiple(prime, reciprocal));
      }
      for (size_t i = 0; i < batch.size(); ++i) {
        const Word prime = batch[i];
        if (certain * prime > block.size) certain = block.size / prime;
        firsts[i] == kSlowWay ? apply_from(block, prime, 1, prime, certain)
                              : apply_term(block, firsts[i], prime, certain, rule_.term(prime, 1, prime));
      }
    }
  }

  template <class Term>
  void apply_term(const Block& block, size_t multiple, size_t step, size_t certain, const Term& term) {
    Cell* const cells = block.cells;
#pragma GCC unroll 4
    for (; certain != 0; --certain, multiple += step) cells[multiple] = rule_.apply(cells[multiple], term);
    multiple = std::min(multiple, block.size);  // the spare cell takes a miss, so that no branch is needed
    cells[multiple] = rule_.apply(cells[multiple], term);
  }

  // Where terms add up, a higher power can correct a lower one's, so more primes can come from buffers that
  // know nothing of their squares. Returns how many primes they are.
  size_t add_extra_primes(const Block& block) {
    Cell* const cells = block.cells;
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
    Cell* const cells = block.cells;

    Word higher = 0;
    const bool fits = Rule::kNeedsExponents && !__builtin_mul_overflow(power, prime, &higher);
    const size_t first_higher = fits ? block.first_multiple(higher) : size;
    const size_t step = std::min<u64>(higher, size);
    for (size_t i = first_higher, slot = 0; i < size; i += step) saved_[slot++] = cells[i];

    apply_term(block, first, power, certain, rule_.term(prime, exponent, power));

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
  Cell* saved_;
  Block block_;
};

}  // namespace sievekit::detail
