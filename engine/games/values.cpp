#include "games/values.hpp"

#include "base/errors.hpp"
#include "games/history.hpp"
#include "games/period.hpp"

namespace sievekit::detail {
namespace {

// Heaps are 32-bit in the builders.
constexpr u64 kLastHeap = kMax32 - 65536;

constexpr u64 kProbedHeaps = 4096;

}  // namespace

SgValues::SgValues(Job& job, const RuleData& rule, u64 last, Goal goal, Footprint user, u64 user_workers)
    : job_(job),
      rule_(rule),
      algorithm_(sg_algorithm_named(job.algorithm())),
      last_(last),
      goal_(goal),
      user_(user),
      user_workers_(user_workers),
      seeks_period_(can_prove_period(rule) && (goal == Goal::period || algorithm_.uses_periods)),
      builder_(algorithm_.open(job, rule)) {
  if (!seeks_period_ || (goal == Goal::values && rule.largest_take(last) > kDefaultPeriodLimit)) {
    plan(last);
  } else if (job.tuning().dry_run) {
    plan_dry_run();
  }
}

// Only the values can tell whether a period ends the work early, and most periods show within a few thousand
// heaps. Otherwise this is the plan for going as far as the job could.
void SgValues::plan_dry_run() {
  std::vector<u32> start(std::min<u64>(last_, kProbedHeaps) + 1);
  builder_->extend(start, 0, 1);
  if (prove_period(rule_, start, last_)) return plan(start.size() - 1);
  const bool fits = last_ <= kLastHeap && job_.fits(footprint(last_).total(1));
  plan(fits || goal_ == Goal::period ? last_ : std::min(last_, kDefaultPeriodLimit));
}

Footprint SgValues::footprint(u64 last) const {
  const u64 per_heap = builder_->bytes_per_heap(last) + (seeks_period_ ? 2 : 0);
  return user_ + Footprint{saturating_add(saturating_mul(last, per_heap),
                                          saturating_mul(rule_.max_moves(last) + rule_.finite.size(), 16))};
}

// The plan for extending the table to heap `last`. The builders divide it further as they see the values, and
// may then use fewer workers.
void SgValues::plan(u64 last) {
  const Footprint memory = footprint(last);
  if (last > kLastHeap || !job_.fits(memory.total(1))) {
    // The need that is named is that of the whole job, since no period may come to end it sooner.
    const u64 goal = std::max(last, std::min(last_, kLastHeap));
    const std::string what = formatted(
        "a table of {} up to heap {}{}", rule_.name, goal,
        seeks_period_ && table_.size() != 0 ? formatted(" ({} heaps prove no period)", table_.size()) : "");
    job_.require(footprint(goal).total(1), what);
    fail(ErrorKind::memory, "{} is too long: tables end at heap {}", what, kLastHeap);
  }
  const Tuning& tuning = job_.tuning();
  const u64 heaps = last + 1 - table_.size();
  const u64 moves =
      rule_.is_subtraction() ? rule_.max_moves(last) : rule_.reducing.size() + last * rule_.splitting.size();
  const u64 worthwhile =
      tuning.always_share ? kMaxThreads : saturating_mul(heaps, moves) / tuning.thread_grain * 2;
  const u64 wanted = std::max(algorithm_.threaded ? worthwhile : 1, user_workers_);
  const char* const method = seeks_period_ ? "a table of mexes, until it proves a period" : "a table of mexes";
  workers_ = job_.plan([&](const Resources& machine) {
                   return Stage{method,
                                machine.workers(wanted, memory),
                                memory,
                                {{"solve heaps", ceil_div(heaps, History::kMaxChunk)}}};
                 })
                 .workers;
}

Range SgValues::grow() {
  const u64 done = table_.size();
  if (period_ || done > last_) return {1, 0};
  // Small steps find a period soon after it can be proved. The search goes to the far end at once, as it is
  // meant to.
  const bool at_once = !seeks_period_ && algorithm_.name == std::string_view("dfs");
  const u64 last =
      at_once ? last_ : std::min(last_, done + std::max<u64>(done / (goal_ == Goal::period ? 8 : 2), 64));
  // A table that is too large is given up once a period is not to be had cheaply.
  if (seeks_period_) plan(goal_ == Goal::values && done >= kDefaultPeriodLimit ? last_ : last);

  u32* const end = table_.room(last + 1 - done) + (last + 1 - done);
  table_.keep(end);
  builder_->extend(table_.span(), done, workers_);
  if (seeks_period_ && (last < last_ || goal_ == Goal::period))
    period_ = prove_period(rule_, table(), goal_ == Goal::period ? kMax64 : last_);
  return {done, period_ ? last_ : last};
}

void SgValues::finish() {
  while (!grow().empty()) {
  }
}

void SgValues::copy(Range heaps, u32* out) const {
  for (u64 done = 0; done < heaps.size();) {
    const size_t index = index_of(heaps.first + done);
    const size_t count = std::min<u64>(heaps.size() - done, table_.size() - index);
    std::copy_n(&table()[index], count, out + done);
    done += count;
  }
}

}  // namespace sievekit::detail
