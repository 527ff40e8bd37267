// Which of some values a heap's splits reach, by the vector kernel. It keeps the start of the table backwards,
// so that both parts of successive splits lie at ascending addresses.
#pragma once

#include "base/array.hpp"
#include "games/builder.hpp"
#include "machine/buffer.hpp"

namespace sievekit::detail::inline games_layer {

class SplitSearch {
 public:
  // Smaller parts beyond this are reversed as they are needed, which is seldom.
  static size_t max_reversed(const Tuning& tuning) { return tuning.l3_block_bytes / sizeof(u16); }

  // For a table of `size` heaps.
  SplitSearch(const Job& job, const RuleData& rule, const u16* table, size_t size);

  // The heaps below `end` have their values.
  void add_below(size_t end) {
    for (end = std::min(end, backwards_.size()); reversed_ < end; ++reversed_)
      backwards_[backwards_.size() - 1 - reversed_] = table_[reversed_];
  }

  // A worker's working memory.
  struct Scratch {
    MexMarks marks;
    Array<u16> wanted;
  };

  // Removes from `wanted`, which ascends, the values that are marked or that a split reaches whose smaller
  // part is `least_part` or more.
  void remove_reached(size_t heap, u64 least_part, MexMarks::Pen pen, Array<u16>& wanted) const;

  // Replaces scratch.wanted with the least values, up to `bound`, that no such split reaches: at least `count`
  // of them, or all that there are.
  void list_unreached(size_t heap, u64 least_part, u32 bound, size_t count, Scratch& scratch) const;

 private:
  template <class Use>
  void with_pairs(size_t heap, u32 take, Range parts, const Use& use) const;
  void mark(size_t heap, Range parts, MexMarks::Pen pen) const;
  [[nodiscard]] size_t search(size_t heap, Range parts, std::span<u16> wanted) const;

  const Kernels& kernels_;
  const RuleData& rule_;
  const u16* table_;
  Buffer<u16> backwards_;
  size_t reversed_ = 0;
};

}  // namespace sievekit::detail::inline games_layer
