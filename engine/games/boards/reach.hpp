// Which cells of a board can move to a value, as bitsets in one block of words. This knows where they lie.
//
// A move that may be repeated and that leads down the board has a bitset for each residue of the row. It is
// shifted from row to row, so that each bit stays with one line of cells. The other moves mark the cells that
// they lead from, in a ring of bitsets for the next rows.
#pragma once

#include "games/boards/board.hpp"

namespace sievekit::detail::inline games_layer {

class Reach {
 public:
  Reach(const Board& board, bool may_mirror);

  [[nodiscard]] u64 block_words() const { return block_words_; }
  [[nodiscard]] u64 bitset_words() const {
    return bitset_words_;
  }                                                           // the start of a block, which begins as zeros
  [[nodiscard]] u64 row_words() const { return row_words_; }  // with the padding

  // So many cells at the start of a row get their values from the mirrored cells, and are not searched.
  [[nodiscard]] u64 mirrored_cells(u64 row) const { return is_mirrored_ && row < board_.columns ? row : 0; }

  // What a BoardRow points to.
  struct Places {
    std::vector<BoardRow::Line> lines;
    std::vector<BoardRow::Step> steps;
  };

  // All but its unsolved cells.
  BoardRow row(u64 number, Places& places) const;

  // Frees a row's place in the ring of each of these blocks.
  void leave_row(u64 number, u64* blocks, u64 count) const;

 private:
  // A bitset has the two ends of its run in front, and then a word that stays 0.
  static constexpr u64 kHeadWords = 3;

  struct Ray {
    BoardMove move;
    u64 first_word;
    u64 words_each;
  };

  [[nodiscard]] u64 ring_word(u64 row) const { return kHeadWords + row % ring_rows_ * row_words_; }

  const Board& board_;
  u64 row_words_;
  std::vector<Ray> rays_;
  std::vector<BoardMove> steps_;
  std::vector<u64> strides_;
  bool has_each_value_once_ = false;
  u64 ring_rows_ = 0;
  bool is_mirrored_ = false;
  size_t crossing_rays_ = 0;
  u64 bitset_words_ = 0;
  u64 block_words_ = 0;
};

}  // namespace sievekit::detail::inline games_layer
