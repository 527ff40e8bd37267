#include "games/boards/questions.hpp"

#include "base/errors.hpp"
#include "games/boards/chosen_cells.hpp"
#include "machine/buffer.hpp"
#include "sievekit/info.hpp"

namespace sievekit::detail::inline games_layer {

void PlannedBoard::fill(u32* values) const {
  solve([&](u64 row, std::span<const BoardCell> cells) {
    u32* const own = values + row * board_.columns;
    for (const auto [column, value] : cells) own[column] = value;
  });
}

Extent extent_of(const RuleData& rule, std::span<const u64> positions) {
  if (positions.size() % 2 != 0) reject("a position of {} is two heaps, A:B", rule.name);
  std::array<u64, 2> last{};
  for (size_t i = 0; i < positions.size(); ++i) last.at(i % 2) = std::max(last.at(i % 2), positions[i]);
  return {last[0], last[1]};
}

std::vector<u32> board_table(Job& job, const RuleData& rule, const Extent& last) {
  rule.require_normal_play();
  const PlannedBoard planned(job, {rule, last}, false);
  require_memory(saturating_mul(planned.board().cells(), sizeof(u32)), "this table");
  std::vector<u32> table;
  reserve_pages(table, planned.board().cells());
  table.resize(planned.board().cells());
  planned.fill(table.data());
  return table;
}

Work<std::vector<u64>> plan_board_values(Job& job, const RuleData& rule, std::span<const u64> positions) {
  rule.require_normal_play();
  const auto planned = std::make_shared<PlannedBoard>(job, Board(rule, extent_of(rule, positions)), false);
  return [planned, positions] {
    ChosenCells wanted;
    for (size_t i = 0; i < positions.size(); i += 2) wanted.add({positions[i], positions[i + 1]});
    wanted.evaluate(*planned);
    std::vector<u64> values;
    for (size_t i = 0; i < positions.size(); i += 2)
      values.push_back(wanted.value_at({positions[i], positions[i + 1]}));
    return values;
  };
}

Work<SgStats> plan_board_stats(Job& job, const RuleData& rule, const Extent& last) {
  struct ValueCount {
    u64 cells = 0;
    u32 first_row = 0;
    u32 first_column = 0;
  };
  rule.require_normal_play();
  const Board board(rule, last);
  const Footprint memory{board.value_bound() * (sizeof(ValueCount) + sizeof(u128))};
  return [planned = std::make_shared<PlannedBoard>(job, board, false, memory)] {
    std::vector<ValueCount> counts(planned->board().value_bound());
    planned->solve([&](u64 row, std::span<const BoardCell> cells) {
      // Other workers have the neighbouring values, so each run of a value writes to its count only once.
      for (size_t begin = 0, end = 0; begin < cells.size(); begin = end) {
        for (++end; end < cells.size() && cells[end].value == cells[begin].value;) ++end;
        ValueCount& count = counts[cells[begin].value];
        if (count.cells == 0) count = {0, static_cast<u32>(row), cells[begin].column};
        count.cells += end - begin;
      }
    });
    while (counts.back().cells == 0) counts.pop_back();
    SgStats stats{.max = static_cast<u32>(counts.size() - 1),
                  .max_at = counts.back().first_row,
                  .counts = {},
                  .max_at_second = counts.back().first_column};
    for (const ValueCount& count : counts) stats.counts.push_back(count.cells);
    return stats;
  };
}

Work<u128> plan_count_cold_cells(Job& job, const RuleData& rule, const Extent& last) {
  return [planned = std::make_shared<PlannedBoard>(job, Board(rule, last), true)] {
    u128 count = 0;
    planned->solve([&](u64 /*row*/, std::span<const BoardCell> cells) { count += cells.size(); });
    return count;
  };
}

void for_each_cold_cell_block(Job& job, const RuleData& rule, const Extent& last,
                              FunctionRef<void(std::span<const u64>)> visit) {
  constexpr size_t kBlockNumbers = 8192;
  std::vector<u64> block;
  PlannedBoard(job, {rule, last}, true).solve([&](u64 row, std::span<const BoardCell> cells) {
    for (const BoardCell cell : cells) {
      block.insert(block.end(), {row, cell.column});
      if (block.size() == kBlockNumbers) visit(std::exchange(block, {}));
    }
  });
  if (!block.empty()) visit(block);
}

}  // namespace sievekit::detail::inline games_layer
