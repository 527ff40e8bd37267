// Games of two heaps. The positions are the cells of a board, with a row for each size of the first heap.
#pragma once

#include "games/rule.hpp"
#include "parallel/planned.hpp"

namespace sievekit::detail::inline games_layer {

struct Board {
  // Rejects one whose heaps or values could pass 32 bits.
  Board(const RuleData& rule, const Extent& last);

  u64 rows;
  u64 columns;
  std::vector<BoardMove> moves;  // those that fit
  Play play;
  std::string name;  // with its rule and size

  [[nodiscard]] u64 cells() const { return rows * columns; }

  // Those of the last cell, which has the most.
  [[nodiscard]] u64 max_options() const;

  // Every value is below this.
  [[nodiscard]] u64 value_bound() const;

  // So many cells at the start of a row have no move.
  [[nodiscard]] u64 terminal_cells(u64 row) const;
};

// Gets each cell once. Calls that overlap have other rows and other values. The cells of one value come in
// order.
using BoardVisitor = FunctionRef<void(u64 row, std::span<const BoardCell> cells)>;

struct BoardQuery {
  const Board& board;
  bool is_only_cold = false;  // then only the cells of value 0 are visited, all on the calling thread
  Footprint user{};           // the caller's own memory
};

// A method plans its stage when it is opened, and then solves the board when it is called.
using BoardSolver = std::function<void(BoardVisitor visit)>;

BoardSolver open_board(Job& job, const BoardQuery& query);  // by the job's algorithm
BoardSolver open_board_sieve(Job& job, const BoardQuery& query);
BoardSolver open_baseline_board(Job& job, const BoardQuery& query);
BoardSolver open_search_board(Job& job, const BoardQuery& query);

}  // namespace sievekit::detail::inline games_layer
