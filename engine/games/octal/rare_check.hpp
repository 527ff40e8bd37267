// Proves candidates right: a heap keeps its common candidate if it can move to every rare value below it.
//
// For a rare value r, take a value b that many recent heaps have, and small heaps of value r ^ b. The bitmap of
// the recent heaps of value b, shifted by such a small heap, shows a split to r for several in a hundred heaps
// at once. A few hundred shifts leave only a handful of heaps, whose splits are then searched one by one.
#pragma once

#include "base/array.hpp"
#include "games/octal/sparse_space.hpp"
#include "games/octal/split_search.hpp"
#include "games/shifts.hpp"

namespace sievekit::detail::inline games_layer {

class RareCheck {
 public:
  // The small heaps lie below this, and below a quarter of every heap that is checked.
  static constexpr size_t kMaxSmallHeap = 32768;

  // The table is right below heap `known`.
  RareCheck(Job& job, const RuleData& rule, const SparseSpace& space, const SplitSearch& search,
            const u16* table, size_t known);

  // The first of the heaps whose candidate is wrong, or the heap after them.
  [[nodiscard]] u64 first_wrong(Range heaps, unsigned max_workers) const;

 private:
  struct Scratch;
  void index_recent(Range heaps, Scratch& scratch) const;
  void settle_reached(u32 value, const u64* recent, Scratch& scratch) const;
  u64 check_span(Range heaps, const u64* recent, Scratch& scratch) const;

  Job& job_;
  const RuleData& rule_;
  const SparseSpace& space_;
  const SplitSearch& search_;
  const u16* table_;
  size_t small_end_;
  Array<Array<Shifts>> small_heaps_;  // of each value, in batches
  Array<u32> frequent_;               // the values that have bitmaps, the most frequent first
  Array<u8> rank_;                    // each value's place among those, or their number
};

}  // namespace sievekit::detail::inline games_layer
