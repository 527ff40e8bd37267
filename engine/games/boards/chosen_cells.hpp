// The values of a few cells, picked out while the whole board is solved.
#pragma once

#include <array>
#include <vector>

#include "games/boards/questions.hpp"

namespace sievekit::detail::inline games_layer {

class ChosenCells {
 public:
  using Cell = std::array<u64, 2>;  // its row and column

  static constexpr u64 bytes_each() { return sizeof(Kept); }

  void add(Cell cell) { kept_.push_back({cell}); }

  void evaluate(const PlannedBoard& planned) {
    std::ranges::sort(kept_, {}, &Kept::cell);
    planned.solve([&](u64 row, std::span<const BoardCell> cells) {
      const auto begin = std::ranges::lower_bound(kept_, Cell{row, 0}, {}, &Kept::cell);
      const auto end = std::ranges::lower_bound(kept_, Cell{row + 1, 0}, {}, &Kept::cell);
      if (begin == end) return;
      for (const auto [column, value] : cells) {
        const auto kept = std::ranges::lower_bound(begin, end, Cell{row, column}, {}, &Kept::cell);
        // A cell may have been added twice. The first of equal ones is the one that is read.
        if (kept != end && kept->cell[1] == column) kept->value = value;
      }
    });
  }

  // The cell must have been added.
  [[nodiscard]] u32 value_at(Cell cell) const {
    return std::ranges::lower_bound(kept_, cell, {}, &Kept::cell)->value;
  }

 private:
  struct Kept {
    Cell cell;
    u32 value = 1;  // which stays if only the cold cells are visited
  };

  std::vector<Kept> kept_;
};

}  // namespace sievekit::detail::inline games_layer
