// Games with splits, vectorised and parallel over positions.
//
// In most such games a mask divides the values into common and rare, so that two common values never XOR to a
// common one. A heap's least common value that no option reaches, its candidate, then needs only the splits
// with a rare part (Berlekamp, Conway and Guy, "Winning Ways", chapter 4; Gangolli and Plambeck, 1989).
//
// Three methods take turns, by the values seen:
//
//   ahead       While no rare value turns up, a stretch of heaps is given its common candidates, which are then
//               proved in parallel. The table goes on from the first that is wrong, so no guess stays.
//   one by one  The same method with each check made at once, while rare values are frequent.
//   dense       With no good mask, the workers list the least values that the splits with known parts miss. The
//               calling thread removes from that list what the few other options reach.
#include <cassert>
#include "base/array.hpp"
#include "games/octal/candidates.hpp"
#include "games/octal/pipeline.hpp"
#include "games/octal/rare_check.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

class Octal final : public SgBuilder {
 public:
  Octal(Job& job, const RuleData& rule) : job_(job), rule_(rule), space_(rule) {}

  void extend(ValueTable& table, size_t done, unsigned workers) override {
    max_workers_ = workers;
    heap_ = reported_ = done;
    table.widen(sizeof(u16), done);
    if (table.width() == sizeof(u16)) solve_in_16_bits(table.data<u16>(), table.size());
    if (heap_ == table.size()) return;
    const std::span<u32> words = as_words(table, heap_);  // the values have outgrown the kernels
    space_.add_below(words.data(), heap_);
    for_each_heap(job_, heap_, words.size(), [&](size_t heap) {
      words[heap] = plain(words.data(), heap);
      space_.add_below(words.data(), heap + 1);
    });
  }

  [[nodiscard]] Footprint footprint(u64 last) const override {
    constexpr u64 kMaxScratchBytes = 512 * kKiB;
    const u64 table_bytes = saturating_mul(last, sizeof(u16));
    const u64 reversed_bytes = std::min<u64>(last, sizeof(u16) * SplitSearch::max_reversed(job_.tuning()));
    return {saturating_add(table_bytes, reversed_bytes), std::min(last * sizeof(u32), kMaxScratchBytes)};
  }

 private:
  static constexpr size_t kStart = 256;  // beyond every move that empties a heap
  static constexpr size_t kStep = 64;    // heaps between two choices of a method, if it goes heap by heap
  // With more than one heap in this many rare, their scalar splits cost more than all the splits do in vectors.
  static constexpr size_t kRareShare = 6;
  // The values that a worker lists for a heap. With helpers the lag is longer, and so more of them get removed.
  static constexpr size_t kListedAlone = 2;
  static constexpr size_t kListedWithHelpers = 6;
  // A wrong candidate wastes all those after it.
  static constexpr size_t kMaxAhead = 1 << 20;

  enum class Method { plain, dense, one_by_one, ahead };

  [[nodiscard]] size_t quiet_heaps() const { return heap_ - space_.last_rare(); }

  [[nodiscard]] Method next_method() const {
    const Tuning& tuning = job_.tuning();
    if (heap_ < kStart || rule_.splitting.empty()) return Method::plain;
    if (space_.rare_heaps().size() * kRareShare > heap_)
      return heap_ < tuning.plain_heaps * space_.bound() ? Method::plain : Method::dense;

    const bool is_quiet = quiet_heaps() >= tuning.quiet_heaps + rule_.splitting.back();
    // In Grundy's game, a heap of twice a rare one may not be split in halves, which the kernels do not know.
    const bool may_halve_rare_heap = rule_.unequal_parts && quiet_heaps() <= space_.last_rare();
    return is_quiet && !may_halve_rare_heap && space_.bound() <= kMaxRowValues ? Method::ahead
                                                                               : Method::one_by_one;
  }

  // Stops early if a value may outgrow them.
  void solve_in_16_bits(u16* table, size_t size) {
    table_ = table;
    search_.emplace(job_, rule_, table, size);
    check_.reset();
    advance(heap_);
    while (heap_ < size && fits()) {
      const size_t step_end = std::min(size, heap_ + kStep);
      switch (next_method()) {
        case Method::plain:
          while (heap_ < step_end && fits()) keep(plain(table_, heap_));
          break;
        case Method::one_by_one:
          while (heap_ < step_end && fits()) keep(checked());
          break;
        case Method::dense:  // its plan holds while the heaps grow by an eighth
          dense(std::min(size, heap_ + heap_ / 8));
          break;
        case Method::ahead:  // as far again as it has been quiet
          ahead(std::min(size, heap_ + std::min({quiet_heaps(), heap_ / 2, kMaxAhead})));
          break;
      }
      report_progress();
    }
  }

  // Whether the next value fits 16 bits. It is at most the bound.
  [[nodiscard]] bool fits() const { return space_.bound() < job_.tuning().narrow_values; }

  void report_progress() {
    job_.advance(heap_ - reported_);
    reported_ = heap_;
  }

  void advance(size_t end) {
    heap_ = end;
    search_->add_below(end);
    space_.add_below(table_, end);
  }

