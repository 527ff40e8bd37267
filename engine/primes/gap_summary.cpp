#include "primes/gap_summary.hpp"

#include "base/errors.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

// Far above any gap below 2^128, where ln^2 is under 8000.
constexpr u64 kMaxStoredGap = 1'000'000;

// Visits the pairs of stored words, of which the first is a size.
void for_each_pair(std::span<const u64> words, FunctionRef<void(u64 size, u64 second)> visit) {
  for (size_t i = 0; i + 1 < words.size(); i += 2) {
    if (words[i] > kMaxStoredGap) fail(ErrorKind::bad_data, "the journal holds a damaged gap");
    visit(words[i], words[i + 1]);
  }
}

}  // namespace

void GapSummary::reset(GapKind kind, u64 least) {
  kind_ = kind;
  least_wanted_ = std::max<u64>(least, 1);
  found_.first = 0;
  found_.last = 0;
  found_.gaps.clear();
  counts_.clear();
}

inline bool GapSummary::count(u64 size, u64 times) {
  if (size >= counts_.size()) counts_.resize(size + 1);
  counts_[size] += times;
  return counts_[size] == times;
}

inline bool GapSummary::accept(u64 size) {
  if (kind_ == GapKind::first_of_each_size) return count(size);
  if (kind_ == GapKind::histogram) {
    count(size);
    return false;
  }
  if (size < least_wanted_) return false;
  if (kind_ == GapKind::records) least_wanted_ = size + 1;
  return true;
}

// Visits every gap inside the task's segment, and notes its first and last prime.
template <class Visit>
void GapSummary::read_gaps(const SieveTask& task, const Visit& visit) {
  task.read([&](std::span<const u64> run) {
    if (found_.first == 0) {
      found_.first = run.front();
    } else {
      visit(Gap{found_.last, run.front() - found_.last});
    }
    for (size_t i = 1; i < run.size(); ++i) visit(Gap{run[i - 1], run[i] - run[i - 1]});
    found_.last = run.back();
  });
}

void GapSummary::summarise(const SieveTask& task) {
  if (kind_ == GapKind::histogram) return read_gaps(task, [&](const Gap& gap) { count(gap.size); });
  if (least_wanted_ >= kMinLargeGap)
    return find_large_gaps(task.kernels, task.frame, task.segment(), task.thinned, least_wanted_, found_);
  read_gaps(task, [&](const Gap& gap) {
    if (accept(gap.size)) found_.gaps.push_back(gap);
  });
}

void GapSummary::read(std::span<const u64> words) {
  reset(kind_, 1);
  for_each_pair(words, [&](u64 size, u64 second) {
    if (kind_ == GapKind::histogram) {
      count(size, second);
    } else {
      found_.gaps.push_back({second, size});
    }
  });
}

void GapSummary::merge(const GapSummary& next, OffsetGapVisitor visit) {
  const auto offer = [&](const Gap& gap) {
    if (accept(gap.size)) visit(gap);
  };
  if (next.found_.first != 0) {
    if (found_.last != 0) offer({found_.last, next.found_.first - found_.last});
    if (found_.first == 0) found_.first = next.found_.first;
    found_.last = next.found_.last;
  }
  std::ranges::for_each(next.found_.gaps.span(), offer);
  if (kind_ == GapKind::histogram) next.for_each_size([&](u64 size, u64 times) { count(size, times); });
}

void GapSummary::for_each_size(FunctionRef<void(u64 size, u64 count)> visit) const {
  for (u64 size = 0; size < counts_.size(); ++size) {
    if (counts_[size] != 0) visit(size, counts_[size]);
  }
}

// The pairs of sizes and counts, and then the least size that is wanted.
Words GapSummary::save() const {
  Words words;
  for_each_size([&](u64 size, u64 times) { words.insert(words.end(), {size, times}); });
  words.push_back(least_wanted_);
  return words;
}

void GapSummary::restore(std::span<const u64> words) {
  reset(kind_, words.empty() ? least_wanted_ : words.back());
  for_each_pair(words, [&](u64 size, u64 times) { count(size, times); });
}

}  // namespace sievekit::detail::inline primes_layer
