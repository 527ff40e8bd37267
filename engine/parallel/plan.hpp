// The form in which all work is stated to the executor.
//
// A plan is a list of stages, which run one after another. A stage has its own workers and memory, and runs its
// phases for one or more rounds. A phase is a number of tasks. A task waits for
//
//   - every task of the phase before it;
//   - in a wavefront, for the cells to its left and above it; and,
//   - if its result is consumed in order, for the task `slots()` before it to have given up its slot.
//
// Planners are pure functions from a request and a `Resources` to a plan. They allocate no working memory and
// read no hardware, so a test can ask what they would do on any machine.
#pragma once

#include <vector>

#include "base/math.hpp"
#include "machine/tuning.hpp"

namespace sievekit::detail::inline parallel_layer {

// The blocked sieve's time for a number below 1e10, which turns an amount of work into a time.
inline constexpr double kNanosecondsPerNumber = 0.16;

// Two result buffers per worker, so that it can fill one while the other waits to be consumed.
constexpr unsigned slot_count(unsigned workers) { return workers <= 1 ? 1 : 2 * workers; }

// Working memory, in bytes.
struct Footprint {
  u64 shared = 0;
  u64 per_worker = 0;
  u64 per_slot = 0;  // for each result buffer of an ordered stage, or row of a wavefront

  Footprint operator+(Footprint other) const;

  // The peak of a process that does nothing else, with its code and stacks.
  [[nodiscard]] u64 total(unsigned workers) const;
};

// The machine as a planner sees it.
struct Resources {
  const Tuning& tuning;
  unsigned threads;
  u64 memory;
  u64 l3_share = 0;          // the bytes of the last cache that each thread has
  bool mixed_cores = false;  // some cores are faster than others

  // As many of the wanted workers as there are threads and memory for, but at least one.
  [[nodiscard]] unsigned workers(u64 wanted, Footprint footprint) const;
};

// Tasks as a grid of cells, row by row, each cell having `parts` tasks. A cell waits for the one to its left
// and, except in the first column, for the one above. A row keeps one of the stage's slots from start to end.
struct Wavefront {
  u64 columns = 0;  // at least 2, or 0 for independent tasks
  unsigned parts = 1;

  struct Place {
    u64 row;
    u64 column;
    u64 part;
  };
  [[nodiscard]] Place place_of(u64 task) const {
    return {task / parts / columns, task / parts % columns, task % parts};
  }
  [[nodiscard]] u64 task_at(Place place) const {
    return (place.row * columns + place.column) * parts + place.part;
  }
  [[nodiscard]] u64 rows_in(u64 tasks) const { return tasks / parts / columns; }
};

struct Phase {
  const char* name;
  u64 tasks;
  u64 work = 0;  // the progress that its tasks make together, in each round

  // The bytes that go to and from memory in each round, by the planner's model. Only a projection uses it.
  u64 memory_traffic = 0;

  // So many of its last tasks work on consecutive parts of one array. Each NUMA node gets an equal run of them,
  // and so keeps to the pages that it was the first to touch.
  u64 local_tasks = 0;

  Wavefront wavefront{};
};

struct Stage {
  const char* method = "";  // a few words, for the public Plan and for a refusal
  unsigned workers = 1;
  Footprint memory{};
  std::vector<Phase> phases{};
  u64 rounds = 1;
  double nanoseconds = 0;  // on one worker, if the planner knows
  u64 spare_tasks = 0;     // the last phase of the last round has so many fewer

  [[nodiscard]] u64 tasks_in(u64 round, size_t phase) const {
    return phases[phase].tasks - (round + 1 == rounds && phase + 1 == phases.size() ? spare_tasks : 0);
  }
  [[nodiscard]] unsigned slots() const { return slot_count(workers); }
  [[nodiscard]] u64 memory_bytes() const;
  [[nodiscard]] u64 tasks() const;
  [[nodiscard]] u64 work() const;
  [[nodiscard]] double likely_nanoseconds() const;
};

}  // namespace sievekit::detail::inline parallel_layer
