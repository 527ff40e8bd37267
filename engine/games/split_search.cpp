#include "games/split_search.hpp"

namespace sievekit::detail {
namespace {

// Comparing a vector of pairs with more values than this costs more than marking each pair's own.
constexpr size_t kMaxCompared = 48;
constexpr u64 kMarkedAtOnce = 384;

}  // namespace

SplitSearch::SplitSearch(const Job& job, const RuleData& rule, size_t size, std::span<const u32> known)
    : kernels_(job.kernels()), rule_(rule), size_(size), forwards_(size), backwards_(size) {
  for (size_t heap = 0; heap < known.size(); ++heap) record(heap, known[heap]);
}

void SplitSearch::mark(size_t heap, Range parts, Marks::Pen pen) const {
  for (const u32 take : rule_.splitting) {
    const Range own = parts.up_to(rule_.smaller_parts(heap, take));
    if (own.empty()) continue;
    const u16* const left = &forwards_[own.first];
    const u16* const right = &backwards_[size_ - 1 - (heap - take - own.first)];
    std::array<u16, kMarkedAtOnce> xors;
    for (size_t done = 0; done < own.size(); done += kMarkedAtOnce) {
      const size_t count = std::min(kMarkedAtOnce, own.size() - done);
      for (size_t i = 0; i < count; ++i) xors[i] = left[done + i] ^ right[done + i];
#pragma GCC unroll 8
      for (size_t i = 0; i < count; ++i) pen.mark(xors[i]);
    }
  }
}

// The kinds of split take turns, over spans that grow: a value may be easy for one kind and impossible for
// another.
size_t SplitSearch::search(size_t heap, Range parts, std::span<u16> wanted) const {
  parts = parts.up_to(heap / 2);
  for (u64 width = 8 * kMarkedAtOnce; !parts.empty() && !wanted.empty(); width *= 2) {
    const Range turn = parts.up_to(parts.first + width - 1);
    for (const u32 take : rule_.splitting) {
      const Range own = turn.up_to(rule_.smaller_parts(heap, take));
      if (own.empty()) continue;
      wanted = wanted.first(kernels_.find_xors(
          &forwards_[own.first], &backwards_[size_ - 1 - (heap - take - own.first)], own.size(), wanted));
    }
    parts = parts.above(turn.last);
  }
  return wanted.size();
}

void SplitSearch::remove_reached(size_t heap, u64 least_part, Marks::Pen pen, std::vector<u16>& wanted) const {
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
  const Marks::Pen pen = scratch.marks.pen();
  const Range marked = Range::starting(least_part, 4 * u64{bound});  // these find most of the small values
  mark(heap, marked, pen);
  std::vector<u16>& missed = scratch.wanted;
  missed.clear();
  for (u32 value = 0; value <= bound && missed.size() < count;) {
    const size_t settled = missed.size();
    for (; value <= bound && missed.size() < settled + kAtOnce; ++value) {
      if (!pen.has(value)) missed.push_back(static_cast<u16>(value));
    }
    missed.resize(settled + search(heap, {marked.last + 1, kMax64}, std::span(missed).subspan(settled)));
  }
}

}  // namespace sievekit::detail
