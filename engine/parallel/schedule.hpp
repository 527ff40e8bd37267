// Which step of a phase a worker takes next. This is all of the executor's policy. It knows no threads and no
// clock, so the projection of scaling replays the very same choices.
#pragma once

#include <optional>
#include <vector>

#include "base/range.hpp"
#include "parallel/wavefront.hpp"

namespace sievekit::detail::inline parallel_layer {

enum class Order {
  none,        // the tasks only run
  on_caller,   // their results are then consumed in order, by the leader
  on_workers,  // ... in order by any worker, and after that finished by any worker, several at once
};

struct Step {
  enum class Kind { run, consume, finish };
  Kind kind;
  u64 index;  // of the task
};

class Schedule {
 public:
  Schedule(u64 tasks, u64 local_tasks, unsigned nodes, Order order, unsigned slots, Wavefront wavefront = {});

  // Steps that free a slot come first. `node` is the worker's NUMA node.
  std::optional<Step> take(bool is_leader, unsigned node);
  void complete(Step step);

  // Runs and consumes nothing more. What has been consumed is still finished.
  void end_early() { ended_early_ = true; }
  [[nodiscard]] bool has_ended_early() const { return ended_early_; }

  [[nodiscard]] u64 steps_for_helpers() const;
  [[nodiscard]] bool all_taken() const;
  [[nodiscard]] unsigned slot_of(u64 index) const {
    return grid_ ? grid_->slot_of(index) : static_cast<unsigned>(index % slots_.size());
  }

 private:
  enum class Slot : u8 { free, busy, ready };

  [[nodiscard]] bool can_consume() const;
  [[nodiscard]] u64 can_run() const;
  u64 next_task(unsigned node);

  u64 tasks_;
  Order order_;
  std::vector<Slot> slots_;
  std::vector<Range> shares_;  // the local tasks that each node has left
  std::optional<WavefrontOrder> grid_;
  u64 first_local_;
  u64 started_ = 0;
  u64 consumed_ = 0;
  u64 finishing_ = 0;  // how many have begun their last step
  u64 freed_ = 0;      // all tasks below this have given up their slots
  bool ended_early_ = false;
};

}  // namespace sievekit::detail::inline parallel_layer
