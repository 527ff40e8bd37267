#include "base/frame.hpp"

#include "base/errors.hpp"
#include "kernels/primality/montgomery.hpp"

namespace sievekit::detail::inline base_layer {

Frame Frame::of(WideRange range) {
  if (range.empty() || range.last <= kMax64) return {};
  if (range.last - range.first >= kMaxWidth)
    reject("a range that passes 2^64 can hold at most {} numbers, and {} to {} has more", kMaxWidth,
           range.first, range.last);
  const u128 lowest = range.first - kMargin;
  return {lowest - lowest % kAlignment};
}

WideSum Frame::sum(u64 count, u128 offsets) const {
  const auto [high, low] = multiply(origin, u128{count});
  WideSum total(low, static_cast<i64>(high));
  total += offsets;
  return total;
}

std::string Frame::describe(WideRange range) const {
  return formatted("{} {}{}", range.first, range.last, is_wide() ? formatted(" from {}", origin) : "");
}

}  // namespace sievekit::detail::inline base_layer
