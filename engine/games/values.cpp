#include "games/values.hpp"

#include "base/errors.hpp"
#include "games/period.hpp"

namespace sievekit::detail {
namespace {

// Heaps are 32-bit in the builders.
constexpr u64 kLastHeap = kMax32 - 65536;

}  // namespace

SgValues::SgValues(Job& job, const RuleData& rule, u64 last, Goal goal, Footprint user)
    : job_(job),
      rule_(rule),
      algorithm_(sg_algorithm_of(job)),
      last_(last),
      goal_(goal),
      user_(user),
      seeks_period_(can_prove_period(rule) && (goal == Goal::period || algorithm_.uses_periods)),
      builder_(algorithm_.open(job, rule)) {
  if (!seeks_period_ || (goal == Goal::values && rule.largest_take(last) > kDefaultPeriodLimit)) fit(last);
}

void SgValues::fit(u64 last) {
  const std::string what =
      "a table of " + rule_.name + " up to heap " + std::to_string(last) +
      (seeks_period_ && table_.size() != 0 ? " (" + std::to_string(table_.size()) + " heaps prove no period)"
                                           : "");
  const u64 per_heap = algorithm_.bytes_per_heap + (seeks_period_ ? 4 : 0);
  job_.fit(user_ + Footprint{saturating_add(saturating_mul(last, per_heap),
                                            saturating_mul(rule_.most_moves(last), 24)),
                             0},
           1, what);
  if (last > kLastHeap)
    fail(ErrorKind::memory, what + " is too long: tables end at heap " + std::to_string(kLastHeap));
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
  if (seeks_period_) fit(goal_ == Goal::values && done >= kDefaultPeriodLimit ? last_ : last);

  u32* const end = table_.room(last + 1 - done) + (last + 1 - done);
  table_.keep(end);
  builder_->extend(table_.span(), done);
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
