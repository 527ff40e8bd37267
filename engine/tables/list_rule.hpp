// The rule by which PowerSieve makes whole factorisations (see kernels/tables/rules.hpp).
#pragma once

#include "tables/method.hpp"

namespace sievekit::detail {

// A cell heads a list of prime powers. Lists share their tails, so a saved cell stays
// valid.
class ListRule {
 public:
  using Word = u64;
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

  // Call before each block; the first call finds the pre-sieve buffer's nodes there, and they stay.
  void restart() {
    if (kept_ == 0) kept_ = nodes_.size();
    nodes_.resize(kept_);
  }

  void finish(u64 first, std::span<const Cell> cells, FactorLists& lists) const {
    u64 n = first;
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
