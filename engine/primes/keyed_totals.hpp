// Totals by key, which are quick to add to, and can be read in the order of their keys.
#pragma once

#include <algorithm>
#include <span>
#include <unordered_map>

#include "base/array.hpp"
#include "sievekit/options.hpp"

namespace sievekit::detail::inline primes_layer {

class KeyedTotals {
 public:
  struct Entry {
    u64 key;
    WideSum total;
  };

  // About what a key takes, with the room that its containers leave to grow.
  static constexpr u64 kBytesPerKey = 3 * sizeof(Entry);

  // A new key begins with 0.
  WideSum& operator[](u64 key) {
    if (key < entries_.size() && entries_[key].key == key) return entries_[key].total;
    const auto [place, is_new] = places_.try_emplace(key, entries_.size());
    if (is_new) entries_.push_back({key, {}});
    return entries_[place->second].total;
  }

  std::span<const Entry> in_order() {
    if (sorted_ == entries_.size()) return entries_;
    const auto newer = entries_.begin() + static_cast<i64>(sorted_);
    std::ranges::sort(newer, entries_.end(), {}, &Entry::key);
    std::ranges::inplace_merge(entries_, newer, {}, &Entry::key);
    for (sorted_ = 0; sorted_ < entries_.size(); ++sorted_) places_[entries_[sorted_].key] = sorted_;
    return entries_;
  }

 private:
  Array<Entry> entries_;
  size_t sorted_ = 0;  // so many of them
  std::unordered_map<u64, size_t> places_;
};

}  // namespace sievekit::detail::inline primes_layer
