// A board as a picture, with the first heap going down and the second to the right.
//
// A small board has several pixels for each cell. On a large one a pixel stands for a square of cells: it is
// cold if any of them is, and otherwise shows the value at its corner.
#pragma once

#include "games/boards/board.hpp"

namespace sievekit::detail::inline games_layer {

class BoardPicture {
 public:
  static constexpr u64 kMaxSide = 1024;
  static constexpr Footprint kMemory{8 * kMaxSide * kMaxSide};

  explicit BoardPicture(const Board& board);

  // As a BoardVisitor.
  void add(u64 row, std::span<const BoardCell> cells);

  // Cold cells are white. The others run through viridis up to the largest value.
  [[nodiscard]] std::string as_png() const;

 private:
  u64 cells_per_spot_;
  u64 pixels_per_spot_;
  u64 width_;  // in spots
  u64 height_;
  std::vector<u32> values_;
  std::vector<u8> is_cold_;
};

}  // namespace sievekit::detail::inline games_layer
