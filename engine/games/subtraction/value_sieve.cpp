#include "games/subtraction/value_sieve.hpp"

#include <cassert>
#include "base/array.hpp"
#include "games/subtraction/move_set.hpp"
#include "parallel/executor.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

// Sums are crossed off one by one in spans of 16 KiB, which leave half of L1 for the lists.
constexpr size_t kSparseSpanWords = 16 * kSpanWords;

// MoveSet::cross_off_from may write this far past a span.
constexpr size_t kCacheLineWords = 8;
// A task should take this many cycles, to make the cost of handing it out small.
constexpr double kTaskCycles = 80'000;

// Keep a list of a value's heaps only while it is short. Past this length, scanning their bitmap is faster.
size_t max_listed(u64 last, u64 moves) {
  constexpr u64 kHeapsPerVector = 256;
  return std::max(moves, last / kHeapsPerVector);
}

u64 words_in(Range heaps) { return ceil_div(heaps.last + 1 - round_down(heaps.first, 64), 64); }

class ValueSieve {
 public:
  // With no table, the heaps that are found only leave `unsolved`.
  ValueSieve(Job& job, Range heaps, std::span<const u32> moves, ValueTable* table)
      : job_(job),
        moves_(job.kernels(), moves, heaps.last + 1),
        table_(table),
        first_(round_down(heaps.first, 64)),  // a few heaps may be solved again
        end_(heaps.last + 1),
        unsolved_(ceil_div(end_ - first_, 64), kMax64) {
    const u64 padding_bits = round_up(end_, 64) - end_;
    unsolved_.back() >>= padding_bits;
  }

  // Finds the heaps of the next values. Those that the table has already are below `known_values`.
  void run(const ValueSievePlan& plan, u64 known_values) {
    const Wavefront grid = plan.phases[0].wavefront;
    const u64 row_count = grid.rows_in(plan.tasks());
    PerWorker<Row> rows(plan.slots());
    execute(job_, plan, [&](const Task& task) {
      const auto [row_number, column, part] = grid.place_of(task.index);
      const auto value = static_cast<u32>(next_value_ + row_number);
      if (column == 0) {  // it only sets the row up
        if (part == 0) begin(rows.get(task.slot), value, value < known_values, plan.tile_words());
        return;
      }
      Row& row = rows.get(task.slot);
      const size_t tile_word = (column - 1) * plan.tile_words();
      if (!cross_off_part(row, plan, tile_word, part)) return;
      finish_tile(row, plan, value, tile_word);

      // The last row in each slot frees its own memory, so that this is done in parallel.
      const bool is_last_in_slot = row_number + plan.slots() >= row_count;
      if (column + 1 == grid.columns && is_last_in_slot) row.heaps = {};
    });
    next_value_ += row_count;
  }

  [[nodiscard]] u64 next_value() const { return next_value_; }
  [[nodiscard]] u64 values_found() const { return values_found_; }
  [[nodiscard]] bool is_done() const { return !any(unsolved_); }
  [[nodiscard]] std::span<u64> unsolved() { return unsolved_; }

 private:
  struct Row {
    NumberSet heaps;      // of its value
    Buffer<u64> reached;  // for the current tile
    Buffer<u64> walked;   // for the current span of it
    std::atomic<u64> parts_done = 0;

    std::span<u64> clear(size_t word, size_t count) const {  // NOLINT(*-nodiscard)
      std::fill_n(&reached[word], count, 0);
      return {&reached[word], count};
    }
  };

  static bool any(std::span<const u64> words) {
    return std::ranges::any_of(words, [](u64 word) { return word != 0; });
  }
  static std::span<u64> words_of(std::span<u64> words, size_t first, size_t most) {
    first = std::min(first, words.size());
    return words.subspan(first, std::min(most, words.size() - first));
  }
  [[nodiscard]] u64 heap_at(size_t word) const { return first_ + 64 * word; }

  void begin(Row& row, u32 value, bool has_occurred, size_t tile_words) {
    const u64 from = saturating_sub(first_, moves_.largest());
    row.reached.room(tile_words);
    row.heaps.reset(from, end_, max_listed(end_, moves_.size()));
    row.heaps.open_below(heap_at(tile_words));
    if (has_occurred) add_known_heaps(row, value, from);
  }

