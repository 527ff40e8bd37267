// What PowerSieve keeps in a cell. Sieving to the square root leaves each number with at most one prime factor
// unfound; the rules differ in how much they must know of it.
//
//   kBlank                    a cell that nothing has hit
//   term(p, k, p^k), apply    one prime power's effect on a cell
//   kSubtracts                whether a term can be taken back
//   kNeedsExponents           whether p^2 differs from p
//   depth(block)              how far the block must be sieved
//   finish(block, cells, out) the values
#pragma once

#include <bit>
#include <limits>

#include "base/range.hpp"
#include "kernels/montgomery.hpp"
#include "tables/functions.hpp"
#include "tables/method.hpp"

namespace sievekit::detail {

// The unfound factor itself. A cell gathers the inverse, modulo the word size, of the odd part of what has been
// found; one multiplication by the number's own odd part then stands in for a division.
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

template <class F, class Word>
struct CofactorRule {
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
  static u64 depth(Range block) { return isqrt(block.last); }

  static void finish(Range block, std::span<const Cell> cells, Value* __restrict out) {
    auto n = static_cast<Word>(block.first);
    for (const Cell& cell : cells) {  // by reference: a copy would not vectorise
      const Word rest = Unfound<Word>::of(n++, cell.inverse);
      const Value none = Value{0} - (rest == 1 ? 1 : 0);  // a mask: a branch here could not be predicted
      *out++ = F::join(cell.value, (F::at(rest, 1, rest) & ~none) | (F::kAtOne & none));
    }
  }
};

// Only whether there is one. The high byte sums 4 * log2 of what has been found, each term rounded down, and
// the low byte the function's weights. With at most 15 terms, a number that is wholly found is within 16 of its
// own.
template <class F, class Word>
struct WeightRule {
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

  // An unfound factor must take the sum below that of any whole number of the block, with the rounding.
  static u64 depth(Range block) {
    return std::max(isqrt(block.last),
                    std::min(block.last, saturating_mul(32, ceil_div(block.last, block.first))));
  }

  static void finish(Range block, std::span<const Cell> cells, Value* __restrict out) {
    const auto whole = static_cast<u8>(saturating_sub(quarter_bits(block.first), 16));
    for (const Cell cell : cells) {
      *out++ = F::from_weight(static_cast<u8>(cell + (static_cast<u8>(cell >> 8) < whole ? F::weight(1) : 0)));
    }
  }
};

// Nothing: a number with no factor found is its own least.
template <class Word>
struct LeastRule {
  using Value = Word;
  using Cell = std::conditional_t<sizeof(Word) == 4, u16, u32>;  // no prime is all ones
  static constexpr Cell kBlank = std::numeric_limits<Cell>::max();
  static constexpr bool kSubtracts = false;
  static constexpr bool kNeedsExponents = false;

  static Cell term(Word p, u32 /*k*/, Word /*power*/) { return static_cast<Cell>(p); }
  static Cell apply(Cell cell, Cell term) { return std::min(cell, term); }
  static u64 depth(Range block) { return isqrt(block.last); }

  static void finish(Range block, std::span<const Cell> cells, Word* __restrict out) {
    auto n = static_cast<Word>(block.first);
    for (const Cell cell : cells) {
      *out++ = cell == kBlank ? n : cell;
      ++n;
    }
  }
};

template <class F, class Word>
auto rule_for() {
  if constexpr (std::is_same_v<F, functions::Spf<Word>>) {
    return LeastRule<Word>{};
  } else if constexpr (requires { F::weight(1); }) {
    return WeightRule<F, Word>{};
  } else {
    return CofactorRule<F, Word>{};
  }
}

// Whole factorisations: a cell heads a list of prime powers. Lists share their tails, so a saved cell stays
// valid.
class ListRule {
 public:
  using Cell = u32;
  struct Node {
    u32 prime;
    u32 exponent;
    Cell next;
  };
  static constexpr Cell kBlank = 0;
  static constexpr bool kSubtracts = false;
  static constexpr bool kNeedsExponents = true;

  static Node term(u64 p, u32 k, u64 /*power*/) { return {static_cast<u32>(p), k, kBlank}; }
  Cell apply(Cell cell, Node term) {
    nodes_.push_back({term.prime, term.exponent, cell});
    return static_cast<Cell>(nodes_.size() - 1);
  }

  // Call before each block; the first call finds the pattern's nodes there, and they stay.
  void restart() {
    if (kept_ == 0) kept_ = nodes_.size();
    nodes_.resize(kept_);
  }

  void finish(Range block, std::span<const Cell> cells, FactorLists& lists) const {
    u64 n = block.first;
    for (const Cell head : cells) {
      std::array<const Node*, 16> found;
      size_t count = 0;
      for (Cell cell = head; cell != kBlank; cell = nodes_[cell].next) found[count++] = &nodes_[cell];
      Factors factors;
      u64 product = 1;
      while (count-- > 0) {  // oldest first is nearly ascending
        for (u32 k = 0; k < found[count]->exponent; ++k, product *= found[count]->prime)
          factors.add(found[count]->prime);
      }
      if (product != n) factors.add(n / product);
      lists.add(factors);
      ++n;
    }
  }

 private:
  std::vector<Node> nodes_{Node{}};
  size_t kept_ = 0;
};

}  // namespace sievekit::detail
