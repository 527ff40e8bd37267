#pragma once

#include <optional>
#include <string>

#include "base/range.hpp"
#include "sievekit/sg.hpp"

namespace sievekit::detail::inline games_layer {

// Appends an infinite set's moves up to `most`, ascending.
using NamedSet = std::function<void(u64 most, std::vector<u64>& moves)>;

// A move in a game of two heaps. It takes `down` from the first and `across` from the second, as on a board
// whose rows are the first heap.
struct BoardMove {
  u64 down;
  u64 across;
  bool repeats;  // it may take any multiple of that

  auto operator<=>(const BoardMove&) const = default;

  // How many cells it leads to from this one.
  [[nodiscard]] u64 options(u64 row, u64 column) const {
    return std::min(
        {down == 0 ? kMax64 : row / down, across == 0 ? kMax64 : column / across, repeats ? kMax64 : 1});
  }
};

// A subtraction game has a finite or a named set of moves. Any other game says, for each amount that it may
// take, whether it may leave no heap, one, or two.
struct RuleData {
  std::string name;           // one spelling for each game
  std::vector<Range> finite;  // ascending, and apart
  NamedSet named;
  std::vector<u32> emptying;
  std::vector<u32> reducing;
  std::vector<u32> splitting;
  bool unequal_parts = false;                  // Grundy's game
  std::shared_ptr<const RuleData> equivalent;  // a finite set with the same values, if one is known
  std::vector<BoardMove> board;                // for a game of two heaps, which has none of the above
  std::string checkpoint;
  Play play = Play::normal;

  static const RuleData& of(const Rule& rule) { return *rule.data_; }

  [[nodiscard]] const RuleData& simplest() const { return equivalent ? *equivalent : *this; }
  [[nodiscard]] bool is_board() const { return !board.empty(); }
  [[nodiscard]] bool is_misere() const { return play == Play::misere; }

  // The one heap of an extent. Rejects a pair.
  [[nodiscard]] u64 last_heap(const Extent& extent) const;

  // Rejects misere play, for a question about values.
  void require_normal_play() const;

  // For the heading of a journal.
  [[nodiscard]] std::string name_with_play() const { return is_misere() ? name + " misere" : name; }

  [[nodiscard]] bool is_subtraction() const { return named || !finite.empty(); }

  // For subtraction games: the moves up to `most`, ascending, and a bound on their number.
  [[nodiscard]] std::vector<u64> moves_up_to(u64 most) const;
  [[nodiscard]] u64 max_moves(u64 most) const;

  // The largest amount that a move takes; of a finite set, the largest up to `most`.
  [[nodiscard]] u64 largest_take(u64 most) const;

  // The smaller parts of the splits that take `take` from the heap: 1 up to this.
  [[nodiscard]] u64 smaller_parts(u64 heap, u64 take) const {
    return saturating_sub(heap, take + (unequal_parts ? 1 : 0)) / 2;
  }
};

// Rejects misere play with any other number of positions than one.
void refuse_misere_sum(Play play, size_t positions);

}  // namespace sievekit::detail::inline games_layer
