// Every question about primes goes through here. A SieveRun has the job's variant plan a query, and hands the
// plan's stages to the executor. The questions differ only in what they do with each task.
#pragma once

#include "parallel/planned.hpp"
#include "parallel/reader_clock.hpp"
#include "primes/methods.hpp"

namespace sievekit::detail::inline primes_layer {

// A task that reads one segment.
struct SieveTask : SegmentTask {
  Range numbers;       // where its matches begin; `range` is in terms, if a residue class has its own planes
  u64 number;          // from 0 through the whole run, in the order of the segments
  bool is_last_share;  // of its segment
  unsigned slot;
  Sieve& sieve;
  const Kernels& kernels;
  bool thinned;          // as in SieveStage
  PlaneCounter* planes;  // null unless the stage counts classes
  Frame frame;
  const Pattern* filter;       // null if the sieve gives the pattern's matches
  const Pattern* consecutive;  // null unless those must then be checked for primes between their members

  // Call one of these, once. segment() needs a query without a pattern, and count() a CountRequest.
  [[nodiscard]] Segment segment() const { return sieve.as_bitmap_sieve()->segment(*this); }
  [[nodiscard]] u64 count() const;
  void read(NumbersVisitor visit) const;  // runs of whole matches, as Progression::member_offset has them
};

// Has the variant's sieve run a plan for the query, and visits its tasks. Returns false if the consumer stopped
// it.
bool run_sieve_plan(Job& job, const Variant& variant, const Query& query, const SievePlan& plan,
                    FunctionRef<void(const SieveTask&)> visit, const Consumer* consumer);

class SieveRun {
 public:
  // Plans the query in the job's frame, and refuses it if any stage is too large.
  SieveRun(Job& job, Query query);

  // Plans the same query for another range, such as what a resumed file lacks. For the planned one it does
  // nothing.
  void aim_at(Range range);

  [[nodiscard]] unsigned workers() const;
  [[nodiscard]] double likely_seconds() const;

  // Visits every task, from many workers at once.
  void for_each(FunctionRef<void(const SieveTask&)> visit) { run(visit, nullptr); }

  // For a query without a pattern: writes all its primes as one bitmap of Segment::bytes_for(range) bytes.
  Segment into_bitmap(u8* bitmap);

  // As execute_in_order.
  template <class Slot, class Produce, class Consume>
  void in_order(const Produce& produce, const Consume& consume, bool writes_later = false) {
    with_slots<Slot>(job_, workers(), consume, writes_later, [&](auto& slots, const Consumer* consumer) {
      return run([&](const SieveTask& task) { produce(task, slots.get(task.slot)); }, consumer);
    });
  }

 private:
  void plan();
  bool run(FunctionRef<void(const SieveTask&)> visit, const Consumer* consumer);

  Job& job_;
  const Variant& variant_;
  Query query_;
  SievePlan plan_;
  bool has_run_ = false;
};

// See run_timing_reader.
void run_for_reader(Job& job, const Query& query, u64 lead_last,
                    FunctionRef<void(SieveRun&, ReaderClock&)> read);

// A null pattern is every prime.
void visit_in_order(Job& job, Range range, const Pattern* pattern, NumbersVisitor visit);

// The same a segment at a time, with the last number at which a match of it could begin. It may have none. The
// visitor returns false to stop.
using SegmentVisitor = FunctionRef<bool(std::span<const u64> members, u64 last_first)>;
void visit_segments(Job& job, Range range, const Pattern* pattern, SegmentVisitor visit);

// A bound on the members of the matches in a range that ends at `stop`. Rejects forms that would pass `limit`.
u128 largest_member(const Pattern& pattern, u128 stop, u128 limit = kMax128);

// Whether the job leaves it to the planner how to find its primes. Rejects an algorithm that is no sieve.
bool takes_cheapest_sieve(const Job& job);

// Slightly more than there are, though that is not proved.
u64 likely_matches(WideRange range, const Pattern* pattern);

}  // namespace sievekit::detail::inline primes_layer
