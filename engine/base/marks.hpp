// The places at which a running total is given: the positive multiples of a step in a range, and the range's
// end.
#pragma once

#include "base/errors.hpp"
#include "base/frame.hpp"

namespace sievekit::detail::inline base_layer {

class Marks {
 public:
  Marks(Range range, u64 step, Frame frame = {}) : range_(range), step_(step), frame_(frame) {
    if (step == 0) reject("the step must be at least 1");
  }

  [[nodiscard]] u64 step() const { return step_; }

  // At least as many as there are.
  [[nodiscard]] u64 count() const { return range_.empty() ? 0 : saturating_add(range_.size() / step_, 2); }

  // The first at or after an offset in the range.
  [[nodiscard]] u64 from(u64 n) const {
    const u128 number = frame_.number(n);
    const u64 past = frame_.is_wide() ? static_cast<u64>(number % step_) : n % step_;
    const u64 ahead = past == 0 && number != 0 ? 0 : step_ - past;
    return std::min(range_.last, saturating_add(n, ahead));
  }

  // Visits those that lie in `part`.
  template <class Visit>
  void for_each_in(Range part, const Visit& visit) const {
    for (Range rest = part & range_; !rest.empty();) {
      const u64 mark = from(rest.first);
      if (mark > rest.last) return;
      visit(mark);
      rest = rest.above(mark);
    }
  }

 private:
  Range range_;
  u64 step_;
  Frame frame_;
};

}  // namespace sievekit::detail::inline base_layer
