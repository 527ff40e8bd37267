// Games with splits, vectorised and parallel over positions. Three methods take turns, by the values seen:
//
//   ahead       While no rare value turns up, a stretch of heaps is given its common candidates, which are then
//               proved in parallel. The table goes on from the first that is wrong, so no guess stays.
//   one by one  The same method with each check made at once, while rare values are frequent.
//   dense       With no good mask, the workers list the least values that the splits with known parts miss. The
//               calling thread removes from that list what the few other options reach.
#include "games/octal/candidates.hpp"
#include "games/octal/pipeline.hpp"
#include "games/octal/rare_check.hpp"

namespace sievekit::detail {
namespace {

class Octal final : public SgBuilder {
 public:
  Octal(Job& job, const RuleData& rule) : job_(job), rule_(rule), space_(rule) {}

  void extend(ValueTable& table, size_t done, unsigned workers) override {
    max_workers_ = workers;
    heap_ = reported_ = done;
    table.widen(sizeof(u16), done);
    if (table.width() == sizeof(u16)) in_halves(table.data<u16>(), table.size());
    if (heap_ == table.size()) return;
    const std::span<u32> words = as_words(table, heap_);  // the values have outgrown the kernels
    space_.add_below(words.data(), heap_);
    for_each_heap(job_, heap_, words.size(), [&](size_t heap) {
      words[heap] = plain(words.data(), heap);
      space_.add_below(words.data(), heap + 1);
    });
  }

  [[nodiscard]] Footprint footprint(u64 last) const override {
    return {
        saturating_add(saturating_mul(last, sizeof(u16)), std::min<u64>(last, 2 * SplitSearch::kMaxReversed)),
        std::min(last * 4, 512 * kKiB)};
  }

 private:
  static constexpr size_t kStart = 256;  // beyond every move that empties a heap
  static constexpr size_t kStep = 64;
  // With more than one heap in this many rare, their scalar splits cost more than all the splits do in vectors.
  static constexpr size_t kRareShare = 6;
  static constexpr size_t kListed = 6;
  static constexpr size_t kMaxAhead = 1 << 20;

  void in_halves(u16* table, size_t size) {
    table_ = table;
    search_.emplace(job_, rule_, table, size);
    check_.reset();
    for (advance(heap_); heap_ < size && fits(); report(heap_)) {
      const size_t quiet = heap_ - space_.last_rare();
      const size_t step_end = std::min(size, heap_ + kStep);
      const bool is_dense = space_.rare_heaps().size() * kRareShare > heap_;
      if (heap_ < kStart || rule_.splitting.empty() ||
          (is_dense && heap_ < job_.tuning().plain_heaps * space_.bound())) {
        while (heap_ < step_end && fits()) keep(plain(table_, heap_));
      } else if (is_dense) {
        dense(std::min(size, heap_ + heap_ / 8));
      } else if (quiet < job_.tuning().quiet_heaps + rule_.splitting.back() || space_.bound() > kMaxRowValues ||
                 (rule_.unequal_parts && quiet <= space_.last_rare())) {
        while (heap_ < step_end && fits()) keep(checked());
      } else {
        ahead(std::min(size, heap_ + std::min({quiet, heap_ / 2, kMaxAhead})));
      }
    }
  }

  // Whether the next value fits 16 bits. It is at most the bound.
  [[nodiscard]] bool fits() const { return space_.bound() < job_.tuning().narrow_values; }

  void report(size_t solved) { job_.advance(solved - std::exchange(reported_, solved)); }

  void advance(size_t end) {
    heap_ = end;
    search_->add_below(end);
    space_.add_below(table_, end);
  }

  void keep(u32 value) {
    table_[heap_] = static_cast<u16>(value);
    advance(heap_ + 1);
  }

  Marks::Pen fresh_pen(Marks& marks) const {
    marks.begin(space_.bound());
    return marks.pen();
  }

  template <class Value>
  u32 plain(const Value* table, size_t heap) {
    const Marks::Pen pen = fresh_pen(own_.marks);
    mark_unsplit(pen, rule_, table, heap);
    mark_splits(pen, rule_, table, heap);
    return pen.mex();
  }

  // The least rare value below the candidate that no option reaches, or else the candidate.
  u32 checked() {
    const Marks::Pen pen = fresh_pen(own_.marks);
    const u32 candidate = space_.candidate(pen, table_, heap_);
    const auto rare = space_.rare_values(heap_);
    own_.wanted.assign(rare.begin(), std::ranges::lower_bound(rare, candidate));
    search_->remove_reached(heap_, 1, pen, own_.wanted);
    return own_.wanted.empty() ? candidate : own_.wanted.front();
  }

  void ahead(size_t end) {
    if (!check_ || checked_bound_ != space_.bound() || heap_ > 2 * check_made_at_) {
      check_.emplace(job_, rule_, space_, *search_, table_, heap_);
      checked_bound_ = space_.bound();
      check_made_at_ = heap_;
    }
    const u64 given = write_candidates(job_, rule_, space_, table_, {heap_, end - 1}, max_workers_);
    if (given > heap_) advance(check_->first_wrong({heap_, given - 1}, max_workers_));
    if (heap_ < end) keep(checked());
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
      lists.resize(std::min<u64>(pipeline.chunk, end - first - task.index * pipeline.chunk));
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
        table_[heap_++] = static_cast<u16>(value);
      }
      report(heap_);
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

}  // namespace sievekit::detail
