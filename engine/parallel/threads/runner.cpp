// The calling thread leads: it starts the helpers, and takes steps as they do. Unless there is a finishing
// step, it alone consumes. A helper that finds nothing to do leaves instead of blocking, and the leader starts
// it again, so a slow consumer ties up no thread.

#include <condition_variable>
#include <exception>
#include <mutex>

#include "machine/platform.hpp"
#include "parallel/phase.hpp"

namespace sievekit::detail::inline parallel_layer {
namespace {

// Keeps the calling thread on a worker's own hardware thread, if the job has been given any.
class Pin {
 public:
  Pin(const Job& job, unsigned worker) {
    const std::span<const unsigned> cpus = job.options().cpus;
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

class PhaseRun {
 public:
  explicit PhaseRun(PhaseWork& work)
      : work_(work), job_(work.job()), consumer_(work.consumer()), schedule_(work.schedule()) {
    for (unsigned worker = work.workers(); worker-- > 1;) idle_.push_back(worker);
  }

  void run() {
    if (idle_.empty()) {
      lead([](const std::function<void()>& /*helper*/) {});
    } else {
      job_.run_team([&](Team::Spawn spawn) { guarded([&] { lead(spawn); }); });
    }
    if (failure_) std::rethrow_exception(failure_);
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
      if (step) complete(lock, *step, work_.perform(*step, 0));
    }
  }

  void help(unsigned worker) {
    const Pin pin(job_, worker);
    const HelperFloatMode float_mode(host_mode_);
    const MemoryAccount::Scope account(job_.account());
    Lock lock(mutex_);
    while (const std::optional<Step> step = failure_ ? std::nullopt : take(worker)) {
      lock.unlock();
      complete(lock, *step, work_.perform(*step, worker));
    }
    idle_.push_back(worker);
  }

  std::optional<Step> take(unsigned worker) {
    return schedule_.take(worker == 0, work_.nodes() > 1 ? job_.topology()->current_node() : 0);
  }

  void complete(Lock& lock, Step step, bool go_on) {
    lock.lock();
    if (!go_on) schedule_.end_early();
    schedule_.complete(step);
    if (consumer_ != nullptr || work_.phase().wavefront.columns != 0) changed_.notify_one();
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

  const PhaseWork& work_;
  Job& job_;
  const Consumer* consumer_;
  FloatMode host_mode_ = host_float_mode();

  std::mutex mutex_;  // guards all that follows
  std::condition_variable changed_;
  Schedule& schedule_;
  std::vector<unsigned> idle_;  // workers that have no helper
  std::exception_ptr failure_;
};

}  // namespace

void run_on_workers(PhaseWork& work) { PhaseRun(work).run(); }

}  // namespace sievekit::detail::inline parallel_layer
