// Sizes each chunk for the rank that asks for it. Wide chunks sieve faster, so after a narrow one that measures
// its pace, a rank gets most of its fair share of what is left. Chunks then shrink, and the ranks finish
// together.
#pragma once

#include <deque>
#include <numeric>
#include <vector>

#include "base/range.hpp"

namespace sievekit::detail::inline chunks_layer {

class Dealer {
 public:
  // No chunk is narrower than `widths.first`, unless it ends a part, or wider than `widths.last`.
  Dealer(const std::vector<Range>& parts, Range widths, size_t ranks)
      : parts_(parts.begin(), parts.end()), widths_(widths), paces_(ranks) {
    for (const Range part : parts) left_ += real(part.size());
  }

  void report(size_t rank, Range chunk, double seconds) {
    paces_[rank] = real(chunk.size()) / std::max(seconds, 1e-6);
  }

  // Empty when nothing is left.
  Range deal(size_t rank) {
    if (parts_.empty()) return Range::none();
    const double pace = paces_[rank];
    // A rank that has not yet reported is taken to be as fast as this one.
    const double together =
        std::accumulate(paces_.begin(), paces_.end(), pace * real(std::ranges::count(paces_, 0.0)));
    const double wanted = pace == 0 ? 0 : pace * std::min(kLongestSeconds, kShareTaken * left_ / together);
    const u64 width = std::clamp(saturating_cast(wanted), widths_.first, widths_.last);
    const Range chunk = parts_.front() & Range::starting(parts_.front().first, width);
    parts_.front() = parts_.front().above(chunk.last);
    if (parts_.front().empty()) parts_.pop_front();
    left_ -= real(chunk.size());
    return chunk;
  }

 private:
  // What a kill can lose on each rank.
  static constexpr double kLongestSeconds = 30;

  // The rest allows for a pace that drops.
  static constexpr double kShareTaken = 0.6;

  std::deque<Range> parts_;
  Range widths_;
  std::vector<double> paces_;  // numbers a second
  double left_ = 0;
};

}  // namespace sievekit::detail::inline chunks_layer
