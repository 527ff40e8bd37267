#pragma once

#include <optional>
#include <string>

#include "base/range.hpp"
#include "sievekit/sg.hpp"

namespace sievekit::detail::inline games_layer {

// Appends an infinite set's moves up to `most`, ascending.
using NamedSet = std::function<void(u64 most, std::vector<u64>& moves)>;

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
  std::string checkpoint;

  static const RuleData& of(const Rule& rule) { return *rule.data_; }

  [[nodiscard]] const RuleData& simplest() const { return equivalent ? *equivalent : *this; }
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

}  // namespace sievekit::detail::inline games_layer
