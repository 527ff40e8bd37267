// The executor: the one loop that runs every plan (see plan.hpp). It hands tasks to the workers as
// schedule.hpp says, reports their progress, and stops them all when the job is cancelled or a task throws.
//
// Workers are numbered, and worker 0 is the calling thread. A number belongs to one thread at a time, so what
// is kept per worker needs no lock.
#pragma once

#include "base/function_ref.hpp"
#include "parallel/job.hpp"
#include "parallel/per_worker.hpp"

namespace sievekit::detail::inline parallel_layer {

struct Task {
  u64 round;
  size_t phase;
  u64 index;   // within the phase
  u64 number;  // the same, counted on through the rounds
  unsigned worker;
  unsigned slot;  // the result buffer to fill in an ordered phase, or the row's own in a wavefront
};

using RunTask = FunctionRef<void(const Task& task)>;

// Makes the last phase of a stage ordered. Each task fills a slot, and the slots are consumed one at a time in
// the order of their tasks.
struct Consumer {
  // Returns false to stop early. It runs on the calling thread, unless there is a `finish`.
  FunctionRef<bool(unsigned slot)> consume;

  // What is left to do with a consumed slot and need not wait its turn, such as writing it to its place in a
  // file. These calls begin in order, on any worker.
  std::optional<FunctionRef<void(unsigned slot)>> finish{};
};

// Runs every task of a stage, and returns false if the consumer stopped it. A task that has been handed out
// always runs.
bool execute(Job& job, const Stage& stage, RunTask run, const Consumer* consumer = nullptr);

// Runs a phase that prepares or concludes a stage, on that stage's workers and within its memory. It has no
// choice in it, and its size may depend on what has been found so far.
void execute_part(Job& job, unsigned workers, const Phase& phase, RunTask run);

inline constexpr unsigned kMaxFreedAlone = 4;

// Has the workers free what they have kept. Giving pages back to the system takes about a tenth of a
// millisecond for each MiB, which one thread would be left to do for hundreds. The newest go first, since a
// heap can shrink only at its end.
template <class T>
void free_on_workers(Job& job, unsigned workers, PerWorker<T>& kept) {
  if (workers <= kMaxFreedAlone) return;
  execute_part(job, workers, {"free buffers", kept.size()},
               [&](const Task& task) { kept.free(kept.size() - 1 - static_cast<unsigned>(task.index)); });
}

// The same for the pages of buffers that they share, whose contents are then lost.
void discard_on_workers(Job& job, unsigned workers, std::initializer_list<std::span<std::byte>> buffers);

// Calls run(slots, consumer) with a Slot object in each slot, which keeps its memory from one task to the next.
// With `writes_later`, each slot's write() is its finishing step.
template <class Slot, class Consume, class Run>
bool with_slots(Job& job, unsigned workers, const Consume& consume, bool writes_later, const Run& run) {
  PerWorker<Slot> slots(slot_count(workers));
  const auto consume_slot = [&](unsigned slot) { return consume(slots.get(slot)); };
  const auto finish_slot = [&]([[maybe_unused]] unsigned slot) {
    if constexpr (requires(Slot & filled) { filled.write(); }) slots.get(slot).write();
  };
  Consumer consumer{consume_slot};
  if (writes_later) consumer.finish = finish_slot;
  const bool is_whole = run(slots, &consumer);
  free_on_workers(job, workers, slots);
  return is_whole;
}

// Calls produce(task, slot) in parallel, and consume(slot) in order.
template <class Slot, class Produce, class Consume>
bool execute_in_order(Job& job, const Stage& stage, const Produce& produce, const Consume& consume,
                      bool writes_later = false) {
  return with_slots<Slot>(
      job, stage.workers, consume, writes_later, [&](auto& slots, const Consumer* consumer) {
        return execute(
            job, stage, [&](const Task& task) { produce(task, slots.get(task.slot)); }, consumer);
      });
}

// A stage, for code that takes the tasks of any kind of run in order.
struct StageTasks {
  Job& job;
  const Stage& stage;

  template <class Slot, class Produce, class Consume>
  void in_order(const Produce& produce, const Consume& consume, bool writes_later) const {
    execute_in_order<Slot>(job, stage, produce, consume, writes_later);
  }
};

}  // namespace sievekit::detail::inline parallel_layer
