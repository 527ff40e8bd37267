// The three games that have closed solutions: Bash's by a remainder, Nim by the XOR of its heaps (Bouton,
// 1901), and Wythoff's by multiples of the golden ratio (Wythoff, 1907).
#include <algorithm>
#include <array>
#include <set>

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
// Misere play has (2, 2) and (0, 1) in place of the first two.
u128 smaller_heap(u64 k, Play play = Play::normal) {
  return play == Play::misere && k < 2 ? 2 - 2 * k : u128{k} + over_golden_ratio(k);
}

u128 partner(u64 heap, Play play) {
  if (play == Play::misere && heap <= 2) return heap == 2 ? 2 : 1 - heap;
  const u64 below = over_golden_ratio(heap);
  return smaller_heap(below + 1) == heap ? u128{heap} + below + 1 : below;
}

MoveVisitor keep_first(Outcome& outcome) {
  return [&outcome](std::span<const u64> after) {
    if (!outcome.first_wins) outcome = {true, {after.begin(), after.end()}};
  };
}

}  // namespace

Outcome solve_bash(Whole heap, Whole most, Play play) {
  if (most == 0) reject("a move must be allowed to take at least 1");
  if (play == Play::misere && heap == 0) return {true, {}};
  const u64 spare = play == Play::misere ? heap - 1 : u64{heap};
  const u64 take = most == kMax64 ? spare : spare % (most + 1);
  return take == 0 ? Outcome{false, {}} : Outcome{true, {heap - take}};
}

void for_each_wythoff_move(Whole a, Whole b, const MoveVisitor& visit, Play play) {
  std::set<std::array<u64, 2>> moves;
  const auto offer = [&](u128 x, u128 y) { moves.insert({static_cast<u64>(x), static_cast<u64>(y)}); };
  if (partner(b, play) < a) offer(partner(b, play), b);
  if (partner(a, play) < b) offer(a, partner(a, play));
  const auto [low, high] = std::minmax(a, b);
  if (const u128 target = smaller_heap(high - low, play); target < low)
    offer(a - (low - target), b - (low - target));
  for (const auto& after : moves) visit(after);
}

Outcome solve_wythoff(Whole a, Whole b, Play play) {
  Outcome outcome{play == Play::misere && a == 0 && b == 0, {}};
  for_each_wythoff_move(a, b, keep_first(outcome), play);
  return outcome;
}

void for_each_nim_move(std::span<const u64> heaps, const MoveVisitor& visit, Play play) {
  u64 total = 0;
  size_t large = 0;
  for (const u64 heap : heaps) {
    total ^= heap;
    large += heap > 1 ? 1 : 0;
  }
  std::vector<u64> after(heaps.begin(), heaps.end());
  for (size_t i = 0; i < heaps.size(); ++i) {
    // Misere play differs only once no other heap is above 1: then an odd number of ones must be left.
    const bool endgame = play == Play::misere && large == (heaps[i] > 1 ? 1 : 0);
    after[i] = total ^ heaps[i] ^ (endgame ? 1 : 0);
    if (after[i] < heaps[i]) visit(after);
    after[i] = heaps[i];
  }
}

Outcome solve_nim(std::span<const u64> heaps, Play play) {
  // In misere play, one who has no move has won.
  Outcome outcome{play == Play::misere && std::ranges::all_of(heaps, [](u64 heap) { return heap == 0; }), {}};
  for_each_nim_move(heaps, keep_first(outcome), play);
  return outcome;
}

}  // namespace sievekit
