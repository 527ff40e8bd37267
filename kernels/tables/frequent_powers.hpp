// The higher powers of primes that have multiples in nearly every tile. They are applied a tile at a time,
// since over a whole block each multiple would miss L1. power_sieve.hpp says what a Rule is.
#pragma once

#include <array>
#include <cassert>
#include <span>

#include "kernels/common.hpp"

namespace sievekit::detail {

// Applies one power to its multiples among the cells, and returns the first multiple beyond them.
template <class Rule, class Step>
SIEVEKIT_LOOP size_t raise_multiples(Rule& rule, Step step, std::span<typename Rule::Cell> cells,
                                     size_t multiple, size_t stride) {
  const size_t end = cells.size();
#pragma GCC unroll 2
  for (; multiple < end; multiple += stride) {
    loops::pin(multiple);
    cells[multiple] = rule.raise(cells[multiple], step);
  }
  return multiple;
}

template <class Rule>
class FrequentPowers {
 public:
  using Cell = typename Rule::Cell;

  // A tile of the widest cells has about one multiple of the largest.
  static constexpr u32 kMaxPower = 2048;

  // The powers of one prime must come in ascending order.
  void add(u32 prime, u32 exponent, u32 power, size_t first_multiple) {
    assert(count_ < kCapacity);
    powers_[count_++] = {power, first_multiple, Rule::step(prime, exponent, power)};
  }

  // Goes on from where the last call ended, up to the cell `end`.
  void raise(Rule& rule, Cell* cells, size_t end) {
    for (Power& own : std::span(powers_).first(count_))
      own.next = raise_multiples(rule, own.step, {cells, end}, own.next, own.power);
  }

 private:
  static constexpr size_t kCapacity = 31;  // the squares and higher powers of primes up to kMaxPower

  struct Power {
    size_t power;
    size_t next;
    decltype(Rule::step(2, 2, 4)) step;
  };

  std::array<Power, kCapacity> powers_;
  size_t count_ = 0;
};

// For a rule that ignores exponents.
template <class Rule>
requires(Rule::kMaxExponent == 1) class FrequentPowers<Rule> {
 public:
  void raise(Rule& /*rule*/, typename Rule::Cell* /*cells*/, size_t /*end*/) {}
};

}  // namespace sievekit::detail
