#include "games/boards/board.hpp"

#include "base/errors.hpp"
#include "games/builder.hpp"

namespace sievekit::detail::inline games_layer {

Board::Board(const RuleData& rule, const Extent& last)
    : rows(saturating_add(last.first, 1)),
      columns(saturating_add(last.second.value_or(last.first), 1)),
      moves(rule.board),
      play(rule.play),
      name(formatted("{} {}:{}", rule.name_with_play(), last.first, last.second.value_or(last.first))) {
  constexpr u64 kMaxSide = u64{1} << 31;
  if (std::max(rows, columns) > kMaxSide)
    fail(ErrorKind::memory, "the board {} is too large: its heaps must be below 2^31", name);
  std::erase_if(moves, [&](const BoardMove& move) { return move.options(rows - 1, columns - 1) == 0; });
}

u64 Board::max_options() const {
  u64 options = 0;
  for (const BoardMove& move : moves) options += move.options(rows - 1, columns - 1);
  return options;
}

// A value is at most the number of a cell's options, and at most the length of the longest play from it.
u64 Board::value_bound() const {
  return 1 + std::max<u64>(std::min(max_options(), rows + columns - 2), play == Play::misere ? 1 : 0);
}

u64 Board::terminal_cells(u64 row) const {
  u64 count = columns;
  for (const BoardMove& move : moves) count = std::min(count, move.down <= row ? move.across : kMax64);
  return count;
}

BoardSolver open_board(Job& job, const BoardQuery& query) {
  const SgAlgorithm& algorithm = sg_algorithm_named(job.algorithm());
  if (algorithm.open_board == nullptr) reject("{} is not for games of two heaps", algorithm.name);
  return algorithm.open_board(job, query);
}

}  // namespace sievekit::detail::inline games_layer
