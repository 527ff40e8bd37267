#include "parallel/executor.hpp"

#include <cassert>

#include "machine/buffer.hpp"
#include "parallel/phase.hpp"

namespace sievekit::detail::inline parallel_layer {
namespace {

Order order_for(const Consumer* consumer) {
  if (consumer == nullptr) return Order::none;
  return consumer->finish ? Order::on_workers : Order::on_caller;
}

}  // namespace

PhaseWork::PhaseWork(Job& job, const Stage& stage, u64 round, size_t phase, RunTask run,
                     const Consumer* consumer)
    : job_(job),
      phase_(stage.phases[phase]),
      round_(round),
      phase_number_(phase),
      tasks_(stage.tasks_in(round, phase)),
      workers_(static_cast<unsigned>(std::clamp<u64>(tasks_, 1, stage.workers))),
      run_(run),
      consumer_(consumer),
      nodes_(job.topology() != nullptr && phase_.local_tasks != 0 ? job.topology()->nodes() : 1),
      schedule_(tasks_, phase_.local_tasks, nodes_, order_for(consumer), stage.slots(), phase_.wavefront) {}

bool PhaseWork::perform(Step step, unsigned worker) const {
  assert(step.index < tasks_ && worker < workers_);
  const unsigned slot = schedule_.slot_of(step.index);
  if (step.kind == Step::Kind::consume) return consumer_->consume(slot);
  if (step.kind == Step::Kind::finish) {
    (*consumer_->finish)(slot);
    return true;
  }
  run_({round_, phase_number_, step.index, round_ * phase_.tasks + step.index, worker, slot});
  const u64 share_of_remainder = step.index < phase_.work % tasks_ ? 1 : 0;
  job_.advance(phase_.work / tasks_ + share_of_remainder);
  return true;
}

void execute_part(Job& job, unsigned workers, const Phase& phase, RunTask run) {
  execute(job, {.workers = workers, .phases = {phase}}, run);
}

void discard_on_workers(Job& job, unsigned workers, std::initializer_list<std::span<std::byte>> buffers) {
  using platform::kHugePage;
  if (workers <= kMaxFreedAlone) return;
  std::vector<void*> pages;
  for (const std::span<std::byte> buffer : buffers) {
    for (std::span rest = whole_huge_pages(buffer); !rest.empty(); rest = rest.subspan(kHugePage))
      pages.push_back(rest.data());
  }
  execute_part(job, workers, {"free buffers", pages.size()},
               [&](const Task& task) { platform::discard_pages(pages[task.index], kHugePage); });
}

bool execute(Job& job, const Stage& stage, RunTask run, const Consumer* consumer) {
  assert(stage.workers >= 1);
  for (u64 round = 0; round < stage.rounds; ++round) {
    for (size_t phase = 0; phase < stage.phases.size(); ++phase) {
      const bool is_last = phase + 1 == stage.phases.size();
      PhaseWork work(job, stage, round, phase, run, is_last ? consumer : nullptr);
      run_on_workers(work);
      if (work.schedule().has_ended_early()) return false;
    }
  }
  return true;
}

}  // namespace sievekit::detail::inline parallel_layer
