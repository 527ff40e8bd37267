// Several positions of a game of two heaps, side by side.
#include "games/boards/questions.hpp"
#include "games/sum.hpp"

namespace sievekit::detail::inline games_layer {

namespace {

// It keeps only the values of the positions and of their options. One position needs only the cold cells.
class BoardSum final : public Sum {
 public:
  BoardSum(Job& job, const Board& board, std::span<const u64> heaps)
      : heaps_(heaps),
        planned_(job, board, heaps.size() == 2,
                 {saturating_mul(board.max_options() + 1, heaps.size() / 2 * kBytesPerKept)}) {}

  void evaluate() override {
    for (size_t i = 0; i < heaps_.size(); i += 2) {
      kept_.push_back({{heaps_[i], heaps_[i + 1]}});
      for (const Cell& option : options_of({heaps_[i], heaps_[i + 1]})) kept_.push_back({option});
    }
    std::ranges::sort(kept_, {}, &Kept::cell);
    planned_.solve([&](u64 row, std::span<const BoardCell> cells) {
      const auto begin = std::ranges::lower_bound(kept_, Cell{row, 0}, {}, &Kept::cell);
      const auto end = std::ranges::lower_bound(kept_, Cell{row + 1, 0}, {}, &Kept::cell);
      for (const auto [column, value] : cells) {
        const auto kept = std::ranges::lower_bound(begin, end, Cell{row, column}, {}, &Kept::cell);
        if (kept != end && kept->cell[1] == column)
          kept->value = value;  // the first of equal ones is the one read
      }
    });
    for (size_t i = 0; i < heaps_.size(); i += 2) total_ ^= value_at({heaps_[i], heaps_[i + 1]});
  }

  [[nodiscard]] bool first_wins() const override { return total_ != 0; }

  void each_winning_move(Visitor visit) override {
    for (size_t i = 0; i < heaps_.size() && first_wins(); i += 2) {
      const Cell position{heaps_[i], heaps_[i + 1]};
      std::vector<u64> after(heaps_.begin(), heaps_.end());
      for (const Cell& option : options_of(position)) {
        std::ranges::copy(option, &after[i]);
        if (value_at(option) == (total_ ^ value_at(position)) && !visit(after)) return;
      }
    }
  }

 private:
  using Cell = std::array<u64, 2>;

  struct Kept {
    Cell cell;
    u32 value = 1;  // which stays if only the cold cells are visited
  };

  // In vectors that may have doubled.
  static constexpr u64 kBytesPerKept = 2 * (sizeof(Kept) + sizeof(Cell));

  // Ascending, and each once.
  [[nodiscard]] std::vector<Cell> options_of(Cell cell) const {
    std::vector<Cell> options;
    for (const BoardMove& move : planned_.board().moves) {
      for (u64 times = move.options(cell[0], cell[1]); times != 0; --times)
        options.push_back({cell[0] - times * move.down, cell[1] - times * move.across});
    }
    std::ranges::sort(options);
    options.erase(std::unique(options.begin(), options.end()), options.end());
    return options;
  }

  [[nodiscard]] u32 value_at(Cell cell) const {
    return std::ranges::lower_bound(kept_, cell, {}, &Kept::cell)->value;
  }

  std::span<const u64> heaps_;
  PlannedBoard planned_;
  std::vector<Kept> kept_;
  u32 total_ = 0;
};

}  // namespace

std::unique_ptr<Sum> open_board_sum(Job& job, const RuleData& rule, std::span<const u64> positions) {
  const Extent last = extent_of(rule, positions);
  refuse_misere_sum(rule.play, positions.size() / 2);
  return std::make_unique<BoardSum>(job, Board(rule, last), positions);
}

}  // namespace sievekit::detail::inline games_layer
