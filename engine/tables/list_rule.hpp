// The rule by which PowerSieve makes whole factorisations (see kernels/tables/rules.hpp).
#pragma once

#include "base/array.hpp"
#include "tables/method.hpp"

namespace sievekit::detail::inline tables_layer {

// A cell heads a list of its prime factors, with repeats. Lists share their tails, those of the pre-sieve
// buffer.
class ListRule {
 public:
  using Cell = u32;
  struct Node {
    u32 prime;
    Cell next;
  };

  static constexpr u64 kStride = 1;
  static constexpr u32 kMaxExponent = 64;
  // Lists cannot be combined, so there is one buffer.
  static constexpr u32 kPresieveLimit = 5;
  static constexpr u32 kMaxPresievedPower = 32;
  static constexpr u32 kMaxPeriod = 32 * 27 * 25;
  static constexpr Cell kBlank = 0;

  static u32 term(u32 prime) { return prime; }
  static u32 step(u32 prime, u32 /*exponent*/, u64 /*power*/) { return prime; }
  Cell raise(Cell cell, u32 prime) { return apply(cell, prime); }
  Cell apply(Cell cell, u32 prime) {
    nodes_.push_back({prime, cell});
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
      std::array<u32, kMaxExponent> found;
      size_t count = 0;
      for (Cell cell = head; cell != kBlank; cell = nodes_[cell].next) found[count++] = nodes_[cell].prime;
      Factors factors;
      u64 product = 1;
      while (count-- > 0) {  // oldest first is nearly ascending
        factors.add(found[count]);
        product *= found[count];
      }
      if (product != n) factors.add(n / product);
      lists.add(factors);
      ++n;
    }
  }

 private:
  Array<Node> nodes_{Node{}};
  size_t kept_ = 0;
};

}  // namespace sievekit::detail::inline tables_layer
