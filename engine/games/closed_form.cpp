#include "games/closed_form.hpp"
#include "base/errors.hpp"

namespace sievekit::detail::inline games_layer {

u32 narrow_value(u64 value, u64 heap) {
  if (value > kMax32)
    fail(ErrorKind::overflow, "heap {} has the value {}, which does not fit uint32", heap, value);
  return static_cast<u32>(value);
}

std::optional<ClosedForm> ClosedForm::of(const RuleData& rule, u64 last) {
  const std::vector<Range>& runs = rule.simplest().finite;
  if (runs.empty()) return std::nullopt;
  const auto runs_in_play = std::ranges::upper_bound(runs, last, {}, &Range::first) - runs.begin();
  if (runs_in_play <= 1) return ClosedForm(u128{runs[0].first} + runs[0].last, runs[0].first);
  if (runs_in_play > 2 || runs[0].last != 1 || runs[1].size() != 1) return std::nullopt;
  const u64 other_move = runs[1].first;
  return other_move % 2 != 0 ? ClosedForm(2, 1) : ClosedForm(other_move + 1, 0);
}

u64 ClosedForm::value(u64 heap) const {
  const u64 place = period_ > kMax64 ? heap : heap % static_cast<u64>(period_);
  if (run_ != 0) return place / run_;
  return place == period_ - 1 ? 2 : place % 2;
}

u64 ClosedForm::largest_value(u64 last) const {
  const auto end = static_cast<u64>(std::min<u128>(last, period_ - 1));
  return std::max(value(end), value(saturating_sub(end, 1)));
}

// One period is worked out, and then doubled until it fills the range.
void ClosedForm::copy(Range heaps, u32* out) const {
  const u64 size = heaps.size();
  u64 filled = 0;
  for (; filled < size && filled < period_; ++filled)
    out[filled] = narrow_value(value(heaps.first + filled), heaps.first + filled);
  for (; filled < size; filled *= 2) std::copy_n(out, std::min(filled, size - filled), out + filled);
}

ClosedForm::Heaps ClosedForm::heaps_of(u64 value) const {
  if (run_ != 0) {
    const u128 first = u128{value} * run_;
    return {first, 1, first >= period_ ? 0 : static_cast<u64>(std::min<u128>(run_, period_ - first))};
  }
  if (value < 2) return {value, 2, static_cast<u64>(period_ / 2)};
  return {period_ - 1, 1, value == 2 ? 1U : 0U};
}

u128 ClosedForm::count_below(u128 end, u64 value) const {
  const Heaps heaps = heaps_of(value);
  const u128 place = end % period_;
  const u128 reached = place > heaps.first ? (place - heaps.first - 1) / heaps.step + 1 : 0;
  return end / period_ * heaps.count + std::min<u128>(reached, heaps.count);
}

u128 ClosedForm::heap_after(u128 count, u64 value) const {
  const Heaps heaps = heaps_of(value);
  return count / heaps.count * period_ + heaps.first + count % heaps.count * heaps.step;
}

u128 ClosedForm::count_in(Range heaps, u64 value) const {
  return heaps.empty() ? 0 : count_below(u128{heaps.last} + 1, value) - count_below(heaps.first, value);
}

std::optional<u64> ClosedForm::first_in(Range heaps, u64 value) const {
  if (count_in(heaps, value) == 0) return std::nullopt;
  return static_cast<u64>(heap_after(count_below(heaps.first, value), value));
}

}  // namespace sievekit::detail::inline games_layer
