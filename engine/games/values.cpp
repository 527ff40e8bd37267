#include "games/values.hpp"

#include "base/errors.hpp"
#include "games/period.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

constexpr u64 kProbedHeaps = 4096;

}  // namespace

SgValues::SgValues(Job& job, const RuleData& rule, u64 last, Goal goal, Footprint user, u64 user_workers)
    : job_(job),
      algorithm_(sg_algorithm_named(job.algorithm())),
      given_rule_(rule),
      rule_(algorithm_.uses_periods || goal == Goal::period ? rule.simplest() : rule),
      last_(last),
      goal_(goal),
      user_(user),
      user_workers_(user_workers),
      seeks_period_(can_prove_period(rule_) && (goal == Goal::period || algorithm_.uses_periods)),
      builder_(algorithm_.open(job, rule_)) {
  rule.require_normal_play();
  job.expect(saturating_add(last, 1));
  // Whoever names a checkpoint wants a table in it.
  if (algorithm_.uses_periods && rule.checkpoint.empty())
    closed_form_ = ClosedForm::of(rule, goal == Goal::period ? kMax64 : last);
  if (closed_form_) {
    workers_ =
        job.plan("a closed form", {"evaluate", std::max<u64>(user_workers, 1)}, user, user_workers).workers;
    return;
  }
  if (!seeks_period_ || (goal != Goal::period && rule_.largest_take(last) > kDefaultPeriodLimit)) {
    plan(last);
  } else {
    plan_outlook();
  }
}

// Only the values can tell whether a period ends the work early, and most periods show within a few thousand
// heaps. If none does, the plan is that for going as far as the job could.
void SgValues::plan_outlook() {
  while (!period_ && next_last() <= kProbedHeaps && table_.size() <= last_) take_step();
  if (period_) return;
  for (const u64 last : {last_, std::min(last_, kDefaultPeriodLimit)}) {
    if (last <= kLastHeap && job_.allowance().fits(footprint(last).total(1))) return plan(last);
  }
}

void SgValues::open_checkpoint() {
  if (checkpoint_ || given_rule_.checkpoint.empty()) return;
  checkpoint_.emplace(given_rule_.checkpoint, given_rule_.name,
                      [&](u64 first, std::span<const u32> values) { restore(first, values); });
}

Footprint SgValues::footprint(u64 last) const {
  return user_ + builder_->footprint(last) + Footprint{rule_.finite.size() * sizeof(Range)};
}

// The plan for extending the table to heap `last`. The builders divide it further as they see the values, and
// may then use fewer workers.
void SgValues::plan(u64 last) {
  const Footprint memory = footprint(last);
  if (last > kLastHeap || !job_.allowance().fits(memory.total(1))) {
    // The need that is named is that of the whole job, since no period may come to end it sooner.
    const u64 goal = std::max(last, std::min(last_, kLastHeap));
    const std::string what = formatted(
        "a table of {} up to heap {}{}", rule_.name, goal,
        seeks_period_ && table_.size() != 0 ? formatted(" ({} heaps prove no period)", table_.size()) : "");
    job_.allowance().require(footprint(goal).total(1), what);
    fail(ErrorKind::memory, "{} is too long: tables end at heap {}", what, kLastHeap);
  }
  const Tuning& tuning = job_.tuning();
  const u64 heaps = saturating_sub(last + 1, table_.size());
  const u64 moves =
      rule_.is_subtraction() ? rule_.max_moves(last) : rule_.reducing.size() + last * rule_.splitting.size();
  const u64 worthwhile = saturating_mul(heaps, moves) / tuning.thread_grain * 2;
  const u64 wanted = std::max(algorithm_.threaded ? worthwhile : 1, user_workers_);
  const char* const method = seeks_period_ ? "a table of mexes, until it proves a period" : "a table of mexes";
  workers_ = job_.plan([&](const Resources& machine) {
                   return Stage{method,
                                machine.workers(wanted, memory),
                                memory,
                                {{"solve heaps", ceil_div(heaps, kProbedHeaps)}}};
                 })
                 .workers;
}

void SgValues::restore(u64 first, std::span<const u32> values) {
  const Range wanted = Range{table_.size(), last_} & Range{first, first + values.size() - 1};
  if (repeats() || values.empty() || wanted.empty() || wanted.first != table_.size()) return;
  if (seeks_period_) plan(wanted.last);
  table_.append(values.subspan(wanted.first - first, wanted.size()));
  job_.advance(wanted.size());
  if (table_.size() > 2 * searched_) seek_period();
}

void SgValues::seek_period() {
  searched_ = table_.size();
  if (seeks_period_ && (table_.size() <= last_ || goal_ == Goal::period))
    period_ = prove_period(rule_, table_, goal_ == Goal::period ? kMax64 : last_);
}

// Small steps find a period soon after it can be proved, and large ones suit many workers.
u64 SgValues::next_last() const {
  const u64 done = table_.size();
  u64 step = goal_ == Goal::period ? done / 8 : done / 2;
  if (goal_ != Goal::stream && rule_.is_subtraction() && algorithm_.threaded)
    step = !seeks_period_ ? kMax64 : std::max(step, saturating_sub(rule_.largest_take(last_), done));
  if (!seeks_period_ && algorithm_.name == std::string_view("dfs"))
    step = kMax64;  // it is meant to start at the far end
  if (checkpoint_) {
    // A step ends about every ten seconds, but the sieve needs some heaps to make up for setting out.
    constexpr double kSeconds = 10;
    const u64 timely = saturating_cast(real(step_) * std::min(2.0, kSeconds / (step_seconds_ + 1e-9)));
    step = std::min(step, std::max(timely, rule_.is_subtraction() ? done / 256 : 0));
  }
  return std::min(last_, saturating_add(done, std::max<u64>(step, 64)));
}

Range SgValues::grow() {
  if (closed_form_) {
    const Range rest = handed_out_ == 0 ? Range{0, last_} : Range::none();
    handed_out_ = kMax64;
    return rest;
  }
  open_checkpoint();
  if (!period_ && table_.size() <= last_ && handed_out_ == table_.size()) take_step();
  if (checkpoint_) checkpoint_->save(table_);
  if (handed_out_ == table_.size()) return Range::none();
  if (!period_ && table_.size() > searched_) seek_period_if_due();  // restored values may prove one
  const Range known{handed_out_, period_ ? last_ : table_.size() - 1};
  handed_out_ = table_.size();
  return known;
}

void SgValues::take_step() {
  const u64 done = table_.size();
  const u64 last = next_last();
  // A table that is too large is given up once a period is not to be had cheaply.
  if (seeks_period_) plan(goal_ != Goal::period && done >= kDefaultPeriodLimit ? last_ : last);
  const Stopwatch watch;
  table_.grow_to(last + 1);
  builder_->extend(table_, done, workers_);
  step_ = last + 1 - done;
  step_seconds_ = watch.seconds();
  seek_period_if_due();
}

void SgValues::seek_period_if_due() {
  if (table_.size() > last_ || table_.size() >= searched_ + searched_ / 8) seek_period();
}

void SgValues::finish() {
  while (!grow().empty()) {
  }
}

void SgValues::copy(Range heaps, u32* out) const {
  if (closed_form_) return closed_form_->copy(heaps, out);
  for (u64 done = 0; done < heaps.size();) {
    const size_t index = index_of(heaps.first + done);
    const size_t count = std::min<u64>(heaps.size() - done, table_.size() - index);
    table_.visit([&](const auto* values) { std::copy_n(values + index, count, out + done); });
    done += count;
  }
}

}  // namespace sievekit::detail::inline games_layer
