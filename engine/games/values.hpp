// The values of heaps 0 to `last`, built in growing steps. Once a step proves a period, the rest follow from
// it. A game with a closed form takes no steps and has no table.
#pragma once

#include "games/builder.hpp"
#include "games/checkpoint.hpp"
#include "games/closed_form.hpp"
#include "parallel/planned.hpp"

namespace sievekit::detail::inline games_layer {

// Heaps are 32-bit in the builders.
inline constexpr u64 kLastHeap = kMax32 - 65536;

class SgValues {
 public:
  enum class Goal {
    values,  // all at the end
    stream,  // as they come
    period,
  };

  // Plans the table, and refuses what cannot fit as soon as that can be known. Where a period is possible, that
  // takes the first few thousand values. `user` is the caller's own memory, for up to
  // `user_workers`.
  SgValues(Job& job, const RuleData& rule, u64 last, Goal goal = Goal::values, Footprint user = {},
           u64 user_workers = 1);

  // Takes values that an earlier job has stored, as far as they continue the table. Call it before `grow`.
  void restore(u64 first, std::span<const u32> values);

  // Takes one more step, and returns the heaps whose values that has made known; none at the end.
  Range grow();
  void finish();

  [[nodiscard]] unsigned workers() const { return workers_; }  // of the last step
  [[nodiscard]] const ValueTable& table() const { return table_; }
  [[nodiscard]] const std::optional<Period>& period() const { return period_; }

  [[nodiscard]] const std::optional<ClosedForm>& closed_form() const { return closed_form_; }

  // Whether the values that are known now cost no more work than to hand them out.
  [[nodiscard]] bool repeats() const { return period_ || closed_form_; }

  [[nodiscard]] u64 at(u64 heap) const {
    return closed_form_ ? closed_form_->value(heap) : table_[index_of(heap)];
  }
  void copy(Range heaps, u32* out) const;

 private:
  [[nodiscard]] size_t index_of(u64 heap) const {
    return heap < table_.size() ? heap : period_->preperiod + (heap - period_->preperiod) % period_->period;
  }
  [[nodiscard]] Footprint footprint(u64 last) const;
  void plan(u64 last);
  void plan_outlook();
  void take_step();
  void open_checkpoint();
  [[nodiscard]] u64 next_last() const;
  void seek_period();
  void seek_period_if_due();

  Job& job_;
  const SgAlgorithm& algorithm_;
  const RuleData& given_rule_;
  const RuleData& rule_;
  u64 last_;
  Goal goal_;
  Footprint user_;
  u64 user_workers_;
  unsigned workers_ = 1;
  bool seeks_period_;
  std::unique_ptr<SgBuilder> builder_;
  ValueTable table_;
  u64 handed_out_ = 0;  // the heaps that `grow` has returned
  u64 searched_ = 0;    // the size of the table when a period was last sought
  std::optional<SgCheckpoint> checkpoint_;
  double step_seconds_ = 0;
  u64 step_ = 0;
  std::optional<Period> period_;
  std::optional<ClosedForm> closed_form_;
};

}  // namespace sievekit::detail::inline games_layer
