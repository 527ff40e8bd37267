// The calling thread leads: it starts the helpers, does all the consuming, and runs a task whenever the next
// result is not ready. Helpers only run tasks. When every slot is full they leave instead of blocking, and the
// leader starts them again, so a slow consumer ties up no thread.
#include "parallel/executor.hpp"

#include <cassert>
#include <condition_variable>
#include <exception>
#include <mutex>

namespace sievekit::detail {
namespace {

// One phase in one round.
class PhaseRun {
 public:
  PhaseRun(Job& job, const Stage& stage, u64 round, size_t phase, RunTask run, const ConsumeSlot* consume)
      : job_(job),
        phase_(stage.phases[phase]),
        first_task_{round, phase, 0, 0, 0},
        run_(run),
        consume_(consume),
        slots_(stage.slots()),
        ready_(consume != nullptr ? slots_ : 0) {
    for (u64 worker = std::min<u64>(stage.workers, phase_.tasks); worker-- > 1;)
      idle_.push_back(static_cast<unsigned>(worker));
  }

  bool run() {
    if (idle_.empty()) {
      lead([](const std::function<void()>& /*helper*/) {});
    } else {
      job_.team().run([&](Team::Spawn spawn) { guarded([&] { lead(spawn); }); });
    }
    if (failure_) std::rethrow_exception(failure_);
    return !stopped_;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void lead(Team::Spawn spawn) {
    for (;;) {
      job_.poll();
      Lock lock(mutex_);
      if (stopped_ || (consume_ != nullptr ? consumed_ : started_) == phase_.tasks) return;
      for (u64 wanted = startable(); wanted > 0 && !idle_.empty(); --wanted) {
        spawn([this, worker = idle_.back()] { guarded([&] { help(worker); }); });
        idle_.pop_back();
      }
      if (const unsigned slot = slot_of(consumed_); consume_ != nullptr && ready_[slot]) {
        lock.unlock();
        if (!(*consume_)(slot)) return stop(nullptr);
        lock.lock();
        ready_[slot] = false;
        ++consumed_;
      } else if (startable() > 0) {
        run_next(lock, 0);
      } else {  // a running helper has the next result
        changed_.wait_for(lock, std::chrono::milliseconds(50));
      }
    }
  }

  void help(unsigned worker) {
    Lock lock(mutex_);
    while (startable() > 0) run_next(lock, worker);
    idle_.push_back(worker);
  }

  // How many tasks could be started now.
  [[nodiscard]] u64 startable() const {
    const u64 free_slots = consume_ != nullptr ? slots_ - (started_ - consumed_) : kMax64;
    return stopped_ ? 0 : std::min(phase_.tasks - started_, free_slots);
  }

  void run_next(Lock& lock, unsigned worker) {
    const u64 index = started_++;
    const unsigned slot = slot_of(index);
    assert(consume_ == nullptr || !ready_[slot]);
    lock.unlock();
    run_({first_task_.round, first_task_.phase, index, worker, slot});
    job_.advance(phase_.work / phase_.tasks + (index < phase_.work % phase_.tasks ? 1 : 0));
    lock.lock();
    if (consume_ == nullptr) return;
    ready_[slot] = true;
    if (index == consumed_) changed_.notify_one();
  }

  [[nodiscard]] unsigned slot_of(u64 index) const { return static_cast<unsigned>(index % slots_); }

  template <class Action>
  void guarded(const Action& action) {
    try {
      action();
    } catch (...) {
      stop(std::current_exception());
    }
  }

  void stop(const std::exception_ptr& failure) {
    const Lock lock(mutex_);
    if (!stopped_) failure_ = failure;
    stopped_ = true;
    changed_.notify_one();
  }

  Job& job_;
  const Phase& phase_;
  Task first_task_;
  RunTask run_;
  const ConsumeSlot* consume_;  // null if the phase is unordered
  unsigned slots_;

  std::mutex mutex_;  // guards all that follows
  std::condition_variable changed_;
  std::vector<bool> ready_;     // by slot
  std::vector<unsigned> idle_;  // workers that have no helper
  u64 started_ = 0;
  u64 consumed_ = 0;
  bool stopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace

bool execute(Job& job, const Stage& stage, RunTask run, std::optional<ConsumeSlot> consume) {
  for (u64 round = 0; round < stage.rounds; ++round) {
    for (size_t phase = 0; phase < stage.phases.size(); ++phase) {
      const bool ordered = consume && phase + 1 == stage.phases.size();
      if (!PhaseRun(job, stage, round, phase, run, ordered ? &*consume : nullptr).run()) return false;
    }
  }
  return true;
}

}  // namespace sievekit::detail
