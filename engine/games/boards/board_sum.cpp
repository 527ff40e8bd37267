// Several positions of a game of two heaps, side by side.
#include "games/boards/chosen_cells.hpp"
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
      kept_.add({heaps_[i], heaps_[i + 1]});
      for (const Cell& option : options_of({heaps_[i], heaps_[i + 1]})) kept_.add(option);
    }
    kept_.evaluate(planned_);
    for (size_t i = 0; i < heaps_.size(); i += 2) total_ ^= kept_.value_at({heaps_[i], heaps_[i + 1]});
  }

  [[nodiscard]] bool first_wins() const override { return total_ != 0; }

  void each_winning_move(Visitor visit) override {
    for (size_t i = 0; i < heaps_.size() && first_wins(); i += 2) {
      const Cell position{heaps_[i], heaps_[i + 1]};
      std::vector<u64> after(heaps_.begin(), heaps_.end());
      for (const Cell& option : options_of(position)) {
        std::ranges::copy(option, &after[i]);
        if (kept_.value_at(option) == (total_ ^ kept_.value_at(position)) && !visit(after)) return;
      }
    }
  }

 private:
  using Cell = ChosenCells::Cell;

  // In vectors that may have doubled.
  static constexpr u64 kBytesPerKept = 2 * (ChosenCells::bytes_each() + sizeof(Cell));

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

  std::span<const u64> heaps_;
  PlannedBoard planned_;
  ChosenCells kept_;
  u32 total_ = 0;
};

}  // namespace

std::unique_ptr<Sum> open_board_sum(Job& job, const RuleData& rule, std::span<const u64> positions) {
  const Extent last = extent_of(rule, positions);
  refuse_misere_sum(rule.play, positions.size() / 2);
  return std::make_unique<BoardSum>(job, Board(rule, last), positions);
}

}  // namespace sievekit::detail::inline games_layer