  // Adds the heaps of this value that the table has already, from about `from` on.
  void add_known_heaps(Row& row, u32 value, u64 from) {
    table_->visit([&]<class T>(const T* values) {
      constexpr u64 kStep = 64;  // most steps have no such heap, which vectors tell at once
      for (u64 start = round_down(from, kStep); start < first_; start += kStep) {
        T matches = 0;
        for (u64 i = 0; i < kStep; ++i) matches |= static_cast<T>(values[start + i] == static_cast<T>(value));
        for (u64 heap = start; matches != 0 && heap < start + kStep; ++heap) {
          if (values[heap] == value) row.heaps.add(static_cast<u32>(heap));
        }
      }
    });
  }

  // If several tasks share a tile, each crosses off, in its own part, the heaps that can move to earlier tiles.
  // Returns whether this task is the last of them to end, and so is to finish the tile.
  bool cross_off_part(Row& row, const ValueSievePlan& plan, size_t tile_word, u64 part) {
    const size_t word = part * plan.part_words;
    const std::span<u64> unsolved = words_of(unsolved_, tile_word + word, plan.part_words);
    const std::span<u64> reached = row.clear(word, unsolved.size());
    if (plan.parts() == 1) return true;
    if (any(unsolved) && heap_at(tile_word) != 0)
      moves_.cross_off(row.heaps, {0, heap_at(tile_word) - 1}, heap_at(tile_word + word), reached);
    return ++row.parts_done % plan.parts() == 0;
  }

  // Gives the value to the heaps of a tile that cannot move to it, a span at a time.
  void finish_tile(Row& row, const ValueSievePlan& plan, u32 value, size_t tile_word) {
    const std::span<u64> tile = words_of(unsolved_, tile_word, plan.tile_words());
    const u64 crossed_below =
        plan.parts() > 1 ? heap_at(tile_word) : 0;  // moves to these are in `reached` already
    u64 found = 0;
    for (size_t word = 0; word < tile.size(); word += plan.span_words) {
      const std::span<u64> unsolved = words_of(tile, word, plan.span_words);
      if (!any(unsolved)) continue;
      const u64 first = heap_at(tile_word + word);
      const std::span reached(row.walked.room(plan.span_words + kCacheLineWords), unsolved.size());
      std::copy_n(&row.reached[word], unsolved.size(), reached.data());
      if (first > crossed_below) moves_.cross_off(row.heaps, {crossed_below, first - 1}, first, reached);
      found += walk_span(row, value, first, unsolved, reached);
    }
    row.heaps.open_below(heap_at(tile_word + 2 * plan.tile_words()));
    if (found != 0) note_value(value);
    job_.advance(table_ != nullptr ? found : 64 * tile.size());
  }

  // Each unsolved heap that is not reached gets the value, and crosses off later ones. Returns how many they
  // are.
  u64 walk_span(Row& row, u32 value, u64 first, std::span<u64> unsolved, std::span<u64> reached) {
    u64 found = 0;
    for (size_t word = 0; word < unsolved.size(); ++word) {
      while (const u64 unreached = unsolved[word] & ~reached[word]) {
        const int bit = std::countr_zero(unreached);
        const size_t place = 64 * word + static_cast<size_t>(bit);
        assert(first + place < end_);
        unsolved[word] ^= u64{1} << bit;
        row.heaps.add(static_cast<u32>(first + place));
        if (table_ != nullptr)
          table_->visit([&]<class T>(T* values) { values[first + place] = static_cast<T>(value); });
        moves_.cross_off_from(place, reached);
        ++found;
      }
    }
    return found;
  }

  void note_value(u64 value) {
    u64 seen = values_found_;
    while (seen <= value && !values_found_.compare_exchange_weak(seen, value + 1)) {
    }
  }

  Job& job_;
  MoveSet moves_;
  ValueTable* table_;
  u64 first_;
  u64 end_;
  Array<u64> unsolved_;  // a bit for each heap from first_
  u64 next_value_ = 0;
  std::atomic<u64> values_found_ = 0;
};

// What one value costs for each heap.
struct RowCost {
  double cycles;
  bool is_sparse;  // crossing off sums one by one is cheaper than shifting bitmaps
};

RowCost row_cost(const SieveRequest& request) {
  constexpr double kWalkCycles = 0.05;
  constexpr double kRecordCycles = 12;   // to note a heap in the table, the bitmap and the lists
  constexpr double kSparseMargin = 1.3;  // the longer spans of sparse crossing off leave fewer tasks
  const double moves = real(request.moves);
  const double values = real(request.values);

  // The smaller of the two sets is walked through, and the larger gives the density.
  const double heaps_in_reach = real(request.largest) / values;
  const double shifting = std::min(moves, heaps_in_reach) * kShiftCost / kSpanHeaps;
  const double crossing = moves / values * kCrossCost;
  const bool is_sparse = kSparseMargin * crossing < shifting;

  const double within_span = std::min(1.5 * kShiftCost, kCrossCost * moves / 2);  // half of the span lies ahead
  return {(is_sparse ? crossing : shifting) + kWalkCycles + (kRecordCycles + within_span) / values, is_sparse};
}

}  // namespace

