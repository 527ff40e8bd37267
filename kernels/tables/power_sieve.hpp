// The segmented sieve of every table. Each number of a block has a cell, and each prime power p^k that divides
// the number exactly is applied to it once. What a cell holds is up to the Rule (see rules.hpp).
//
// No multiple is divided to find its k. All multiples of p get p's term. The multiples of p^2 have their cells
// saved first, and then get p^2's term applied to the saved cell instead; and so on for higher powers.
// The low powers of 2, 3 and 5, a third of all the multiples, come from a pre-sieve buffer.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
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
  static constexpr u32 kSlowWay = kMax32;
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

  // Finds each prime's first multiple, or kSlowWay if its square may have one in the block, which is rare for
  // large primes. This vectorises, as integer divisions do not. The primes are below 2^30, and the quotients
  // below 2^48.
  static void find_multiples(const Block& block, std::span<const u32> primes, u32* __restrict firsts) {
    constexpr double kRounder = 0x1.8p52;  // adding it rounds to a whole number, which then fills the low bits
    const auto first = static_cast<double>(block.first);
    const auto size = static_cast<double>(block.size);
    const auto low = static_cast<u32>(block.first);
    for (size_t i = 0; i < primes.size(); ++i) {
      const auto prime = static_cast<i32>(primes[i]);
      const double reciprocal = 1.0 / prime;
      const double nearest = first * reciprocal + kRounder;
      const auto offset = static_cast<i32>(static_cast<u32>(std::bit_cast<u64>(nearest)) * primes[i] -
                                           low);  // between -p and p
      const double quotient = nearest - kRounder;
      const auto past = static_cast<i32>(quotient - (quotient * reciprocal + kRounder - kRounder) * prime);
      const i32 to_square = (past > 0 ? prime : 0) - past;  // in multiples of the prime, from `offset`
      const bool is_slow = Rule::kNeedsExponents && to_square <= static_cast<i32>(size * reciprocal + 2);
      firsts[i] = static_cast<u32>(offset + (offset >> 31 & prime)) | (is_slow ? kSlowWay : 0);
    }
  }

  void apply_primes(const Block& block, std::span<const u32> primes) {
    size_t certain = block.size;
    std::array<u32, 256> firsts;
    for (size_t done = 0; done < primes.size(); done += firsts.size()) {
      const auto batch = primes.subspan(done, std::min(firsts.size(), primes.size() - done));
      if (batch.front() > u64{block.first} >> 48 && batch.back() >> 30 == 0) {
        find_multiples(block, batch, firsts.data());
      } else {
        firsts.fill(kSlowWay);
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
