#include "games/rule.hpp"

#include "base/errors.hpp"
#include "base/estimates.hpp"

namespace sievekit::detail::inline games_layer {

std::vector<u64> RuleData::moves_up_to(u64 most) const {
  std::vector<u64> moves;
  if (named) named(most, moves);
  for (const Range run : finite) {
    for (u64 i = 0; i < run.up_to(most).size(); ++i) moves.push_back(run.first + i);
  }
  return moves;
}

u64 RuleData::last_heap(const Extent& extent) const {
  if (extent.second) reject("{} is a game of one heap, and {}:{} are two", name, extent.first, *extent.second);
  return extent.first;
}

void RuleData::require_normal_play() const {
  if (is_misere()) reject("misere play has cold positions and winners, but no values that add");
}

void refuse_misere_sum(Play play, size_t positions) {
  if (play == Play::misere && positions != 1)
    reject("misere play takes one position, not {}, since misere values do not add", positions);
}

u64 RuleData::max_moves(u64 most) const {
  u64 count = 0;
  if (named)
    count = name == "primes"    ? max_primes({0, most})
            : name == "squares" ? isqrt(most)
            : name == "cubes"   ? saturating_cast(std::cbrt(real(most))) + 1
                                : moves_up_to(most).size();
  for (const Range run : finite) count += run.up_to(most).size();
  return count;
}

u64 RuleData::largest_take(u64 most) const {
  u64 largest = 0;
  for (const Range run : finite) largest = run.first <= most ? std::min(run.last, most) : largest;
  for (const auto* takes : {&emptying, &reducing, &splitting})
    largest = std::max<u64>(largest, takes->empty() ? 0 : takes->back());
  return largest;
}

}  // namespace sievekit::detail::inline games_layer