  void keep(u32 value) {
    assert(value <= space_.bound());
    table_[heap_] = static_cast<u16>(value);
    advance(heap_ + 1);
  }

  MexMarks::Pen fresh_pen(MexMarks& marks) const {
    marks.begin(space_.bound());
    return marks.pen();
  }

  template <class Value>
  u32 plain(const Value* table, size_t heap) {
    const MexMarks::Pen pen = fresh_pen(own_.marks);
    mark_unsplit(pen, rule_, table, heap);
    mark_splits(pen, rule_, table, heap);
    return pen.mex();
  }

  // The least rare value below the candidate that no option reaches, or else the candidate.
  u32 checked() {
    const MexMarks::Pen pen = fresh_pen(own_.marks);
    const u32 candidate = space_.candidate(pen, table_, heap_);
    const auto rare = space_.rare_values(heap_);
    own_.wanted.assign(rare.begin(), std::ranges::lower_bound(rare, candidate));
    search_->remove_reached(heap_, 1, pen, own_.wanted);
    return own_.wanted.empty() ? candidate : own_.wanted.front();
  }

  void ahead(size_t end) {
    const bool is_check_stale = checked_bound_ != space_.bound() || heap_ > 2 * check_made_at_;
    if (!check_ || is_check_stale) {
      check_.emplace(job_, rule_, space_, *search_, table_, heap_);
      checked_bound_ = space_.bound();
      check_made_at_ = heap_;
    }
    const u64 given = write_candidates(job_, rule_, space_, table_, {heap_, end - 1}, max_workers_);
    if (given > heap_) advance(check_->first_wrong({heap_, given - 1}, max_workers_));
    if (heap_ < end) keep(checked());
  }

  [[nodiscard]] Pipeline plan_dense(size_t heaps) const {
    // In cycles, for one heap and one move that splits.
    constexpr double kHeapsPerCycle = 6;  // a worker's vector search, over the sizes of the smaller part
    constexpr double kCyclesPerValue = 6;
    constexpr double kCyclesPerNearSplit = 1.5;
    constexpr double kCyclesToFinish = 40;
    constexpr size_t kMinChunk = 4;
    const double splits = real(rule_.splitting.size());
    const auto far = [&](size_t /*lag*/) {
      return splits * (real(heap_) / kHeapsPerCycle + kCyclesPerValue * space_.bound());
    };
    const auto near = [&](size_t lag) { return kCyclesToFinish + splits * kCyclesPerNearSplit * real(lag); };
    return plan_pipeline(job_.tuning(), max_workers_, heaps, kMinChunk, far, near);
  }

  // The value of the next heap, given the least values that its splits with parts of `lag` or more miss.
  u32 finish_dense(std::span<const u16> missed, size_t lag) {
    const MexMarks::Pen pen = fresh_pen(own_.marks);
    mark_unsplit(pen, rule_, table_, heap_);
    mark_splits(pen, rule_, table_, heap_, {1, lag - 1});
    for (const u16 value : missed) {
      if (!pen.has(value)) return value;
    }
    mark_splits(pen, rule_, table_, heap_, {lag, kMax64});  // the list was too short
    return pen.mex();
  }

  void dense(size_t end) {
    const size_t first = heap_;
    const u32 bound = space_.bound();
    const Pipeline pipeline = plan_dense(end - first);
    const Partition chunks({first, end - 1}, pipeline.chunk);
    const size_t listed = pipeline.workers == 1 ? kListedAlone : kListedWithHelpers;

    using Lists = Array<Array<u16>>;
    PerWorker<SplitSearch::Scratch> scratches(pipeline.workers);
    const auto produce = [&](const Task& task, Lists& lists) {
      const Range heaps = chunks[task.index];
      SplitSearch::Scratch& scratch = scratches.get(task.worker);
      lists.resize(heaps.size());
      for (size_t i = 0; i < lists.size(); ++i) {
        search_->list_unreached(heaps.first + i, pipeline.lag(), bound, listed, scratch);
        lists[i] = scratch.wanted;
      }
    };
    const auto consume = [&](const Lists& lists) {
      for (const Array<u16>& missed : lists) {
        const u32 value = finish_dense(missed, pipeline.lag());
        if (value >= bound) return false;  // the workers' bound must not be outgrown under them
        table_[heap_++] = static_cast<u16>(value);
      }
      report_progress();
      return true;
    };
    execute_in_order<Lists>(job_, pipeline.stage(end - first), produce, consume);
    advance(heap_);
    if (heap_ < end) keep(plain(table_, heap_));
  }

  Job& job_;
  const RuleData& rule_;
  SparseSpace space_;
  unsigned max_workers_ = 1;
  u16* table_ = nullptr;
  size_t heap_ = 0;  // the next to be solved
  size_t reported_ = 0;
  std::optional<SplitSearch> search_;
  std::optional<RareCheck> check_;
  u32 checked_bound_ = 0;
  size_t check_made_at_ = 0;
  SplitSearch::Scratch own_;
};

}  // namespace

std::unique_ptr<SgBuilder> open_octal_sg(Job& job, const RuleData& rule) {
  return std::make_unique<Octal>(job, rule);
}

}  // namespace sievekit::detail::inline games_layer
