// Subtraction games, parallel over positions. For a chunk of heaps, the moves that land before the chunks still
// in flight are independent work for any worker. The calling thread then plays the short moves, in order. The
// method is chosen afresh, from the values seen, each time the table has grown by a part.
#include "games/history.hpp"

namespace sievekit::detail {
namespace {

class Subtraction final : public SgBuilder {
 public:
  Subtraction(Job& job, const RuleData& rule) : job_(job), rule_(rule) {}

  void extend(std::span<u32> table, size_t done, unsigned workers) override {
    max_workers_ = workers;
    table_ = table.data();
    moves_ = table_moves(rule_, table.size());
    while (done < table.size()) {
      const size_t end = std::min(table.size(), done + std::max<size_t>(done / 2, 1024));
      step(done, end);
      done = end;
    }
  }

  // A game with few moves needs only the table. Others add `is_move_` and a history, whose size depends on the
  // values. Those tend to stay below a quarter of the number of moves, and masks take a byte for every eight.
  [[nodiscard]] u64 bytes_per_heap(u64 last) const override {
    const u64 moves = rule_.max_moves(last) > 65536 ? kMax32 : rule_.moves_up_to(last).size();
    if (kPlainCost * real(moves) < kHeapCost + 2) return sizeof(u32);
    return sizeof(u32) + 1 + (moves / 32 <= History::kMaxMaskGroups ? std::max<u64>(moves / 32, 3) : 3);
  }

 private:
  static constexpr double kHeapCost = 40;  // cycles to finish a heap of a chunk
  // In cycles for one heap and one move.
  static constexpr double kPlainCost = 1.5;
  static constexpr double kRowCost = 1.1;
  static constexpr double kMaskCost = 0.04;
  static constexpr double kRunCost = 12;

  [[nodiscard]] std::span<const u32> moves_in(size_t least, size_t end) const {
    return {std::ranges::lower_bound(moves_, least), std::ranges::lower_bound(moves_, std::max(least, end))};
  }

  void step(size_t first, size_t end) {
    const double moves = real(moves_in(0, end).size());
    if (!rule_.named && kRunCost * real(rule_.finite.size()) + real(counts_.size()) / 64 <
                            std::min(moves, real(counts_.size()) * 4)) {
      return by_runs(first, end);
    }
    // Rows hold every value, with room to grow. Masks hold the few that nearly all heaps have.
    auto form = History::Form::rows;
    size_t value_groups = counts_.size() * 9 / 64 + 2;
    double cost = kRowCost * moves + real(value_groups) * 4;
    double above = real(first);
    for (size_t low = 1; low <= History::kMaxMaskGroups; ++low) {
      for (size_t value = 8 * low - 8; value < std::min(8 * low, counts_.size()); ++value)
        above -= real(counts_[value]);
      const double finishing = 8 * above / real(first + 1) * std::min(above, moves);
      if (const double mask_cost = kMaskCost * real(low) * moves + finishing; mask_cost < cost) {
        form = History::Form::masks;
        value_groups = low;
        cost = mask_cost;
      }
    }
    if (first == 0 || kPlainCost * moves < cost + kHeapCost) {
      for_each_heap(job_, first, end, [&](size_t heap) { keep(heap, plain(heap)); });
    } else {
      in_chunks(first, end, form, value_groups);
    }
  }

  void keep(size_t heap, u32 value) {
    table_[heap] = value;
    if (value >= counts_.size()) counts_.resize(value + 1);
    ++counts_[value];
  }

  Marks::Pen fresh_pen(size_t least_room = 0) {
    marks_.begin(std::max(counts_.size(), least_room));
    return marks_.pen();
  }

  u32 plain(size_t heap) {
    const Marks::Pen pen = fresh_pen();
    mark_moves(pen, table_, heap, moves_);
    return pen.mex();
  }

