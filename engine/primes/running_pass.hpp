// The driver of running totals, for primes and for tables alike: it keeps the totals, and gives them at each
// mark (see base/marks.hpp). They are found one mark at a time, or from one pass that says what to add by which
// mark.
#pragma once

#include "base/marks.hpp"
#include "io/rows/row_writer.hpp"
#include "parallel/planned.hpp"
#include "primes/keyed_totals.hpp"

namespace sievekit::detail::inline primes_layer {

class RunningPass {
 public:
  // The summary. A key is a residue, or the number of a function.
  using Totals = std::span<const KeyedTotals::Entry>;
  using MarkVisitor = FunctionRef<void(u64 mark, Totals totals)>;

  RunningPass(const RunningPass&) = delete;
  RunningPass& operator=(const RunningPass&) = delete;
  virtual ~RunningPass() = default;

  [[nodiscard]] const Marks& marks() const { return marks_; }

  void visit_marks(MarkVisitor visit);

  // Goes on from where the writer's file ends, and finishes it. `add_rows` adds those of a mark.
  void write(RowWriter& writer, MarkVisitor add_rows);

 protected:
  using PointPlanner = std::function<Work<std::vector<WideSum>>(Range range)>;

  // The keys below `fixed_keys` have totals from the start, and others from their first amount on. An amount
  // that comes from a number counts `lag` later.
  RunningPass(Job& job, Range range, u64 step, u64 fixed_keys, u64 lag);

  // With this, sieve() is never called. It plans the totals over a range, by key. One of 0 makes no new key.
  void go_point_by_point(PointPlanner planner);

  // Goes through the numbers of `rest` in order, and calls the two below.
  virtual void sieve(Range rest) = 0;

  // Adds an amount that counts from a mark on. Marks come in order.
  void add(u64 mark, u64 key, const WideSum& amount) {
    if (mark > wanted_.first) pass_marks_in(wanted_.below(mark));
    totals_[key] += amount;
  }

  // Says that the amounts of all numbers up to here have been added.
  void reach(u64 covered);

  Job& job_;

 private:
  using PauseVisitor = FunctionRef<void(u64 covered)>;

  void run(Range rest, MarkVisitor visit, PauseVisitor pause);
  void pass_marks_in(Range part);
  void evaluate_points();

  Range range_;
  Marks marks_;
  u64 fixed_keys_;
  u64 lag_;
  Range wanted_;  // where the marks that are still to be visited lie
  KeyedTotals totals_;
  PointPlanner plan_point_;
  Work<std::vector<WideSum>> last_point_;
  const MarkVisitor* visit_ = nullptr;  // during a run
  const PauseVisitor* pause_ = nullptr;
};

// The output's form, for rows of so many columns.
Form running_totals_form(const Output& output, size_t columns);

}  // namespace sievekit::detail::inline primes_layer
