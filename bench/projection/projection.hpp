// Projects how long a job would take on more cores than the machine has. scripts/project-scaling uses it.
//
// A program that links this folder gets it in place of engine/parallel/threads. Its jobs plan for all the
// threads that they ask for, but start none. This class runs and times one step at a time, and gives each to
// the worker that the Schedule would give it to, by that worker's own simulated clock.
#pragma once

#include <map>
#include <set>
#include <string>

#include "base/function_ref.hpp"
#include "base/stopwatch.hpp"
#include "parallel/phase.hpp"

namespace sievekit::detail {

class Projection {
 public:
  struct PhaseTotal {
    std::string name;
    u64 tasks = 0;
    double work = 0;     // seconds, over all workers
    double seconds = 0;  // from its start to its end
    u64 memory_traffic = 0;
    std::set<unsigned> workers{};  // that took a step
  };

  // There may be one at a time, in a process that runs one job at a time.
  Projection();
  Projection(const Projection&) = delete;
  Projection& operator=(const Projection&) = delete;
  ~Projection();

  // Null if there is none, or within one of its steps, where a job is part of that step.
  static Projection* active();

  // Runs an action that workers can do only one at a time for each `resource`, such as a write to a file.
  static void serially(const void* resource, FunctionRef<void()> action);

  void run(PhaseWork& work);

  // So far. The first entry is the time outside all phases, which is serial.
  std::vector<PhaseTotal> totals();

 private:
  [[nodiscard]] double step_time() const { return step_start_ + step_watch_.seconds() + step_waits_; }

  std::vector<PhaseTotal> totals_{{"serial"}};
  Stopwatch outside_;
  bool in_step_ = false;
  double step_start_ = 0;  // these times count from the start of the phase
  double step_waits_ = 0;
  Stopwatch step_watch_;
  std::map<const void*, double> free_at_;
};

}  // namespace sievekit::detail
