// A board's values as a sieve, one value at a time, as for a subtraction game.
//
// The work for a value on a row needs only that for the value before on the same row, and for the same value on
// the rows above. So batches of values are the rows of a wavefront, and bands of the board are its columns. All
// that is kept of the board is a bit for each cell, which says whether it is unsolved. The value 0 alone needs
// only one row of those.
#include "games/boards/reach.hpp"
#include "parallel/executor.hpp"

namespace sievekit::detail::inline games_layer {

namespace {

constexpr double kNanosecondsPerCell = 10;

// Sets a row's bits from `begin` to just before `end`, and clears the others.
void set_only(std::span<u64> words, u64 begin, u64 end) {
  std::ranges::fill(words, 0);
  std::fill(&words[begin / 64], &words[end / 64], kMax64);
  words[end / 64] = (u64{1} << end % 64) - 1;
  words[begin / 64] &= kMax64 << begin % 64;
}

struct BoardPlan : Stage {
  u64 batch_values = 1;
  u64 band_rows = 1;
};

BoardPlan plan_board_sieve(const BoardQuery& query, const Reach& reach, const Resources& machine) {
  // Neighbouring values lie in the same cache lines of a row. More than this would crowd their own out of L1.
  constexpr u64 kBatchValues = 32;
  // With many workers the bands are thin, and only the largest batches that the kernel takes keep their tasks
  // long.
  constexpr u64 kMaxBatchValues = 64;
  constexpr u64 kManyWorkers = 16;
  constexpr u64 kMaxBatchWords = kMiB;
  // A task places about so many cells, which makes the cost of handing it out small.
  constexpr u64 kTaskCells = 8192;
  constexpr u64 kMinBatchesPerWorker = 4;
  constexpr u64 kMinBandsPerWorker = 3;
  constexpr double kNanosecondsPerWorker = 2e6;

  const Board& board = query.board;
  const u64 values = board.value_bound();
  BoardPlan plan;
  plan.method = "a sieve for each value";
  plan.nanoseconds = kNanosecondsPerCell * real(board.cells());
  const u64 worthwhile = 1 + saturating_cast(std::min(plan.nanoseconds / kNanosecondsPerWorker, 1e6));
  const u64 wanted = std::min<u64>({worthwhile, machine.threads, values});
  plan.batch_values =
      std::max<u64>(std::min({wanted >= kManyWorkers ? kMaxBatchValues : kBatchValues,
                              kMaxBatchWords / reach.block_words(), values / wanted / kMinBatchesPerWorker}),
                    1);
  const u64 batches = ceil_div(values, plan.batch_values);
  plan.band_rows = std::min(ceil_div(kTaskCells * batches, board.columns),
                            ceil_div(board.rows, kMinBandsPerWorker * wanted));
  const Wavefront grid{1 + ceil_div(board.rows, plan.band_rows)};
  plan.memory =
      query.user + Footprint{.shared = allocated_size(board.rows * (reach.row_words() + 2) * sizeof(u64)),
                             .per_worker = board.columns * sizeof(BoardCell),
                             .per_slot = saturating_mul(reach.block_words(), plan.batch_values * sizeof(u64))};
  plan.workers = machine.workers(std::min(wanted, grid.columns - 1), plan.memory);
  plan.phases = {{.name = "sieve the values", .tasks = batches * grid.columns, .wavefront = grid}};
  return plan;
}

class BoardSieve {
 public:
  BoardSieve(Job& job, const Board& board, const Reach& reach, const BoardPlan& plan)
      : job_(job),
        board_(board),
        reach_(reach),
        plan_(plan),
        unsolved_(board.rows * reach.row_words()),
        states_(board.rows) {}

  void run(BoardVisitor visit) {
    const Partition bands({0, board_.rows - 1}, plan_.band_rows);
    const u64 batch_words = plan_.batch_values * reach_.block_words();
    PerWorker<Buffer<u64>> batches(plan_.slots());
    PerWorker<Scratch> scratch(plan_.workers);
    execute(job_, plan_, [&](const Task& task) {
      const auto [batch, column, part] = plan_.phases[0].wavefront.place_of(task.index);
      u64* const blocks = batches.get(task.slot).room(batch_words);
      if (column == 0) {  // it only sets the batch up
        for (u64 i = 0; i < plan_.batch_values; ++i)
          std::fill_n(blocks + i * reach_.block_words(), reach_.bitset_words(), 0);
        return;
      }
      const Range rows = bands[column - 1];
      u64 placed = 0;
      for (u64 row = rows.first; row <= rows.last; ++row) {
        if (batch == 0) begin_row(row);
        placed += sieve_row(row, batch * plan_.batch_values, blocks, scratch.get(task.worker), visit);
      }
      job_.advance(placed);
    });
  }

