#include "primes/running_pass.hpp"

#include "primes/sums.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

// Each key is followed by its total.
Words words_of(RunningPass::Totals totals) {
  Words words;
  for (const auto& [key, total] : totals) {
    words.push_back(key);
    append_sum(words, total);
  }
  return words;
}

void restore(KeyedTotals& totals, std::span<const u64> words) {
  for (; words.size() > kWordsPerSum; words = words.subspan(1 + kWordsPerSum))
    totals[words[0]] = sum_in(words.subspan(1));
}

}  // namespace

RunningPass::RunningPass(Job& job, Range range, u64 step, u64 fixed_keys, u64 lag)
    : job_(job),
      range_(range),
      marks_(range, step, job.frame()),
      fixed_keys_(fixed_keys),
      lag_(lag),
      wanted_(range) {
  for (u64 key = 0; key < fixed_keys; ++key) totals_[key] = {};
}

void RunningPass::go_point_by_point(PointPlanner planner) {
  plan_point_ = std::move(planner);
  last_point_ = plan_point_(range_);
}

void RunningPass::visit_marks(MarkVisitor visit) {
  run(range_, visit, [](u64 /*covered*/) {});
}

void RunningPass::write(RowWriter& writer, MarkVisitor add_rows) {
  Range rest = range_;
  if (const std::optional<SavedSummary> saved = writer.take_summary()) {
    restore(totals_, saved->words);
    rest = range_.above(saved->covered);
    wanted_ = range_.above(saturating_add(saved->covered, lag_));
  }
  run(rest, add_rows,
      [&](u64 covered) { writer.pause(covered, [&] { return words_of(totals_.in_order()); }); });
  writer.finish();
}

void RunningPass::run(Range rest, MarkVisitor visit, PauseVisitor pause) {
  if (wanted_.empty()) return;
  visit_ = &visit;
  pause_ = &pause;
  plan_point_ ? evaluate_points() : sieve(rest);
  pass_marks_in(wanted_);
  visit_ = nullptr;
  pause_ = nullptr;
}

void RunningPass::evaluate_points() {
  marks_.for_each_in(wanted_, [&](u64 mark) {
    const std::vector<WideSum> found = mark == range_.last ? last_point_() : plan_point_(range_.up_to(mark))();
    for (u64 key = 0; key < found.size(); ++key) {
      if (key < fixed_keys_ || found[key] != WideSum()) totals_[key] = found[key];
    }
    reach(mark);
  });
}

void RunningPass::reach(u64 covered) {
  pass_marks_in(wanted_.up_to(saturating_add(covered, lag_)));
  (*pause_)(covered);
}

void RunningPass::pass_marks_in(Range part) {
  if (part.empty()) return;
  marks_.for_each_in(part, [&](u64 mark) {
    (*visit_)(mark, totals_.in_order());
    job_.poll();
  });
  wanted_ = wanted_.above(part.last);
}

Form running_totals_form(const Output& output, size_t columns) {
  using enum Format;
  if (columns > 2) return choose_form(output, {csv, tsv, npy}, "several running totals");
  return choose_form(output, {csv, tsv, bfile, npy}, "running totals");
}

}  // namespace sievekit::detail::inline primes_layer
