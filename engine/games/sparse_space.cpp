#include "games/sparse_space.hpp"

#include <bit>

namespace sievekit::detail {

void SparseSpace::add(const u32* table, size_t heap) {
  const u32 value = table[heap];
  const bool widened = value >= bound();
  if (widened) counts_.resize(std::bit_ceil(size_t{value} + 1));
  ++counts_[value];
  if (widened || heap >= 2 * chosen_at_) {
    choose_mask(table, heap + 1);
  } else if (!is_common(value)) {
    rare_heaps_.push_back(static_cast<u32>(heap));
  }
}

// The Walsh-Hadamard transform of the counts gives, for every mask at once, the rare heaps less the common
// ones.
void SparseSpace::choose_mask(const u32* table, size_t size) {
  std::vector<i64> excess(counts_.begin(), counts_.end());
  for (size_t bit = 1; bit < excess.size(); bit *= 2) {
    for (size_t i = 0; i < excess.size(); ++i) {
      if ((i & bit) == 0)
        std::tie(excess[i], excess[i + bit]) =
            std::pair(excess[i] + excess[i + bit], excess[i] - excess[i + bit]);
    }
  }
  const auto mask = static_cast<u32>(std::ranges::min_element(excess) - excess.begin());
  common_.resize(bound());
  rare_values_.clear();
  for (u32 value = 0; value < bound(); ++value) {
    common_[value] = static_cast<u8>(std::popcount(value & mask) % 2);
    if (!is_common(value)) rare_values_.push_back(value);
  }
  rare_heaps_.clear();
  for (u32 heap = 1; heap < size; ++heap) {
    if (!is_common(table[heap])) rare_heaps_.push_back(heap);
  }
  chosen_at_ = size;
}

u32 SparseSpace::candidate(Marks::Pen pen, const u32* table, size_t heap) const {
  mark_unsplit(pen, rule_, table, heap);
  for (const u32 take : rule_.splitting) {
    const size_t rest = saturating_sub(heap, take);
    const size_t barred = rule_.unequal_parts && rest % 2 == 0 ? rest / 2 : 0;
    for (const u32 part : rare_heaps_) {
      if (part >= rest) break;
      if (part != barred) pen.mark(table[part] ^ table[rest - part]);
    }
  }
  u32 value = 0;
  while (!is_common(value) || pen.has(value)) ++value;
  return value;
}

}  // namespace sievekit::detail