  // A run of consecutive moves is a window that slides: one value enters and one leaves.
  void by_runs(size_t first, size_t end) {
    std::vector<u32> times(moves_.size() + 2);
    std::vector<u64> reached(times.size() / 64 + 1);
    const auto change = [&](u32 value, bool enters) {
      times[value] += enters ? 1 : kMax32;
      reached[value / 64] = (reached[value / 64] & ~(u64{1} << value % 64)) | u64{times[value] != 0}
                                                                                  << value % 64;
    };
    for (const u32 move : moves_in(0, first)) change(table_[first - 1 - move], true);
    for_each_heap(job_, first, end, [&](size_t heap) {
      for (const Range run : rule_.finite) {
        if (run.first <= heap) change(table_[heap - run.first], true);
        if (run.last < heap) change(table_[heap - 1 - run.last], false);
      }
      const auto word = std::ranges::find_if(reached, [](u64 bits) { return bits != kMax64; });
      keep(heap, static_cast<u32>(64 * (word - reached.begin()) + __builtin_ctzll(~*word)));
    });
  }

  // For a heap that reaches every value of the history: only the heaps with higher ones can still matter.
  u32 above_history(size_t heap, u32 values) {
    if (high_heaps_.size() > moves_.size()) return plain(heap);
    const Marks::Pen pen = fresh_pen(values);
    for (const u32 other : high_heaps_) pen.mark(table_[other] * is_move_[heap - other]);
    return pen.mex(values);
  }

  void in_chunks(size_t first, size_t end, History::Form form, size_t value_groups) {
    History history(job_, form, value_groups, end, {table_, first});
    high_heaps_.clear();
    for (u32 heap = 0; heap < first; ++heap) {
      if (table_[heap] >= history.values()) high_heaps_.push_back(heap);
    }
    is_move_.assign(end, 0);
    for (const u32 move : moves_in(0, end)) is_move_[move] = 1;

    const bool masks = form == History::Form::masks;
    const double move_cost = masks ? kMaskCost * real(value_groups) : kRowCost;
    const Pipeline pipeline = plan_pipeline(
        job_.tuning(), max_workers_, end - first, masks ? 512 : kGroupHeaps,
        [&](size_t lag) { return move_cost * real(moves_in(lag, end).size()); },
        [&](size_t lag) {
          return kHeapCost + kPlainCost * real(moves_in(0, kGroupHeaps).size()) +
                 move_cost * real(moves_in(kGroupHeaps, lag).size());
        });
    // Middling moves land before the group of heaps being finished, and can go by the kernels too.
    const size_t vector_from =
        masks || moves_in(kGroupHeaps, pipeline.lag()).size() > 8 * value_groups ? kGroupHeaps : pipeline.lag();
    const auto near = moves_in(0, vector_from);
    const auto middling = moves_in(vector_from, pipeline.lag());

    PerWorker<std::vector<u8>> rows(pipeline.workers);
    size_t heap = first;
    const auto produce = [&](const Task& task, ReachedBits& reached) {
      reached.clear(value_groups, pipeline.chunk);
      history.reach(first + task.index * pipeline.chunk, pipeline.chunk, moves_in(pipeline.lag(), end), nullptr,
                    rows.get(task.worker), reached.from(0));
    };
    const auto consume = [&](const ReachedBits& reached) {
      const size_t count = std::min(pipeline.chunk, end - heap);
      for (size_t at = 0; at < count; ++at, ++heap) {
        if (at % kGroupHeaps == 0)
          history.reach(heap, kGroupHeaps, middling, nullptr, rows.get(0), reached.from(at));
        const Marks::Pen pen = fresh_pen(history.values());
        mark_moves(pen, table_, heap, near);
        u32 value = reached.mex(at, nullptr, [pen](u32 missed) { return !pen.has(missed); });
        if (value == history.values()) {
          value = above_history(heap, value);
          high_heaps_.push_back(static_cast<u32>(heap));
        }
        keep(heap, value);
        history.record(heap, value);
      }
      job_.advance(count);
      return true;
    };
    execute_in_order<ReachedBits>(job_, pipeline.stage(end - first), produce, consume);
  }

  Job& job_;
  const RuleData& rule_;
  unsigned max_workers_ = 1;
  u32* table_ = nullptr;
  std::vector<u32> moves_;
  std::vector<u64> counts_;
  Marks marks_;
  std::vector<u32> high_heaps_;
  std::vector<u8> is_move_;
};

}  // namespace

std::unique_ptr<SgBuilder> open_subtraction_sg(Job& job, const RuleData& rule) {
  return std::make_unique<Subtraction>(job, rule);
}

}  // namespace sievekit::detail
