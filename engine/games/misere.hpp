// Misere play of one heap, which cannot be split. A heap is cold if it has a move, but none to a cold heap.
#pragma once

#include "games/rule.hpp"
#include "parallel/job.hpp"

namespace sievekit::detail::inline games_layer {

// In a subtraction game, the heaps below the least move are won, so no winning move leads to one. The others
// then play as the heaps from 0 on do in normal play.
struct ShiftedGame {
  explicit ShiftedGame(const RuleData& misere);

  RuleData normal;
  u64 shift;
};

// An octal game has no such form. Its heaps are taken in turn, and each looks back on at most a hundred.
class MisereOctal {
 public:
  // Plans the walk.
  MisereOctal(Job& job, const RuleData& rule, u64 last);

  void for_each_cold_heap(FunctionRef<void(u64 heap)> visit) const;

 private:
  Job& job_;
  const RuleData& rule_;
  u64 last_;
};

}  // namespace sievekit::detail::inline games_layer