 private:
  struct RowState {
    u64 first_word;  // those before it are solved
    u64 cells_left;
  };

  struct Scratch {
    Reach::Places places;
    Buffer<BoardCell> found;
  };

  [[nodiscard]] std::span<u64> unsolved_in(u64 row) const {
    return {&unsolved_[row * reach_.row_words()], reach_.row_words()};
  }

  void begin_row(u64 row) {
    set_only(unsolved_in(row), reach_.mirrored_cells(row), board_.columns);
    states_[row] = {reach_.mirrored_cells(row) / 64, board_.columns};
  }

  u64 sieve_row(u64 number, u64 first_value, u64* blocks, Scratch& scratch, BoardVisitor visit) {
    const u64 words = ceil_div(board_.columns, 64);
    auto& [first_word, cells_left] = states_[number];
    size_t count = 0;
    if (cells_left != 0) {
      BoardRow row = reach_.row(number, scratch.places);
      row.unsolved = unsolved_in(number).data();
      row.first_word = first_word;
      count =
          job_.kernels().place_values(row, blocks, reach_.block_words(), static_cast<u32>(first_value),
                                      static_cast<u32>(plan_.batch_values), scratch.found.room(board_.columns));
      while (first_word < words && row.unsolved[first_word] == 0) ++first_word;
      cells_left -= count;
      visit(number, {scratch.found.data(), count});
    }
    reach_.leave_row(number, blocks, plan_.batch_values);
    return count;
  }

  Job& job_;
  const Board& board_;
  const Reach& reach_;
  const BoardPlan& plan_;
  Buffer<u64> unsolved_;
  Buffer<RowState> states_;
};

// In misere play a cell without a move is won, so it counts as solved.
void sieve_cold_cells(Job& job, const Board& board, const Reach& reach, BoardVisitor visit) {
  Array<u64> block(reach.block_words(), 0);
  Array<u64> unsolved(reach.row_words());
  set_only(unsolved, 0, board.columns);
  const auto flip = [&](u64 column) { unsolved[column / 64] ^= u64{1} << column % 64; };
  u64 won_cells = 0;
  Reach::Places places;
  const Buffer<BoardCell> found(board.columns);
  for (u64 number = 0; number < board.rows; ++number) {
    const u64 terminal = board.play == Play::misere ? board.terminal_cells(number) : 0;
    for (u64 column = std::min(won_cells, terminal); column < std::max(won_cells, terminal); ++column)
      flip(column);
    won_cells = terminal;

    BoardRow row = reach.row(number, places);
    row.unsolved = unsolved.data();
    const std::span cells(found.data(), job.kernels().place_values(row, block.data(), 0, 0, 1, found.data()));
    for (const BoardCell cell : cells) flip(cell.column);
    reach.leave_row(number, block.data(), 1);
    visit(number, cells);
    job.advance(board.columns);
  }
}

}  // namespace

BoardSolver open_board_sieve(Job& job, const BoardQuery& query) {
  const Board& board = query.board;
  const Reach reach(board, !query.is_only_cold);
  if (query.is_only_cold) {
    const u64 row_bytes = reach.row_words() * sizeof(u64) + board.columns * sizeof(BoardCell);
    const Footprint memory = Footprint{saturating_mul(reach.block_words(), sizeof(u64))} + Footprint{row_bytes};
    job.plan("a sieve for the value 0", {"sieve", 1}, query.user + memory, 1);
    job.expect(board.cells());
    return [&job, &board, reach](BoardVisitor visit) { sieve_cold_cells(job, board, reach, visit); };
  }
  const BoardPlan plan =
      job.plan([&](const Resources& machine) { return plan_board_sieve(query, reach, machine); });
  job.expect(board.cells());
  return [&job, &board, reach, plan](BoardVisitor visit) { BoardSieve(job, board, reach, plan).run(visit); };
}

}  // namespace sievekit::detail::inline games_layer
