// The summary of the gaps in a part of a range, and the one merge that joins the segments of a job, the chunks
// of a checkpoint and the ranks of a cluster.
#pragma once

#include "io/words.hpp"
#include "primes/large_gaps.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit::detail::inline primes_layer {

// A Gap has the offset of its prime here.
using OffsetGapVisitor = FunctionRef<void(const Gap& gap)>;

class GapSummary {
 public:
  GapSummary() = default;
  GapSummary(GapKind kind, u64 least) { reset(kind, least); }

  // Makes it that of no numbers, and keeps its memory. No gap below `least` is wanted.
  void reset(GapKind kind, u64 least);

  // Makes it that of a task's segment, with the gaps that are wanted if nothing comes before it.
  void summarise(const SieveTask& task);

  // Makes it that of some words: pairs of a size, and an offset or in a histogram a count. They show no primes
  // at their ends, since a chunk includes the gap that leads to the next.
  void read(std::span<const u64> words);

  // Goes on with the next part. Its gaps that are still wanted are visited, and not kept.
  void merge(const GapSummary& next, OffsetGapVisitor visit);

  [[nodiscard]] u64 least_wanted() const { return least_wanted_; }
  [[nodiscard]] u64 last_prime() const { return found_.last; }  // 0 if there is none

  // Visits the sizes that have been seen, in order. Only a histogram has their true counts.
  void for_each_size(FunctionRef<void(u64 size, u64 count)> visit) const;

  // All that later gaps depend on, apart from the last prime.
  [[nodiscard]] Words save() const;
  void restore(std::span<const u64> words);

 private:
  template <class Visit>
  void read_gaps(const SieveTask& task, const Visit& visit);

  // Returns whether this is the first of its size.
  bool count(u64 size, u64 times = 1);

  // Whether the next gap, of this size, is wanted.
  bool accept(u64 size);

  GapKind kind_ = GapKind::records;
  u64 least_wanted_ = 1;
  SegmentGaps found_;
  std::vector<u64> counts_;  // by size
};

}  // namespace sievekit::detail::inline primes_layer
