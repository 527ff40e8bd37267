#include "games/octal/sparse_space.hpp"
#include "base/array.hpp"

namespace sievekit::detail::inline games_layer {

// The Walsh-Hadamard transform of the counts gives, for every mask at once, the rare heaps less the common
// ones.
RareMask best_mask(const RuleData& rule, const CountsByParity& counts) {
  const u32 offset = rule.splitting.empty() ? 0 : rule.splitting[0] % 2;
  const bool one_parity = std::ranges::all_of(rule.splitting, [&](u32 take) { return take % 2 == offset; });
  const size_t bound = std::bit_ceil(counts.size());
  Array<i128> excess(one_parity ? 2 * bound : bound);  // the side is one more bit of the value
  for (size_t value = 0; value < counts.size(); ++value) {
    excess[value] += counts[value][offset];
    excess[one_parity ? bound + value : value] += counts[value][1 - offset];
  }
  for (size_t bit = 1; bit < excess.size(); bit *= 2) {
    for (size_t i = 0; i < excess.size(); ++i) {
      if ((i & bit) == 0)
        std::tie(excess[i], excess[i + bit]) =
            std::pair(excess[i] + excess[i + bit], excess[i] - excess[i + bit]);
    }
  }
  const auto best = static_cast<size_t>(std::ranges::min_element(excess) - excess.begin());
  return {static_cast<u32>(best % bound), static_cast<u32>(best / bound), offset};
}

template <class Value>
void SparseSpace::add_below(const Value* table, size_t end) {
  const u32 old_bound = bound();
  size_t first = size_;
  size_ = std::max(size_, end);
  for (size_t heap = first; heap < end; ++heap) {
    if (table[heap] >= bound()) counts_.resize(std::bit_ceil(size_t{table[heap]} + 1));
    ++counts_[table[heap]][heap % 2];
  }
  if (bound() != old_bound || size_ > 2 * chosen_at_) {
    chosen_at_ = size_;
    if (const RareMask best = best_mask(rule_, counts_); best != mask_) {
      mask_ = best;
      rare_heaps_.clear();
      first = 0;
    }
    odd_.resize(bound());
    rare_values_ = {};
    for (u32 value = 0; value < bound(); ++value) {
      odd_[value] = static_cast<u8>(std::popcount(value & mask_.bits) % 2);
      rare_values_[odd_[value]].push_back(value);
    }
  }
  for (size_t heap = std::max<size_t>(first, 1); heap < size_; ++heap) {
    if (!is_common(table[heap], heap)) rare_heaps_.push_back(static_cast<u32>(heap));
  }
}

template <class Value>
u32 SparseSpace::candidate(MexMarks::Pen pen, const Value* table, size_t heap) const {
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
  while (!is_common(value, heap) || pen.has(value)) ++value;
  return value;
}

template void SparseSpace::add_below(const u16*, size_t);
template void SparseSpace::add_below(const u32*, size_t);
template u32 SparseSpace::candidate(MexMarks::Pen, const u16*, size_t) const;
template u32 SparseSpace::candidate(MexMarks::Pen, const u32*, size_t) const;

}  // namespace sievekit::detail::inline games_layer
