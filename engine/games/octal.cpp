// Games with splits, vectorised and parallel over positions. Three methods take turns, by the values seen:
//
//   ahead       While no rare value turns up, each heap is given its common candidate (see sparse_space.hpp)
//               and the table runs on. The workers play the rare splits of the heaps to come, as moves of a
//               subtraction game, and check the heaps just given. A failed check takes the table back to that
//               heap, so no guess stays.
//   one by one  The same method with each check made at once, while rare values are frequent.
//   dense       With no good mask, the workers list the least values that the splits with known parts miss. The
//               calling thread removes from that list what the few other options reach.
#include "games/history.hpp"
#include "games/sparse_space.hpp"
#include "games/split_search.hpp"

namespace sievekit::detail {
namespace {

class Octal final : public SgBuilder {
 public:
  Octal(Job& job, const RuleData& rule) : job_(job), rule_(rule), space_(rule) {}

  void extend(std::span<u32> table, size_t done, unsigned workers) override {
    max_workers_ = workers;
    table_ = table.data();
    heap_ = reported_ = done;
    search_.emplace(job_, rule_, table.size(), table.first(done));
    history_.reset();
    while (heap_ < table.size()) {
      const size_t rare = space_.rare_heaps().size();
      const size_t quiet = heap_ - (rare == 0 ? 0 : space_.rare_heaps().back());
      if (heap_ < kStart || space_.bound() >= job_.tuning().narrow_values || rule_.splitting.empty()) {
        plain(std::min(table.size(), heap_ + kStep));
      } else if (rare * kRareShare > heap_) {
        dense(std::min(table.size(), heap_ + heap_ / 8));
      } else if (quiet < job_.tuning().quiet_heaps ||
                 2 * space_.bound() * kRowScale > job_.tuning().narrow_values) {
        for (const size_t end = std::min(table.size(), heap_ + kStep); heap_ < end && fits();)
          keep(checked(heap_));
      } else {
        ahead(table.size());
      }
      report(heap_);
    }
  }

  // The table, and three 16-bit copies of it for the split search and the history.
  [[nodiscard]] u64 bytes_per_heap(u64 /*last*/) const override { return 10; }

 private:
  static constexpr size_t kStart = 256;  // beyond every move that empties a heap
  static constexpr size_t kStep = 64;
  // With more than one heap in this many rare, their scalar splits cost more than all the splits do in vectors.
  static constexpr size_t kRareShare = 6;
  static constexpr size_t kListed = 6;

  [[nodiscard]] bool fits() const { return space_.bound() < job_.tuning().narrow_values; }

  void report(size_t solved) {
    const size_t more = solved - reported_;
    reported_ = solved;
    job_.advance(more);
  }

  void keep(u32 value) {
    table_[heap_] = value;
    search_->record(heap_, value);
    if (history_) history_->record(heap_, value);
    space_.add(table_, heap_++);
  }

  Marks::Pen fresh_pen(Marks& marks) const {
    marks.begin(std::max(space_.bound(), 8U));
    return marks.pen();
  }

  void plain(size_t end) {
    while (heap_ < end) {
      const Marks::Pen pen = fresh_pen(own_.marks);
      mark_unsplit(pen, rule_, table_, heap_);
      mark_splits(pen, rule_, table_, heap_);
      keep(pen.mex());
    }
  }

  // The least rare value below the candidate that no option reaches, or else the candidate.
  u32 settle(size_t heap, u32 candidate, Marks::Pen pen, std::vector<u16>& wanted) const {
    const auto rare = space_.rare_values();
    wanted.assign(rare.begin(), std::ranges::lower_bound(rare, candidate));
    search_->remove_reached(heap, 1, pen, wanted);
    return wanted.empty() ? candidate : wanted.front();
  }

  u32 checked(size_t heap) {
    const Marks::Pen pen = fresh_pen(own_.marks);
    return settle(heap, space_.candidate(pen, table_, heap), pen, own_.wanted);
  }

  // Moves that can reach a common value: amounts taken, ascending, each with the value of the part that it
  // splits off.
  struct CommonMoves {
    std::vector<u32> takes;
    std::vector<u16> xors;  // times kRowScale
  };

  [[nodiscard]] CommonMoves common_moves() const {
    std::vector<std::pair<u32, u32>> moves;
    for (const u32 take : rule_.reducing) moves.emplace_back(take, 0);
    for (const u32 take : rule_.splitting) {
      for (const u32 part : space_.rare_heaps()) moves.emplace_back(take + part, table_[part]);
    }
    std::ranges::sort(moves);
    CommonMoves sorted;
    for (const auto& [take, value] : moves) {
      sorted.takes.push_back(take);
      sorted.xors.push_back(static_cast<u16>(value * kRowScale));
    }
    return sorted;
  }

