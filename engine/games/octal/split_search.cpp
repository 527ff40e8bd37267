#include "games/octal/split_search.hpp"
#include "base/array.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

// Comparing a vector of pairs with more values than this costs more than marking each pair's own.
constexpr size_t kMaxCompared = 48;
constexpr u64 kMarkedAtOnce = 384;

}  // namespace

SplitSearch::SplitSearch(const Job& job, const RuleData& rule, const u16* table, size_t size)
    : kernels_(job.kernels()),
      rule_(rule),
      table_(table),
      backwards_(std::min<size_t>(size / 2 + 1, max_reversed(job.tuning()))) {}

// Calls use(smaller, larger, count) with the values of the splits that have these smaller parts.
template <class Use>
void SplitSearch::with_pairs(size_t heap, u32 take, Range parts, const Use& use) const {
  parts = parts.up_to(rule_.smaller_parts(heap, take));
  if (const Range kept = parts.up_to(reversed_ - 1); !kept.empty())
    use(&backwards_[backwards_.size() - 1 - kept.last], table_ + heap - take - kept.last, kept.size());
  std::array<u16, 8 * kMarkedAtOnce> smaller;
  const Partition rest(parts.above(reversed_ - 1), smaller.size());
  for (u64 index = 0; index < rest.count(); ++index) {
    const Range some = rest[index];
    std::reverse_copy(table_ + some.first, table_ + some.last + 1, smaller.begin());
    use(smaller.data(), table_ + heap - take - some.last, some.size());
  }
}

void SplitSearch::mark(size_t heap, Range parts, MexMarks::Pen pen) const {
  for (const u32 take : rule_.splitting) {
    with_pairs(heap, take, parts, [pen](const u16* left, const u16* right, size_t pairs) {
      std::array<u16, kMarkedAtOnce> xors;
      for (size_t done = 0; done < pairs; done += kMarkedAtOnce) {
        const size_t count = std::min<size_t>(kMarkedAtOnce, pairs - done);
        for (size_t i = 0; i < count; ++i) xors[i] = left[done + i] ^ right[done + i];
#pragma GCC unroll 8
        for (size_t i = 0; i < count; ++i) pen.mark(xors[i]);
      }
    });
  }
}

// The kinds of split take turns, over spans that grow: a value may be easy for one kind and impossible for
// another.
size_t SplitSearch::search(size_t heap, Range parts, std::span<u16> wanted) const {
  parts = parts.up_to(heap / 2);
  for (u64 width = 8 * kMarkedAtOnce; !parts.empty() && !wanted.empty(); width *= 2) {
    const Range turn = parts.up_to(parts.first + width - 1);
    for (const u32 take : rule_.splitting) {
      with_pairs(heap, take, turn, [&](const u16* left, const u16* right, size_t pairs) {
        wanted = wanted.first(kernels_.find_xors(left, right, pairs, wanted));
      });
    }
    parts = parts.above(turn.last);
  }
  return wanted.size();
}

void SplitSearch::remove_reached(size_t heap, u64 least_part, MexMarks::Pen pen, Array<u16>& wanted) const {
  Range parts{least_part, heap / 2};
  do {
    const Range turn = parts.up_to(parts.first + std::max<u64>(kMarkedAtOnce, 2 * wanted.size()) - 1);
    if (wanted.size() > kMaxCompared && !turn.empty()) {
      mark(heap, turn, pen);
      parts = parts.above(turn.last);
    }
    size_t kept = 0;
    for (const u16 value : wanted) {
      wanted[kept] = value;
      kept += pen.has(value) ? 0 : 1;
    }
    wanted.resize(kept);
  } while (wanted.size() > kMaxCompared && !parts.empty());
  wanted.resize(search(heap, parts, wanted));
}

void SplitSearch::list_unreached(size_t heap, u64 least_part, u32 bound, size_t count, Scratch& scratch) const {
  constexpr size_t kAtOnce = 8;
  scratch.marks.begin(bound);
  const MexMarks::Pen pen = scratch.marks.pen();
  const Range marked = Range::starting(least_part, 4 * u64{bound});  // these find most of the small values
  mark(heap, marked, pen);
  Array<u16>& missed = scratch.wanted;
  missed.clear();
  for (u32 value = 0; value <= bound && missed.size() < count;) {
    const size_t settled = missed.size();
    for (; value <= bound && missed.size() < settled + kAtOnce; ++value) {
      if (!pen.has(value)) missed.push_back(static_cast<u16>(value));
    }
    missed.resize(settled + search(heap, {marked.last + 1, kMax64}, std::span(missed).subspan(settled)));
  }
}

}  // namespace sievekit::detail::inline games_layer
