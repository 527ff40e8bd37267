// A set of distances by which a bitmap is shifted, with all the copies ORed together. With the heaps of one
// value as the bitmap and the moves as the distances, that gives every heap that can move to the value.
#pragma once

#include <vector>

#include "base/range.hpp"
#include "kernels/kernels.hpp"

namespace sievekit::detail::inline games_layer {

// The words that are done at a time. With the word before them, from which bits are shifted in, they fill
// sixteen cache lines.
inline constexpr size_t kSpanWords = 127;
inline constexpr u64 kSpanHeaps = 64 * kSpanWords;

// How far outside its span a bitmap may be read, at either end.
inline constexpr size_t kBitmapMargin = kSpanWords + 9;

inline void set_heap(u64* bits, u64 heap) { bits[heap / 64] |= u64{1} << heap % 64; }

template <class Visit>
void for_each_set_bit(std::span<const u64> words, const Visit& visit) {
  for (size_t word = 0; word < words.size(); ++word) {
    for (u64 bits = words[word]; bits != 0; bits &= bits - 1)
      visit(64 * word + static_cast<size_t>(std::countr_zero(bits)));
  }
}

class Shifts {
 public:
  // Distances are added in ascending order.
  void add(u32 distance) { bytes_[distance % 8].push_back(distance / 8); }
  void clear();

  // Bit i of `out` takes bit i - d of `source`, for each distance d in the range.
  void apply(const Kernels& kernels, const u64* source, Range distances, std::span<u64> out) const;

 private:
  // Distances that differ by whole bytes are ORed by unaligned loads, and share one shift of the result.
  std::array<std::vector<u32>, 8> bytes_;
};

}  // namespace sievekit::detail::inline games_layer
