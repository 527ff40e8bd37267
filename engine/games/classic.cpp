#include <algorithm>
#include <optional>

#include "base/errors.hpp"
#include "kernels/types.hpp"
#include "sievekit/games.hpp"

namespace sievekit {

using namespace detail;

namespace {

// floor(k / golden ratio): the largest j with j * (j + k) <= k^2. A fixed-point product is right or one short.
// The two sides can pass 128 bits, but differ by little, so their wrapping difference has the right sign.
u64 over_golden_ratio(u64 k) {
  constexpr u64 kReciprocal = 0x9E3779B97F4A7C15;  // times 2^64, rounded down
  const u128 next = (u128{k} * kReciprocal >> 64) + 1;
  const auto slack = static_cast<i128>(u128{k} * k - next * (next + k));
  return static_cast<u64>(slack >= 0 ? next : next - 1);
}

// The lost positions are (floor(k * ratio), floor(k * ratio) + k), and each heap is in just one of them.
u128 smaller_heap(u64 k) { return u128{k} + over_golden_ratio(k); }

u128 partner(u64 heap) {
  const u64 below = over_golden_ratio(heap);
  return smaller_heap(below + 1) == heap ? u128{heap} + below + 1 : below;
}

}  // namespace

Outcome solve_bash(u64 heap, u64 most, Play play) {
  if (most == 0) reject("a move must be allowed to take at least 1");
  if (play == Play::misere && heap == 0) return {true, {}};
  const u64 spare = play == Play::misere ? heap - 1 : heap;
  const u64 take = most == kMax64 ? spare : spare % (most + 1);
  return take == 0 ? Outcome{false, {}} : Outcome{true, {heap - take}};
}

Outcome solve_wythoff(u64 a, u64 b) {
  std::optional<std::pair<u64, u64>> best;
  const auto offer = [&](u128 x, u128 y) {
    const std::pair after{static_cast<u64>(x), static_cast<u64>(y)};
    best = std::min(best.value_or(after), after);
  };
  if (partner(b) < a) offer(partner(b), b);
  if (partner(a) < b) offer(a, partner(a));
  const auto [low, high] = std::minmax(a, b);
  if (const u128 target = smaller_heap(high - low); target < low) offer(a - (low - target), b - (low - target));
  return best ? Outcome{true, {best->first, best->second}} : Outcome{false, {}};
}

Outcome solve_nim(std::span<const u64> heaps, Play play) {
  u64 total = 0;
  size_t large = 0;
  for (const u64 heap : heaps) {
    total ^= heap;
    large += heap > 1 ? 1 : 0;
  }
  for (size_t i = 0; i < heaps.size(); ++i) {
    // Misere play differs only once no other heap is above 1: then an odd number of ones must be left.
    const bool endgame = play == Play::misere && large == (heaps[i] > 1 ? 1 : 0);
    const u64 target = total ^ heaps[i] ^ (endgame ? 1 : 0);
    if (target >= heaps[i]) continue;
    Outcome outcome{true, {heaps.begin(), heaps.end()}};
    outcome.after[i] = target;
    return outcome;
  }
  return {play == Play::misere && large == 0 && total == 0, {}};
}

}  // namespace sievekit