Footprint value_sieve_footprint(u64 last, u64 moves) {
  constexpr u64 kBytesPerMove = 3 * sizeof(u32);  // the caller's list, and MoveSet's list and shifts
  constexpr u64 kBytesPerListedHeap = 2 * sizeof(u32);
  const u64 bitmap =
      allocated_size(last / 8);  // one for the unsolved heaps, one for the moves, and one for each row
  return {.shared = 2 * bitmap + kBytesPerMove * moves,
          .per_slot = bitmap + kBytesPerListedHeap * std::min<u64>(last, max_listed(last, moves))};
}

ValueSievePlan lay_out_value_sieve(const SieveRequest& request, const ValueSieveSizes& sizes) {
  const u64 words = words_in(request.heaps);
  ValueSievePlan plan;
  plan.method = "a sieve for each value";
  plan.cycles_per_heap = row_cost(request).cycles * real(request.rows);
  plan.span_words = sizes.span_words;
  plan.part_words = std::min(sizes.spans_in_part, ceil_div(words, sizes.span_words)) * sizes.span_words;
  const u64 tiles = ceil_div(words, sizes.parts * plan.part_words);
  const Wavefront grid{1 + tiles, static_cast<unsigned>(sizes.parts)};
  plan.workers =
      static_cast<unsigned>(std::min(sizes.max_workers, std::min(request.rows, tiles) * sizes.parts));
  plan.phases = {
      {.name = "sieve the values", .tasks = request.rows * grid.columns * sizes.parts, .wavefront = grid}};
  return plan;
}

ValueSievePlan plan_value_sieve(const SieveRequest& request, const Tuning& tuning, unsigned max_workers) {
  // The heaps of a tile cross one another off in one task, so a tile stays a small part of a move's reach.
  constexpr u64 kMinTilesInReach = 24;
  const RowCost cost = row_cost(request);
  const size_t span_words = cost.is_sparse ? kSparseSpanWords : kSpanWords;
  const u64 spans_in_reach =
      std::min(ceil_div(words_in(request.heaps), span_words), request.largest / 64 / span_words);
  const u64 spans_in_task = saturating_cast(kTaskCycles / cost.cycles / real(64 * span_words)) + 1;
  const u64 max_parts = std::max<u64>(spans_in_reach / kMinTilesInReach / spans_in_task, 1);
  const double cycles = cost.cycles * real(request.rows) * real(request.heaps.size());
  const u64 workers = std::clamp<u64>(saturating_cast(cycles / real(tuning.thread_grain)), 1, max_workers);

  // Where the rows are few, the parts make up two ready tasks for each helper.
  const u64 parts = std::clamp<u64>(ceil_div(2 * (workers - 1), request.rows), 1, max_parts);
  return lay_out_value_sieve(request, {span_words, spans_in_task, parts, workers});
}

u64 sieve_values(Job& job, SieveRequest request, std::span<const u32> moves, ValueSievePlanner planner,
                 u64 known_values, ValueTable& table) {
  ValueSieve sieve(job, request.heaps, moves, &table);
  while (!sieve.is_done()) {
    const u64 heaps_to_keep = sieve.next_value() == 0 ? request.heaps.first : table.size();
    table.widen(width_for(sieve.next_value() + request.rows), heaps_to_keep);
    sieve.run(planner(request), known_values);
    request.rows =
        sieve.next_value() / 4 + 1;  // if there are more values than expected, a quarter more at a time
  }
  return std::max(known_values, sieve.values_found());
}

void sieve_cold_heaps(Job& job, std::span<const u32> moves, u64 last, ValueSievePlanner planner,
                      FunctionRef<void(std::span<const u64>)> visit) {
  ValueSieve sieve(job, {0, last}, moves, nullptr);
  constexpr u64 kAssumedValues = 16;  // only their density matters, and cold heaps are the most common
  const SieveRequest request{
      .heaps = {0, last}, .moves = moves.size(), .largest = moves.back(), .values = kAssumedValues, .rows = 1};
  sieve.run(planner(request), 0);

  for (u64& word : sieve.unsolved()) word = ~word;
  sieve.unsolved().back() &= kMax64 >> (63 - last % 64);
  visit(sieve.unsolved());
}

}  // namespace sievekit::detail::inline games_layer
