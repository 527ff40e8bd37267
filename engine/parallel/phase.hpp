// One phase of a stage in one round: its steps, and the schedule that says who takes which.
#pragma once

#include "parallel/executor.hpp"
#include "parallel/schedule.hpp"

namespace sievekit::detail::inline parallel_layer {

class PhaseWork {
 public:
  // `consumer` is null if the phase is unordered.
  PhaseWork(Job& job, const Stage& stage, u64 round, size_t phase, RunTask run, const Consumer* consumer);

  [[nodiscard]] Job& job() const { return job_; }
  [[nodiscard]] const Phase& phase() const { return phase_; }
  [[nodiscard]] const Consumer* consumer() const { return consumer_; }
  [[nodiscard]] unsigned workers() const { return workers_; }
  [[nodiscard]] unsigned nodes() const { return nodes_; }
  Schedule& schedule() { return schedule_; }

  // Returns false to end the stage early.
  [[nodiscard]] bool perform(Step step, unsigned worker) const;

 private:
  Job& job_;
  const Phase& phase_;
  u64 round_;
  size_t phase_number_;
  u64 tasks_;
  unsigned workers_;
  RunTask run_;
  const Consumer* consumer_;
  unsigned nodes_;
  Schedule schedule_;
};

// Has the workers take the schedule's steps until there are none. It is in threads/, as is all that starts a
// thread or waits for one.
void run_on_workers(PhaseWork& work);

}  // namespace sievekit::detail::inline parallel_layer
