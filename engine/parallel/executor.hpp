// The executor: the one loop that runs every plan (see plan.hpp). It makes no choices. It hands tasks to the
// workers in order, reports their progress, and stops them all when the job is cancelled or a task throws.
//
// Workers are numbered, and worker 0 is the calling thread. A number belongs to one thread at a time, so what
// is kept per worker needs no lock.
#pragma once

#include "base/function_ref.hpp"
#include "parallel/job.hpp"
#include "parallel/per_worker.hpp"

namespace sievekit::detail {

struct Task {
  u64 round;
  size_t phase;
  u64 index;  // within the phase
  unsigned worker;
  unsigned slot;  // the result buffer to fill, in an ordered phase
};

using RunTask = FunctionRef<void(const Task& task)>;
using ConsumeSlot = FunctionRef<bool(unsigned slot)>;

// Runs every task of a stage. If `consume` is given, the last phase is ordered: each task fills a slot, and the
// calling thread consumes the slots in the order of their tasks. A task that has been handed out always runs.
// `consume` returns false to stop early, and so then does this.
bool execute(Job& job, const Stage& stage, RunTask run, std::optional<ConsumeSlot> consume = std::nullopt);

// The same with a Slot object in each slot, which keeps its memory from one task to the next.
template <class Slot, class Produce, class Consume>
bool execute_in_order(Job& job, const Stage& stage, const Produce& produce, const Consume& consume) {
  PerWorker<Slot> slots(stage.slots());
  return execute(
      job, stage, [&](const Task& task) { produce(task, slots.get(task.slot)); },
      [&](unsigned slot) { return consume(slots.get(slot)); });
}

}  // namespace sievekit::detail
