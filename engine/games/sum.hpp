// Who wins from some positions side by side, and by which moves.
#pragma once

#include "games/rule.hpp"
#include "parallel/job.hpp"

namespace sievekit::detail::inline games_layer {

// Its constructor plans the job. The positions must outlive it.
class Sum {
 public:
  using Visitor = FunctionRef<bool(std::span<const u64> after)>;

  Sum() = default;
  Sum(const Sum&) = delete;
  Sum& operator=(const Sum&) = delete;
  virtual ~Sum() = default;

  // Call this before any of the questions below.
  virtual void evaluate() = 0;

  [[nodiscard]] virtual bool first_wins() const = 0;

  // In ascending order, until `visit` returns false. A move in an earlier position always leaves the lesser
  // list.
  virtual void each_winning_move(Visitor visit) = 0;

  [[nodiscard]] virtual u128 count_winning_moves() {
    u128 count = 0;
    each_winning_move([&](std::span<const u64> /*after*/) { return ++count != 0; });
    return count;
  }
};

std::unique_ptr<Sum> open_heap_sum(Job& job, const RuleData& rule, std::span<const u64> heaps);
std::unique_ptr<Sum> open_misere_heap(Job& job, const RuleData& rule, u64 heap);
std::unique_ptr<Sum> open_board_sum(Job& job, const RuleData& rule, std::span<const u64> positions);

}  // namespace sievekit::detail::inline games_layer
