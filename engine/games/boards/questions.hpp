// What the calls of sievekit/sg.hpp do for a game of two heaps. Each plans its job, and returns the work.
#pragma once

#include "games/boards/board.hpp"

namespace sievekit::detail::inline games_layer {

// A board, with the method that is to solve it.
class PlannedBoard {
 public:
  PlannedBoard(Job& job, Board board, bool is_only_cold, Footprint user = {})
      : board_(std::move(board)), solver_(open_board(job, {board_, is_only_cold, user})) {}
  PlannedBoard(const PlannedBoard&) = delete;
  PlannedBoard& operator=(const PlannedBoard&) = delete;
  ~PlannedBoard() = default;

  [[nodiscard]] const Board& board() const { return board_; }
  void solve(BoardVisitor visit) const { solver_(visit); }

  // Row by row.
  void fill(u32* values) const;

 private:
  Board board_;
  BoardSolver solver_;
};

// The least board that has all these positions, each of which is two numbers.
Extent extent_of(const RuleData& rule, std::span<const u64> positions);

std::vector<u32> board_table(Job& job, const RuleData& rule, const Extent& last);
Work<std::vector<u64>> plan_board_values(Job& job, const RuleData& rule, std::span<const u64> positions);
Work<SgStats> plan_board_stats(Job& job, const RuleData& rule, const Extent& last);
Work<u128> plan_count_cold_cells(Job& job, const RuleData& rule, const Extent& last);

// A block has the two heaps of each cell in turn.
void for_each_cold_cell_block(Job& job, const RuleData& rule, const Extent& last,
                              FunctionRef<void(std::span<const u64>)> visit);

// As rows or as a picture (files.cpp).
Work<void> plan_write_board(Job& job, const RuleData& rule, const Extent& last, const Output& output);
Work<void> plan_write_cold_cells(Job& job, const RuleData& rule, const Extent& last, const Output& output);

}  // namespace sievekit::detail::inline games_layer
