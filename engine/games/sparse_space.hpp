// The rare-value method for games with splits (Berlekamp, Conway and Guy's sparse space).
//
// A mask divides the values by the parity of their masked bits: odd ones are common, even ones rare. The XOR of
// two common values is rare, so only a split with a rare part can reach a common value, and there are few such.
// The least common value that they miss is the heap's value, unless some rare value below it is missed too;
// the other splits nearly always reach all of those early. Any mask gives exact values; a good one gives speed.
#pragma once

#include "games/builder.hpp"

namespace sievekit::detail {

class SparseSpace {
 public:
  explicit SparseSpace(const RuleData& rule) : rule_(rule) {}

  // Takes in the next heap's value. Each time the table has doubled, the mask is chosen afresh.
  void add(const u32* table, size_t heap);

  // A power of two above every value so far. It is itself common: no split reaches it.
  [[nodiscard]] u32 bound() const { return static_cast<u32>(counts_.size()); }
  [[nodiscard]] bool is_common(u32 value) const { return value >= bound() || common_[value] != 0; }
  [[nodiscard]] std::span<const u32> rare_heaps() const { return rare_heaps_; }
  [[nodiscard]] std::span<const u32> rare_values() const { return rare_values_; }

  // Marks the options that leave no split or have a rare part, and returns the least common value they miss.
  [[nodiscard]] u32 candidate(Marks::Pen pen, const u32* table, size_t heap) const;

 private:
  void choose_mask(const u32* table, size_t size);

  const RuleData& rule_;
  std::vector<u32> counts_{0};
  std::vector<u8> common_{0};
  std::vector<u32> rare_values_{0};
  std::vector<u32> rare_heaps_;  // from 1
  size_t chosen_at_ = 0;
};

}  // namespace sievekit::detail
