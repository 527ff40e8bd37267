// Which of some values a heap's splits reach, by the vector kernel. It keeps the table as 16-bit values,
// forwards and backwards, so that both parts of successive splits lie at ascending addresses.
#pragma once

#include "base/buffer.hpp"
#include "games/builder.hpp"

namespace sievekit::detail {

class SplitSearch {
 public:
  // Has room for `size` heaps, and starts with those of `known`.
  SplitSearch(const Job& job, const RuleData& rule, size_t size, std::span<const u32> known);

  void record(size_t heap, u32 value) {
    forwards_[heap] = backwards_[size_ - 1 - heap] = static_cast<u16>(value);
  }

  // A worker's working memory.
  struct Scratch {
    Marks marks;
    std::vector<u16> wanted;
  };

  // Removes from `wanted`, which ascends, the values that are marked or that a split reaches whose smaller
  // part is `least_part` or more.
  void remove_reached(size_t heap, u64 least_part, Marks::Pen pen, std::vector<u16>& wanted) const;

  // Replaces scratch.wanted with the least values, up to `bound`, that no such split reaches: at least `count`
  // of them, or all that there are.
  void list_unreached(size_t heap, u64 least_part, u32 bound, size_t count, Scratch& scratch) const;

 private:
  void mark(size_t heap, Range parts, Marks::Pen pen) const;
  [[nodiscard]] size_t search(size_t heap, Range parts, std::span<u16> wanted) const;

  const Kernels& kernels_;
  const RuleData& rule_;
  size_t size_;
  Buffer<u16> forwards_;
  Buffer<u16> backwards_;
};

}  // namespace sievekit::detail
