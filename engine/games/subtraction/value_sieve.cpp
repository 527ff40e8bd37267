#include "games/subtraction/value_sieve.hpp"

#include "games/subtraction/move_set.hpp"
#include "parallel/executor.hpp"

namespace sievekit::detail {
namespace {

// Sums are crossed off one by one in spans of 16 KiB, which leave half of L1 for the lists.
constexpr size_t kSparseSpanWords = 16 * kSpanWords;

// A task should take this many cycles, to make the cost of handing it out small.
constexpr double kTaskCycles = 160'000;

// Beyond this many heaps of a value, neither of MoveSet's uses for their list can pay.
size_t max_listed(u64 last, u64 moves) { return std::max(moves, last / 256); }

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
    unsolved_.back() >>= (0 - end_) % 64;
  }

  // Finds the heaps of the next values. Those that the table has already are below `known_values`.
  void run(const ValueSievePlan& plan, u64 known_values) {
    const Wavefront grid = plan.phases[0].wavefront;
    PerWorker<Row> rows(plan.slots());
    execute(job_, plan, [&](const Task& task) {
      const u64 part = task.index % grid.parts;
      const u64 column = task.index / grid.parts % grid.columns;
      const auto value = static_cast<u32>(next_value_ + task.index / grid.parts / grid.columns);
      const size_t tile_words = grid.parts * plan.part_words;
      if (column == 0) {
        if (part == 0) begin(rows.get(task.slot), value, value < known_values, tile_words);
        return;
      }
      Row& row = rows.get(task.slot);
      const size_t tile = (column - 1) * tile_words;
      const std::span<u64> unsolved = words_of(unsolved_, tile, tile_words);
      if (grid.parts > 1) {
        const size_t word = part * plan.part_words;
        const std::span<u64> reached = row.clear(word, words_of(unsolved, word, plan.part_words).size());
        if (any(words_of(unsolved, word, plan.part_words)) && heap_at(tile) != 0)
          moves_.cross_off(row.heaps, {0, heap_at(tile) - 1}, heap_at(tile + word), reached);
        if (++row.parts_done % grid.parts != 0) return;  // the last part to end goes on
      } else {
        row.clear(0, unsolved.size());
      }
      finish(row, value, tile, unsolved, grid.parts > 1 ? heap_at(tile) : 0, plan.span_words);
      row.heaps.open_below(heap_at(tile + 2 * tile_words));
      const u64 later_rows = (plan.tasks() - 1 - task.index) / grid.parts / grid.columns;
      if (column + 1 == grid.columns && later_rows < plan.slots()) row.heaps = {};  // freed in parallel
    });
    next_value_ += plan.tasks() / grid.parts / grid.columns;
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
    if (!has_occurred) return;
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

  // The moves to heaps below `crossed` are in `reached` already.
  void finish(Row& row, u32 value, size_t tile, std::span<u64> unsolved, u64 crossed, size_t span_words) {
    u64 found = 0;
    for (size_t word = 0; word < unsolved.size(); word += span_words) {
      const std::span<u64> open = words_of(unsolved, word, span_words);
      if (!any(open)) continue;
      const u64 first = heap_at(tile + word);
      const std::span reached(row.walked.room(span_words + 8), open.size());
      std::copy_n(&row.reached[word], open.size(), reached.data());
      if (first > crossed) moves_.cross_off(row.heaps, {crossed, first - 1}, first, reached);
      for (size_t i = 0; i < open.size(); ++i) {
        for (u64 free = 0; (free = open[i] & ~reached[i]) != 0; ++found) {
          const size_t at = 64 * i + static_cast<size_t>(std::countr_zero(free));
          open[i] ^= free & (0 - free);
          row.heaps.add(static_cast<u32>(first + at));
          if (table_ != nullptr)
            table_->visit([&]<class T>(T* values) { values[first + at] = static_cast<T>(value); });
          moves_.cross_off_from(at, reached);
        }
      }
    }
    report(table_ != nullptr ? found : 64 * unsolved.size(), found != 0 ? value + u64{1} : 0);
  }

  void report(u64 solved, u64 values) {
    for (u64 seen = values_found_; seen < values && !values_found_.compare_exchange_weak(seen, values);) {
    }
    job_.advance(solved);
  }

  Job& job_;
  MoveSet moves_;
  ValueTable* table_;
  u64 first_;
  u64 end_;
  std::vector<u64> unsolved_;  // a bit for each heap from first_
  u64 next_value_ = 0;
  std::atomic<u64> values_found_ = 0;
};

}  // namespace

