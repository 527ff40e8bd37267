// What PowerSieve keeps in a cell. Sieving to the square root leaves each number with at most one prime factor
// unfound; the rules differ in how much they must know of it.
//
//   kBlank                    a cell that no prime has reached
//   term(p, k, p^k), apply    one prime power's effect on a cell
//   kSubtracts                whether a term can be taken back
//   kNeedsExponents           whether p^2 differs from p
//   finish(first, cells, out) the values
#pragma once

#include <bit>
#include <limits>
#include <span>

#include "kernels/primality/montgomery.hpp"
#include "kernels/tables/functions.hpp"

namespace sievekit::detail {

// Finds the unfound factor itself. A cell gathers the inverse, modulo the word size, of the odd part of what
// has been found; one multiplication by the number's own odd part then stands in for a division.
template <class Word>
struct Unfound {
  static Word term(Word prime, Word power) {
    return prime == 2 ? 1 : static_cast<Word>(inverse_mod_word(power));
  }
  static Word of(Word n, Word gathered) { return (n >> twos(n)) * gathered; }

  static u32 twos(u64 n) { return static_cast<u32>(__builtin_ctzll(n)); }
  // As the exponent of a float, which vectorises.
  static u32 twos(u32 n) {
    return (std::bit_cast<u32>(static_cast<float>(static_cast<i32>(n & (0 - n)))) >> 23 & 255U) - 127;
  }
};

template <class F>
struct CofactorRule {
  using Word = typename F::Word;
  using Value = typename F::Value;
  struct Cell {
    Value value;
    Word inverse;
  };
  static constexpr Cell kBlank{F::kAtOne, 1};
  static constexpr bool kSubtracts = false;
  static constexpr bool kNeedsExponents = true;

  static Cell term(Word p, u32 k, Word power) { return {F::at(p, k, power), Unfound<Word>::term(p, power)}; }
  static Cell apply(Cell cell, Cell term) {
    return {F::join(cell.value, term.value), cell.inverse * term.inverse};
  }

  static void finish(u64 first, std::span<const Cell> cells, Value* __restrict out) {
    auto n = static_cast<Word>(first);
    for (const Cell& cell : cells) {  // by reference: a copy would not vectorise
      const Word rest = Unfound<Word>::of(n++, cell.inverse);
      const Value none = Value{0} - (rest == 1 ? 1 : 0);  // a mask: a branch here could not be predicted
      *out++ = F::join(cell.value, (F::at(rest, 1, rest) & ~none) | (F::kAtOne & none));
    }
  }
};

// Finds only whether there is an unfound factor. The high byte sums 4 * log2 of the prime powers found, each
// rounded down, and the low byte sums the function's weights. There are at most 15 terms, so for a number n
// that is wholly found the high byte is within 16 of 4 * log2(n). To tell the others apart, a block must be
// sieved to at least 32 * ceil(last / first).
template <class F>
struct WeightRule {
  using Word = typename F::Word;
  using Value = typename F::Value;
  using Cell = u16;
  static constexpr Cell kBlank = 0;
  static constexpr bool kSubtracts = true;
  static constexpr bool kNeedsExponents = true;

  // At most 4 * log2(n), and over that less 1.01.
  static u32 quarter_bits(u64 n) {
    const int zeros = std::countl_zero(n);
    const u64 top = n << zeros >> 48;
    return static_cast<u32>(4 * (63 - zeros) + (top >= 38968 ? 1 : 0) + (top >= 46341 ? 1 : 0) +
                            (top >= 55109 ? 1 : 0));
  }

  static Cell term(Word /*p*/, u32 k, Word power) {
    return static_cast<Cell>(quarter_bits(power) << 8 | F::weight(k));
  }
  static Cell apply(Cell cell, Cell term) { return static_cast<Cell>(cell + term); }

  static void finish(u64 first, std::span<const Cell> cells, Value* __restrict out) {
    const auto whole = static_cast<u8>(std::max(quarter_bits(first), 16U) - 16);
    for (const Cell cell : cells) {
      *out++ = F::from_weight(static_cast<u8>(cell + (static_cast<u8>(cell >> 8) < whole ? F::weight(1) : 0)));
    }
  }
};

// Needs no unfound factor: a number with no factor found is its own least.
template <class F>
struct LeastRule {
  using Word = typename F::Word;
  using Value = Word;
  using Cell = std::conditional_t<sizeof(Word) == 4, u16, u32>;  // no prime is all ones
  static constexpr Cell kBlank = std::numeric_limits<Cell>::max();
  static constexpr bool kSubtracts = false;
  static constexpr bool kNeedsExponents = false;

  static Cell term(Word p, u32 /*k*/, Word /*power*/) { return static_cast<Cell>(p); }
  static Cell apply(Cell cell, Cell term) { return std::min(cell, term); }

  static void finish(u64 first, std::span<const Cell> cells, Word* __restrict out) {
    auto n = static_cast<Word>(first);
    for (const Cell cell : cells) {
      *out++ = cell == kBlank ? n : cell;
      ++n;
    }
  }
};

template <class F>
inline constexpr bool kHasWeights = requires {
  F::weight(1);
};

template <class F>
using RuleFor = std::conditional_t<std::is_same_v<F, functions::Spf<typename F::Word>>, LeastRule<F>,
                                   std::conditional_t<kHasWeights<F>, WeightRule<F>, CofactorRule<F>>>;

}  // namespace sievekit::detail
