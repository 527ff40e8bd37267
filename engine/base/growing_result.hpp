// A result whose size is not known beforehand. From the part that it has, it foresees the whole, and so refuses
// one that cannot fit long before memory is full.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/math.hpp"
#include "sievekit/info.hpp"

namespace sievekit::detail::inline base_layer {

class GrowingResult {
 public:
  // Says what share of the whole result the words so far are. It should err on the high side.
  using ShareOf = std::function<double(std::span<const u64> words)>;

  // A word will take `bytes_per_word` in the end, with whatever the caller makes of it.
  GrowingResult(const char* what, u64 bytes_per_word, ShareOf share_of = {})
      : what_(what), bytes_per_word_(bytes_per_word), share_of_(std::move(share_of)) {}

  // Takes whole rows, and returns them in their new place.
  std::span<u64> append(std::span<const u64> more) {
    if (words_.size() >= next_check_) require_room_for_the_rest();
    const bool must_move = words_.size() + more.size() > words_.capacity();
    if (must_move) require_memory(words_.size() * sizeof(u64), what_);
    words_.insert(words_.end(), more.begin(), more.end());
    return std::span(words_).last(more.size());
  }

  std::vector<u64> take() { return std::move(words_); }

 private:
  // So many words are enough to foresee the rest from, and take milliseconds to gather.
  static constexpr u64 kFirstCheck = u64{1} << 20;

  void require_room_for_the_rest() {
    next_check_ = words_.size() + words_.size() / 8;
    const double share = share_of_ ? share_of_(words_) : 1;
    const u64 least_words = std::max(next_check_, saturating_cast(real(words_.size()) / share));
    const u64 bytes_held = words_.size() * sizeof(u64);
    require_memory(saturating_mul(least_words, bytes_per_word_) - bytes_held, what_);
  }

  const char* what_;
  u64 bytes_per_word_;
  ShareOf share_of_;
  std::vector<u64> words_;
  u64 next_check_ = kFirstCheck;
};

}  // namespace sievekit::detail::inline base_layer
