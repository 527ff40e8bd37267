#include "games/octal/rare_check.hpp"
#include "base/array.hpp"

#include <numeric>

namespace sievekit::detail::inline games_layer {
namespace {

constexpr size_t kFrequentValues = 24;
constexpr size_t kBatch = 48;  // shifts between two counts of the heaps that are left
constexpr u64 kFewHeaps = 6;   // searching so many costs as much as a batch
constexpr u64 kTaskHeaps = 4 * kSpanHeaps;

// A bitmap of recent heaps starts this many words before the first heap of its task.
constexpr size_t kWordsBefore = RareCheck::kMaxSmallHeap / 64 + 8;
constexpr size_t kBitmapWords = kWordsBefore + kTaskHeaps / 64 + kBitmapMargin;

}  // namespace

struct RareCheck::Scratch {
  Array<u64> recent;                    // a bitmap for each frequent value, and one for all others
  Array<Array<u16>> by_value;           // the heaps of a span
  std::array<u64, kSpanWords> above;    // those whose candidate is above the value in hand
  std::array<u64, kSpanWords> settled;  // all but those of them that are not yet known to reach it
  SplitSearch::Scratch search;
};

RareCheck::RareCheck(Job& job, const RuleData& rule, const SparseSpace& space, const SplitSearch& search,
                     const u16* table, size_t known)
    : job_(job),
      rule_(rule),
      space_(space),
      search_(search),
      table_(table),
      small_end_(std::min(known / 4, kMaxSmallHeap)),
      small_heaps_(space.bound()),
      frequent_(space.bound()),
      rank_(space.bound()) {
  // A batch has its distances in few classes modulo 8, since each class costs a shift.
  Array<std::array<Array<u32>, 8>> distances(space.bound());
  for (size_t heap = 1; heap < small_end_; ++heap) {
    const auto distance = static_cast<u32>(heap + rule.splitting[heap / 8 % rule.splitting.size()]);
    if (auto& list = distances[table[heap]][distance % 8]; list.size() < kBatch) list.push_back(distance);
  }
  for (u32 value = 0; value < space.bound(); ++value) {
    size_t taken = kBatch;
    for (Array<u32>& list : distances[value]) {
      if (list.empty()) continue;
      if (2 * taken >= kBatch) {
        small_heaps_[value].emplace_back();
        taken = 0;
      }
      std::ranges::sort(list);
      for (const u32 distance : list) small_heaps_[value].back().add(distance);
      taken += list.size();
    }
  }

  Array<u32> counts(space.bound());
  for (size_t heap = known - small_end_; heap < known; ++heap) ++counts[table[heap]];
  std::iota(frequent_.begin(), frequent_.end(), 0);
  std::ranges::stable_sort(frequent_, std::greater(), [&](u32 value) { return counts[value]; });
  frequent_.resize(std::min(frequent_.size(), kFrequentValues));
  std::ranges::fill(rank_, frequent_.size());
  for (size_t rank = 0; rank < frequent_.size(); ++rank) rank_[frequent_[rank]] = static_cast<u8>(rank);
}

void RareCheck::index_recent(Range heaps, Scratch& scratch) const {
  scratch.recent.assign((frequent_.size() + 1) * kBitmapWords, 0);
  const u64 reach = small_end_ + rule_.splitting.back();
  for (u64 heap = std::max<u64>(saturating_sub(heaps.first, reach), small_end_); heap <= heaps.last; ++heap)
    set_heap(&scratch.recent[rank_[table_[heap]] * kBitmapWords], heap + 64 * kWordsBefore - heaps.first);
}

// Adds to scratch.settled most of the heaps that have a split to the value.
void RareCheck::settle_reached(u32 value, const u64* recent, Scratch& scratch) const {
  const auto count_left = [&] {
    return kSpanHeaps -
           job_.kernels().count_ones({reinterpret_cast<const u8*>(scratch.settled.data()), kSpanHeaps / 8});
  };
  u64 left = count_left();
  for (size_t rank = 0; rank < frequent_.size() && left > kFewHeaps; ++rank) {
    for (const Shifts& batch : small_heaps_[value ^ frequent_[rank]]) {
      batch.apply(job_.kernels(), recent + rank * kBitmapWords, {0, kMax32}, scratch.settled);
      const u64 before = left;
      left = count_left();
      if (left <= kFewHeaps || 8 * left > 7 * before) break;
    }
  }
}

u64 RareCheck::check_span(Range heaps, const u64* recent, Scratch& scratch) const {
  scratch.by_value.resize(space_.bound());
  for (Array<u16>& list : scratch.by_value) list.clear();
  scratch.above = {};
  for (u64 at = 0; at < heaps.size(); ++at) {
    scratch.by_value[table_[heaps.first + at]].push_back(static_cast<u16>(at));
    set_heap(scratch.above.data(), at);
  }
  u64 wrong = heaps.last + 1;
  for (u64 value = 0, above = heaps.size(); above != 0; ++value) {
    for (const u16 at : scratch.by_value[value]) scratch.above[at / 64] ^= u64{1} << at % 64;
    above -= scratch.by_value[value].size();
    constexpr u64 kEvenBits = kMax64 / 3;
    const auto rare = static_cast<u32>(value);
    const u64 is_rare = (space_.is_common(rare, heaps.first) ? 0 : kEvenBits) |
                        (space_.is_common(rare, heaps.first + 1) ? 0 : ~kEvenBits);
    if (is_rare == 0) continue;
    for (size_t i = 0; i < kSpanWords; ++i) scratch.settled[i] = ~(scratch.above[i] & is_rare);
    settle_reached(rare, recent, scratch);
    for (u64& word : scratch.settled) word = ~word;
    for_each_set_bit(scratch.settled, [&](size_t at) {
      const u64 heap = heaps.first + at;
      if (heap > wrong) return;
      scratch.search.marks.begin(space_.bound());
      mark_unsplit(scratch.search.marks.pen(), rule_, table_, heap);
      scratch.search.wanted.assign(1, static_cast<u16>(rare));
      search_.remove_reached(heap, 1, scratch.search.marks.pen(), scratch.search.wanted);
      if (!scratch.search.wanted.empty()) wrong = heap;
    });
  }
  return wrong;
}

u64 RareCheck::first_wrong(Range heaps, unsigned max_workers) const {
  const Partition tasks(heaps,
                        std::clamp(round_down(heaps.size() / max_workers, kSpanHeaps), kSpanHeaps, kTaskHeaps));
  const u64 worthwhile = 1 + heaps.size() * 2 * space_.bound() / job_.tuning().thread_grain;
  const Stage stage{"proving",
                    static_cast<unsigned>(std::min<u64>({max_workers, worthwhile, tasks.count()})),
                    {},
                    {{"prove candidates", tasks.count()}}};
  PerWorker<Scratch> scratches(stage.workers);
  std::atomic<u64> wrong = heaps.last + 1;
  execute(job_, stage, [&](const Task& task) {
    Scratch& scratch = scratches.get(task.worker);
    const Partition spans(tasks[task.index], kSpanHeaps);
    if (spans[0].first < wrong) index_recent(tasks[task.index], scratch);
    for (u64 index = 0; index < spans.count() && spans[index].first < wrong; ++index) {
      const u64 found = check_span(spans[index], &scratch.recent[kWordsBefore + index * kSpanWords], scratch);
      if (found > spans[index].last) continue;
      for (u64 seen = wrong; found < seen && !wrong.compare_exchange_weak(seen, found);) {
      }
    }
  });
  return wrong;
}

}  // namespace sievekit::detail::inline games_layer
