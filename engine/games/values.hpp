// The values of heaps 0 to `last`, built in growing steps. Once a step proves a period, the rest follow from
// it.
#pragma once

#include "base/buffer.hpp"
#include "games/builder.hpp"

namespace sievekit::detail {

class SgValues {
 public:
  enum class Goal { values, period };

  // Refuses what cannot fit, as soon as that can be known. `user` is the caller's own memory, for up to
  // `user_workers`.
  SgValues(Job& job, const RuleData& rule, u64 last, Goal goal = Goal::values, Footprint user = {},
           u64 user_workers = 1);

  // Takes one more step, and returns the heaps whose values that has made known; none at the end.
  Range grow();
  void finish();

  [[nodiscard]] unsigned workers() const { return workers_; }  // of the last step
  [[nodiscard]] std::span<const u32> table() const { return table_.span(); }
  [[nodiscard]] const std::optional<Period>& period() const { return period_; }

  [[nodiscard]] u32 at(u64 heap) const { return table()[index_of(heap)]; }
  void copy(Range heaps, u32* out) const;

 private:
  [[nodiscard]] size_t index_of(u64 heap) const {
    return heap < table_.size() ? heap : period_->preperiod + (heap - period_->preperiod) % period_->period;
  }
  [[nodiscard]] Footprint footprint(u64 last) const;
  void plan(u64 last);
  void plan_dry_run();

  Job& job_;
  const RuleData& rule_;
  const SgAlgorithm& algorithm_;
  u64 last_;
  Goal goal_;
  Footprint user_;
  u64 user_workers_;
  unsigned workers_ = 1;
  bool seeks_period_;
  std::unique_ptr<SgBuilder> builder_;
  Appender<u32> table_;
  std::optional<Period> period_;
};

}  // namespace sievekit::detail
