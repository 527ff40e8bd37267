// Totals for groups of a bitmap's words, which are kept up to date as its numbers are crossed off.
//
// A Tally answers a leaf in a few instructions, but must go over the whole bitmap again after each prime. These
// totals take longer over a leaf and over a multiple, and so serve the primes that have few of both.
#pragma once

#include <numeric>
#include "base/array.hpp"
#include "primes/formula/tallies.hpp"

namespace sievekit::detail::inline primes_layer {

// A leaf adds up half of the groups and half of one group's words, on average.
inline constexpr size_t kGroupWords = 16;
inline constexpr u64 kGroupWidth = kGroupWords * RankedBits::kWidth;
inline constexpr int kGroupBytesShift = std::countr_zero(kGroupWords * sizeof(u64));

template <class Tally>
class GroupTotals {
 public:
  using Value = typename Tally::Value;

  // The bitmap will have at most so many words, and a margin of zeros on each side. That is whole groups.
  GroupTotals(const Tally& tally, size_t words, size_t margin_words)
      : tally_(tally),
        margin_(margin_words / kGroupWords),
        groups_(ceil_div(words, kGroupWords) + 2 * margin_) {}

  // Takes over the bitmap that the tally has just been given.
  void start(std::span<const u64> words, u64 origin) {
    words_ = words;
    origin_ = origin;
    total_ = 0;
    const u64 width = words.size() * RankedBits::kWidth;
    for (size_t group = 0; group * kGroupWidth < width; ++group) {
      const Value so_far = tally_.up_to(origin + std::min((group + 1) * kGroupWidth, width) - 1);
      groups_[margin_ + group] = so_far - total_;
      total_ = so_far;
    }
  }

  [[nodiscard]] Value total() const { return total_; }

  // Calls cross_off(cleared), which calls cleared(byte, residue, was_set) for each bit that it clears. Bytes
  // are numbered from the bitmap's first, and may lie in its margins.
  template <class CrossOff>
  void follow(const CrossOff& cross_off) {
    Value* const groups = groups_.data() + margin_;
    const u64 origin = origin_;
    Value removed = 0;
    cross_off([&](i64 byte, u32 residue, bool was_set) {
      const Value weight = Tally::weight(origin + 30 * static_cast<u64>(byte) + residue) * u64{was_set};
      groups[byte >> kGroupBytesShift] -= weight;
      removed += weight;
    });
    total_ -= removed;
  }

  // As the Tally's.
  [[nodiscard]] Part<Value> leaves(u64 n, Divisors divisors, const i16* least = nullptr, u32 prime = 0) const {
    Part<Value> part;
    for (size_t i = 0; i < divisors.count; ++i) {
      if (least != nullptr && static_cast<u32>(std::abs(least[i])) <= prime) continue;
      const Value weight = Tally::weight(divisors.values[i]);
      part.add({up_to(n / divisors.values[i]), 1}, least != nullptr && least[i] < 0 ? 0 - weight : weight);
    }
    return part;
  }

 private:
  [[nodiscard]] Value up_to(u64 n) const {
    const size_t group = (n - origin_) / kGroupWidth;
    const Value* const first = groups_.data() + margin_;
    const Value before = std::accumulate(first, first + group, Value{0});
    return before + tally_.weigh(words_.subspan(group * kGroupWords), origin_ + group * kGroupWidth, n);
  }

  const Tally& tally_;
  size_t margin_;  // in groups
  Array<Value> groups_;
  std::span<const u64> words_;
  u64 origin_ = 0;
  Value total_ = 0;
};

}  // namespace sievekit::detail::inline primes_layer
