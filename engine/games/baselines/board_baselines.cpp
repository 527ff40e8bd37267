// The classic programs for two heaps: the table, and the memoised search. Both mark every option of a cell.
#include "games/builder.hpp"

namespace sievekit::detail::inline games_layer {

namespace {

class ClassicBoard {
 public:
  ClassicBoard(Job& job, const BoardQuery& query)
      : job_(job), board_(query.board), is_only_cold_(query.is_only_cold) {}

  void by_rows(BoardVisitor visit) {
    values_.room(board_.cells());
    for (u64 row = 0; row < board_.rows; ++row) {
      for_each_heap(job_, 0, board_.columns, [&](u64 column) { solve(row, column); });
      visit_row(row, visit);
    }
  }

  // The recursion is kept on a vector, so that no depth can overflow the stack.
  void by_search(BoardVisitor visit) {
    std::fill_n(values_.room(board_.cells()), board_.cells(), kUnknown);
    Array<Frame> path;
    for (u64 cell = board_.cells(); cell-- > 0;) {
      if (values_[cell] == kUnknown) path.push_back({cell / board_.columns, cell % board_.columns});
      while (!path.empty()) {
        if (const std::optional<Frame> next = next_unknown(path.back())) {
          path.push_back(*next);
          continue;
        }
        solve(path.back().row, path.back().column);
        path.pop_back();
        job_.advance(1);
      }
    }
    for (u64 row = 0; row < board_.rows; ++row) visit_row(row, visit);
  }

  static Footprint footprint(const Board& board) {
    const u64 path_bytes = 2 * sizeof(Frame) * (board.rows + board.columns);
    return Footprint{saturating_mul(board.cells(), sizeof(u32))} + Footprint{path_bytes};
  }

 private:
  static constexpr u32 kUnknown = kMax32;

  struct Frame {
    u64 row;
    u64 column;
    size_t move = 0;
    u64 times = 0;  // of that move, which have been tried
  };

  std::optional<Frame> next_unknown(Frame& frame) const {
    for (; frame.move < board_.moves.size(); ++frame.move, frame.times = 0) {
      const BoardMove& move = board_.moves[frame.move];
      for (const u64 options = move.options(frame.row, frame.column); frame.times < options;) {
        ++frame.times;
        const Frame next{frame.row - frame.times * move.down, frame.column - frame.times * move.across};
        if (values_[next.row * board_.columns + next.column] == kUnknown) return next;
      }
    }
    return std::nullopt;
  }

  // In misere play a cell without a move is won, and so has the value 1.
  void solve(u64 row, u64 column) {
    marks_.begin(value_bound_);
    const MexMarks::Pen pen = marks_.pen();
    u32* const cell = &values_[row * board_.columns + column];
    for (const BoardMove& move : board_.moves) {
      const u64 stride = move.down * board_.columns + move.across;
      const u32* option = cell;
      for (u64 left = move.options(row, column); left != 0; --left) pen.mark(*(option -= stride));
    }
    *cell = board_.play == Play::misere && column < board_.terminal_cells(row) ? 1 : pen.mex();
  }

  void visit_row(u64 row, BoardVisitor visit) const {
    Array<BoardCell> cells;
    for (u32 column = 0; column < board_.columns; ++column) {
      const u32 value = values_[row * board_.columns + column];
      if (value == 0 || !is_only_cold_) cells.push_back({column, value});
    }
    visit(row, cells);
  }

  Job& job_;
  const Board& board_;
  bool is_only_cold_;
  u64 value_bound_ = board_.value_bound();
  Buffer<u32> values_;
  MexMarks marks_;
};

BoardSolver open_classic_board(Job& job, const BoardQuery& query, void (ClassicBoard::*method)(BoardVisitor)) {
  job.plan("a table of mexes", {"solve cells", 1}, query.user + ClassicBoard::footprint(query.board), 1);
  job.expect(query.board.cells());
  return [&job, query, method](BoardVisitor visit) { (ClassicBoard(job, query).*method)(visit); };
}

}  // namespace

BoardSolver open_baseline_board(Job& job, const BoardQuery& query) {
  return open_classic_board(job, query, &ClassicBoard::by_rows);
}

BoardSolver open_search_board(Job& job, const BoardQuery& query) {
  return open_classic_board(job, query, &ClassicBoard::by_search);
}

}  // namespace sievekit::detail::inline games_layer