  void ahead(size_t size) {
    const u32 bound = std::max(space_.bound(), 8U);
    if (!history_ || history_->values() != bound) {
      history_.emplace(job_, History::Form::rows, bound / 8, size, std::span(table_, heap_));
      history_->record(0, kMax32);  // a part is never empty
    }
    std::vector<u8> common(bound / 8);
    for (u32 value = 0; value < space_.bound(); ++value)
      common[value / 8] |= static_cast<u8>(space_.is_common(value) << value % 8);
    const CommonMoves moves = common_moves();
    const auto below = [&](size_t lag) {
      return static_cast<size_t>(std::ranges::lower_bound(moves.takes, lag) - moves.takes.begin());
    };

    const size_t first = heap_;
    const size_t end = std::min(size, 2 * first);
    const Pipeline pipeline = plan_pipeline(
        job_.tuning(), max_workers_,
        std::min(end - first, 8 * (first - (space_.rare_heaps().empty() ? 0 : space_.rare_heaps().back()))),
        kGroupHeaps, [&](size_t lag) { return real(moves.takes.size() - below(lag) + 8 * size_t{bound}); },
        [&](size_t lag) { return 60 + 2 * real(below(lag)); });
    const size_t chunk = pipeline.chunk;
    const size_t near = below(pipeline.lag());

    struct Slot {
      ReachedBits reached;
      size_t checked_to = 0;  // the heaps before this are right
      bool failed = false;
    };
    struct Worker {
      std::vector<u8> rows;
      SplitSearch::Scratch scratch;
    };
    PerWorker<Worker> workers(pipeline.workers);
    const auto produce = [&](const Task& task, Slot& slot) {
      Worker& worker = workers.get(task.worker);
      const size_t start = first + task.index * chunk;
      slot.reached.clear(bound / 8, chunk);
      if (start < end)
        history_->reach(start, chunk, std::span(moves.takes).subspan(near), moves.xors.data() + near,
                        worker.rows, slot.reached.from(0));
      const size_t given = saturating_sub(start, pipeline.lag());
      const size_t stop = std::clamp(saturating_sub(start + chunk, pipeline.lag()), first, end);
      for (slot.checked_to = std::clamp(given, first, end); slot.checked_to < stop; ++slot.checked_to) {
        const size_t heap = slot.checked_to;
        if (!space_.is_common(table_[heap])) break;
        const Marks::Pen pen = fresh_pen(worker.scratch.marks);
        mark_unsplit(pen, rule_, table_, heap);
        if (settle(heap, table_[heap], pen, worker.scratch.wanted) != table_[heap]) break;
      }
      slot.failed = slot.checked_to < stop;
    };
    size_t given = first;
    size_t right = first;
    const auto consume = [&](const Slot& slot) {
      right = slot.checked_to;
      report(right);
      if (slot.failed) return false;
      for (size_t at = 0; at < chunk && given < end; ++at, ++given) {
        const Marks::Pen pen = fresh_pen(own_.marks);
        for (size_t k = 0; k < near && moves.takes[k] < given; ++k)
          pen.mark(table_[given - moves.takes[k]] ^ moves.xors[k] / kRowScale);
        const u32 value = slot.reached.mex(at, common.data(), [pen](u32 missed) { return !pen.has(missed); });
        // With no common value left, 0 stands in: it is rare, which fails the check, and keeps every XOR in
        // bounds.
        table_[given] = value < space_.bound() ? value : 0;
        search_->record(given, table_[given]);
        history_->record(given, table_[given]);
      }
      return true;
    };
    execute_in_order<Slot>(job_, pipeline.stage(end - first + pipeline.lag()), produce, consume);
    while (heap_ < right) space_.add(table_, heap_++);
    if (right < end) keep(checked(right));
  }

  void dense(size_t end) {
    const size_t first = heap_;
    const u32 bound = space_.bound();
    const double splits = real(rule_.splitting.size());
    const Pipeline pipeline = plan_pipeline(
        job_.tuning(), max_workers_, end - first, 4,
        [&](size_t /*lag*/) { return splits * (real(first) / 6 + 6 * bound); },
        [&](size_t lag) { return 40 + 1.5 * splits * real(lag); });
    using Lists = std::vector<std::vector<u16>>;
    PerWorker<SplitSearch::Scratch> scratch(pipeline.workers);
    const auto produce = [&](const Task& task, Lists& lists) {
      lists.resize(std::min(pipeline.chunk, end - first - task.index * pipeline.chunk));
      for (size_t at = 0; at < lists.size(); ++at) {
        search_->list_unreached(first + task.index * pipeline.chunk + at, pipeline.lag(), bound,
                                pipeline.workers == 1 ? 2 : kListed, scratch.get(task.worker));
        lists[at] = scratch.get(task.worker).wanted;
      }
    };
    const auto consume = [&](const Lists& lists) {
      for (const std::vector<u16>& missed : lists) {
        const Marks::Pen pen = fresh_pen(own_.marks);
        mark_unsplit(pen, rule_, table_, heap_);
        mark_splits(pen, rule_, table_, heap_, {1, pipeline.lag() - 1});
        const auto least = std::ranges::find_if(missed, [pen](u16 value) { return !pen.has(value); });
        if (least == missed.end()) mark_splits(pen, rule_, table_, heap_, {pipeline.lag(), kMax64});
        const u32 value = least == missed.end() ? pen.mex() : *least;
        if (value >= bound) return false;  // the workers' bound must not be outgrown under them
        keep(value);
      }
      report(heap_);
      return true;
    };
    if (!execute_in_order<Lists>(job_, pipeline.stage(end - first), produce, consume)) plain(heap_ + 1);
  }

  Job& job_;
  const RuleData& rule_;
  SparseSpace space_;
  unsigned max_workers_ = 1;
  u32* table_ = nullptr;
  size_t heap_ = 0;  // the next to be solved
  size_t reported_ = 0;
  std::optional<SplitSearch> search_;
  std::optional<History> history_;
  SplitSearch::Scratch own_;
};

}  // namespace

std::unique_ptr<SgBuilder> open_octal_sg(Job& job, const RuleData& rule) {
  return std::make_unique<Octal>(job, rule);
}

}  // namespace sievekit::detail
