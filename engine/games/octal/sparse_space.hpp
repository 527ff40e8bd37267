// The rare-value method for games with splits (Berlekamp, Conway and Guy's sparse space).
//
// A mask divides the values by the parity of their masked bits: odd ones are common, even ones rare. The XOR of
// two common values is rare, so only a split with a rare part can reach a common value, and there are few such.
// The least common value that they miss is the heap's value, unless some rare value below it is missed too;
// the other splits nearly always reach all of those early. Any mask gives exact values; a good one gives speed.
//
// If every split takes an amount of the same parity t, the two parts' sizes add up to n - t in parity. The
// argument then also holds with common and rare exchanged for the heaps n for which n - t is odd.
#pragma once

#include <array>

#include "base/array.hpp"
#include "games/builder.hpp"

namespace sievekit::detail::inline games_layer {

struct RareMask {
  u32 bits = 0;
  u32 parity = 0;  // 1 if the heap's parity counts
  u32 offset = 0;  // t

  [[nodiscard]] u32 side(u64 heap) const { return static_cast<u32>(heap ^ offset) & parity; }
  [[nodiscard]] bool is_common(u32 value, u64 heap) const {
    return ((static_cast<u32>(std::popcount(value & bits)) & 1U) ^ side(heap)) != 0;
  }
  bool operator==(const RareMask&) const = default;
};

// How many even and odd heaps have each value.
using CountsByParity = Array<std::array<u64, 2>>;

// The mask that leaves the fewest heaps rare. Of equal ones it is the least, and without parity if possible.
RareMask best_mask(const RuleData& rule, const CountsByParity& counts);

class SparseSpace {
 public:
  explicit SparseSpace(const RuleData& rule) : rule_(rule) {}

  // Takes in the heaps below `end` that it has not seen. Each time they have doubled, it chooses the mask
  // afresh.
  template <class Value>
  void add_below(const Value* table, size_t end);

  // A power of two above every value so far. It is itself common: no split reaches it.
  [[nodiscard]] u32 bound() const { return static_cast<u32>(counts_.size()); }
  [[nodiscard]] bool is_common(u32 value, u64 heap) const {
    return value >= bound() || odd_[value] != mask_.side(heap);
  }
  [[nodiscard]] const RareMask& mask() const { return mask_; }
  [[nodiscard]] std::span<const u32> rare_values(u64 heap) const { return rare_values_[mask_.side(heap)]; }

  [[nodiscard]] std::span<const u32> rare_heaps() const { return rare_heaps_; }  // from 1
  [[nodiscard]] u64 last_rare() const { return rare_heaps_.empty() ? 0 : rare_heaps_.back(); }

  // Marks the options that leave no split or have a rare part, and returns the least common value they miss.
  template <class Value>
  [[nodiscard]] u32 candidate(MexMarks::Pen pen, const Value* table, size_t heap) const;

 private:
  const RuleData& rule_;
  CountsByParity counts_{1};
  RareMask mask_;
  Array<u8> odd_{0};  // whether each value has an odd number of masked bits
  std::array<Array<u32>, 2> rare_values_{{{0}}};
  Array<u32> rare_heaps_;
  size_t size_ = 0;
  size_t chosen_at_ = 0;
};

}  // namespace sievekit::detail::inline games_layer
