#include "parallel/schedule.hpp"

#include <cassert>

namespace sievekit::detail::inline parallel_layer {

Schedule::Schedule(u64 tasks, u64 local_tasks, unsigned nodes, Order order, unsigned slots, Wavefront wavefront)
    : tasks_(tasks), order_(order), slots_(order == Order::none ? 1 : slots), first_local_(tasks) {
  if (wavefront.columns != 0) grid_.emplace(wavefront, tasks, slots);
  if (nodes == 1 || local_tasks < nodes || order != Order::none) return;
  first_local_ = tasks - local_tasks;
  for (u64 node = 0; node < nodes; ++node) {
    shares_.push_back(
        {first_local_ + local_tasks * node / nodes, first_local_ + local_tasks * (node + 1) / nodes - 1});
  }
}

bool Schedule::can_consume() const {
  return order_ != Order::none && !ended_early_ && slots_[slot_of(consumed_)] == Slot::ready &&
         consumed_ < started_;
}

u64 Schedule::can_run() const {
  if (grid_) return grid_->ready();
  const u64 free_slots = order_ == Order::none ? kMax64 : slots_.size() - (started_ - freed_);
  return ended_early_ ? 0 : std::min(tasks_ - started_, free_slots);
}

u64 Schedule::steps_for_helpers() const {
  return saturating_add(can_run(),
                        order_ == Order::on_workers ? consumed_ - finishing_ + (can_consume() ? 1 : 0) : 0);
}

bool Schedule::all_taken() const {
  if (order_ == Order::on_workers && finishing_ < consumed_) return false;
  return ended_early_ || (order_ == Order::none ? started_ : consumed_) == tasks_;
}

// A node that has done its share takes from the far end of the largest one that is left.
u64 Schedule::next_task(unsigned node) {
  if (started_++ < first_local_) return grid_ ? grid_->take() : started_ - 1;
  if (!shares_[node].empty()) return shares_[node].first++;
  Range& share = *std::ranges::max_element(shares_, {}, &Range::size);
  return share.first == share.last ? share.first++ : share.last--;
}

std::optional<Step> Schedule::take(bool is_leader, unsigned node) {
  if ((is_leader || order_ == Order::on_workers) && can_consume()) {
    slots_[slot_of(consumed_)] = Slot::busy;
    return Step{Step::Kind::consume, consumed_};
  }
  if (order_ == Order::on_workers && finishing_ < consumed_) return Step{Step::Kind::finish, finishing_++};
  if (can_run() == 0) return std::nullopt;
  const u64 index = next_task(node);
  if (order_ == Order::none) return Step{Step::Kind::run, index};
  assert(slots_[slot_of(index)] == Slot::free);
  slots_[slot_of(index)] = Slot::busy;
  return Step{Step::Kind::run, index};
}

void Schedule::complete(Step step) {
  if (grid_) grid_->complete(step.index);
  if (order_ == Order::none) return;
  Slot& slot = slots_[slot_of(step.index)];
  if (step.kind == Step::Kind::run) slot = Slot::ready;
  if (step.kind == Step::Kind::consume) ++consumed_;
  if (step.kind == (order_ == Order::on_workers ? Step::Kind::finish : Step::Kind::consume)) slot = Slot::free;
  while (freed_ < consumed_ && slots_[slot_of(freed_)] == Slot::free) ++freed_;
}

}  // namespace sievekit::detail::inline parallel_layer
