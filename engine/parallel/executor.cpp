// The calling thread leads: it starts the helpers, and takes steps as they do. Unless there is a finishing
// step, it alone consumes. A helper that finds nothing to do leaves instead of blocking, and the leader starts
// it again, so a slow consumer ties up no thread.
#include "parallel/executor.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>

#include "machine/platform.hpp"
#include "parallel/projection.hpp"

namespace sievekit::detail {
namespace {

// Keeps the calling thread on a worker's own hardware thread, if the job has been given any.
class Pin {
 public:
  Pin(const Job& job, unsigned worker) {
    const std::span<const unsigned> cpus = job.tuning().pinned_cpus;
    if (cpus.empty()) return;
    before_ = platform::allowed_cpus();
    platform::run_on(cpus.subspan(worker % cpus.size(), 1));
  }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin() {
    if (!before_.empty()) platform::run_on(before_);
  }

 private:
  std::vector<unsigned> before_;
};

// One phase in one round.
class PhaseRun {
 public:
  PhaseRun(Job& job, const Stage& stage, u64 round, size_t phase, RunTask run, const Consumer* consumer)
      : job_(job),
        phase_(stage.phases[phase]),
        round_(round),
        phase_number_(phase),
        tasks_(stage.tasks_in(round, phase)),
        workers_(static_cast<unsigned>(std::clamp<u64>(tasks_, 1, stage.workers))),
        run_(run),
        consumer_(consumer),
        nodes_(job.topology() != nullptr && phase_.local_tasks != 0 ? job.topology()->nodes() : 1),
        schedule_(tasks_, phase_.local_tasks, nodes_,
                  consumer == nullptr ? Order::none
                  : consumer->finish  ? Order::on_workers
                                      : Order::on_caller,
                  stage.slots(), phase_.wavefront) {
    for (unsigned worker = workers_; worker-- > 1;) idle_.push_back(worker);
  }

  bool run() {
    if (Projection* const projection = Projection::active()) {
      projection->run(phase_, schedule_, workers_,
                      [&](Step step, unsigned worker) { return perform(step, worker); });
    } else if (idle_.empty()) {
      lead([](const std::function<void()>& /*helper*/) {});
    } else {
      job_.run_team([&](Team::Spawn spawn) { guarded([&] { lead(spawn); }); });
    }
    if (failure_) std::rethrow_exception(failure_);
    return !schedule_.has_ended_early();
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void lead(Team::Spawn spawn) {
    const Pin pin(job_, 0);
    for (;;) {
      job_.poll();
      Lock lock(mutex_);
      if (failure_ || schedule_.all_taken()) return;
      const std::optional<Step> step = take(0);
      const size_t staying = idle_.size() - std::min<u64>(schedule_.steps_for_helpers(), idle_.size());
      const std::vector<unsigned> called(idle_.begin() + static_cast<i64>(staying), idle_.end());
      idle_.resize(staying);
      if (!step && called.empty()) {  // the helpers are at work on all that can be done now
        changed_.wait_for(lock, std::chrono::milliseconds(50));
        continue;
      }
      lock.unlock();
      for (const unsigned worker : called) spawn([this, worker] { guarded([&] { help(worker); }); });
      if (step) complete(lock, *step, perform(*step, 0));
    }
  }

  void help(unsigned worker) {
    const Pin pin(job_, worker);
    Lock lock(mutex_);
    while (const std::optional<Step> step = failure_ ? std::nullopt : take(worker)) {
      lock.unlock();
      complete(lock, *step, perform(*step, worker));
    }
    idle_.push_back(worker);
  }

  std::optional<Step> take(unsigned worker) {
    return schedule_.take(worker == 0, nodes_ > 1 ? job_.topology()->current_node() : 0);
  }

  // Returns false to end the stage early.
  bool perform(Step step, unsigned worker) {
    const unsigned slot = schedule_.slot_of(step.index);
    if (step.kind == Step::Kind::consume) return consumer_->consume(slot);
    if (step.kind == Step::Kind::finish) {
      (*consumer_->finish)(slot);
    } else {
      run_({round_, phase_number_, step.index, round_ * phase_.tasks + step.index, worker, slot});
      job_.advance(phase_.work / tasks_ + (step.index < phase_.work % tasks_ ? 1 : 0));
    }
    return true;
  }

  void complete(Lock& lock, Step step, bool go_on) {
    lock.lock();
    if (!go_on) schedule_.end_early();
    schedule_.complete(step);
    if (consumer_ != nullptr || phase_.wavefront.columns != 0) changed_.notify_one();
  }

  template <class Action>
  void guarded(const Action& action) {
    try {
      action();
    } catch (...) {
      const Lock lock(mutex_);
      if (!failure_ && (consumer_ == nullptr || consumer_->finish || !schedule_.has_ended_early()))
        failure_ = std::current_exception();  // a result that is no longer wanted may fail
      changed_.notify_one();
    }
  }

  Job& job_;
  const Phase& phase_;
  u64 round_;
  size_t phase_number_;
  u64 tasks_;
  unsigned workers_;
  RunTask run_;
  const Consumer* consumer_;  // null if the phase is unordered
  unsigned nodes_;

  std::mutex mutex_;  // guards all that follows
  std::condition_variable changed_;
  Schedule schedule_;
  std::vector<unsigned> idle_;  // workers that have no helper
  std::exception_ptr failure_;
};

}  // namespace

bool execute(Job& job, const Stage& stage, RunTask run, const Consumer* consumer) {
  for (u64 round = 0; round < stage.rounds; ++round) {
    for (size_t phase = 0; phase < stage.phases.size(); ++phase) {
      const bool is_last = phase + 1 == stage.phases.size();
      if (!PhaseRun(job, stage, round, phase, run, is_last ? consumer : nullptr).run()) return false;
    }
  }
  return true;
}

}  // namespace sievekit::detail