Footprint value_sieve_footprint(u64 last, u64 moves) {
  const u64 bitmap = allocated_size(last / 8);
  return {2 * bitmap + 12 * moves, 0, bitmap + 8 * std::min<u64>(last, max_listed(last, moves))};
}

ValueSievePlan plan_value_sieve(const SieveRequest& request, const Tuning& tuning, unsigned max_workers) {
  const double heaps = real(request.heaps.size());
  const double reach = real(request.largest);
  // For one value and one heap: the smaller set is walked through, and the larger gives the density.
  const double members = reach / real(request.values);
  const double shifting = std::min(real(request.moves), members) * kShiftCost / kSpanHeaps;
  const double crossing = real(request.moves) / real(request.values) * kCrossCost;
  const bool sparse = 1.3 * crossing < shifting;
  constexpr double kWalkCost = 0.05;
  const double found_cost = 12 + std::min(1.5 * kShiftCost, kCrossCost * real(request.moves) / 2);
  const double cost = (sparse ? crossing : shifting) + kWalkCost + found_cost / real(request.values);

  ValueSievePlan plan;
  plan.method = "a sieve for each value";
  plan.cycles_per_heap = cost * real(request.rows);
  const u64 worthwhile = saturating_cast(plan.cycles_per_heap * heaps / real(tuning.thread_grain));
  plan.workers =
      tuning.always_share ? max_workers : static_cast<unsigned>(std::clamp<u64>(worthwhile, 1, max_workers));
  plan.span_words = tuning.sg_span_words != 0 ? tuning.sg_span_words : sparse ? kSparseSpanWords : kSpanWords;

  // The heaps of a tile cross one another off in one task, so a tile stays a small part of all.
  const u64 words = ceil_div(request.heaps.last + 1 - round_down(request.heaps.first, 64), 64);
  const u64 spans = ceil_div(words, plan.span_words);
  const u64 spans_in_task =
      tuning.always_share ? 1 : saturating_cast(kTaskCycles / cost / 64 / real(plan.span_words)) + 1;
  const u64 room =
      tuning.always_share ? 3 : std::min(spans, request.largest / 64 / plan.span_words) / 24 / spans_in_task;
  const auto parts = static_cast<unsigned>(
      std::clamp<u64>(ceil_div(u64{2} * (plan.workers - 1), request.rows), 1, std::max<u64>(room, 1)));
  plan.part_words = std::min(spans_in_task, spans) * plan.span_words;
  const u64 columns = 1 + ceil_div(words, parts * plan.part_words);  // the first sets the row up
  plan.workers =
      static_cast<unsigned>(std::min<u64>(plan.workers, std::min(request.rows, columns - 1) * parts));
  plan.phases = {
      {.name = "sieve the values", .tasks = request.rows * columns * parts, .wavefront = {columns, parts}}};
  return plan;
}

u64 sieve_values(Job& job, SieveRequest request, std::span<const u32> moves, unsigned max_workers,
                 u64 known_values, ValueTable& table) {
  ValueSieve sieve(job, request.heaps, moves, &table);
  for (; !sieve.is_done(); request.rows = sieve.next_value() / 4 + 1) {
    table.widen(width_for(sieve.next_value() + request.rows),
                sieve.next_value() == 0 ? request.heaps.first : table.size());
    sieve.run(plan_value_sieve(request, job.tuning(), max_workers), known_values);
  }
  return std::max(known_values, sieve.values_found());
}

void sieve_cold_heaps(Job& job, std::span<const u32> moves, u64 last, unsigned max_workers,
                      FunctionRef<void(std::span<const u64>)> visit) {
  ValueSieve sieve(job, {0, last}, moves, nullptr);
  sieve.run(plan_value_sieve({{0, last}, moves.size(), moves.back(), 16, 1}, job.tuning(), max_workers), 0);
  for (u64& word : sieve.unsolved()) word = ~word;
  sieve.unsolved().back() &= kMax64 >> (63 - last % 64);
  visit(sieve.unsolved());
}

}  // namespace sievekit::detail
