#include "parallel/ordered.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>

namespace sievekit::detail {
namespace {

class Stream {
 public:
  Stream(Job& job, u64 count, unsigned lanes, FunctionRef<void(u64, unsigned, unsigned)> produce)
      : job_(job), produce_(produce), count_(count), ready_(slot_count(lanes)) {
    for (unsigned lane = lanes - 1; lane > 0; --lane) idle_.push_back(lane);
  }

  bool run(FunctionRef<bool(unsigned)> consume) {
    job_.lead([&](Team::Spawn spawn) {
      try {
        lead(spawn, consume);
      } catch (...) {
        stop(std::current_exception());
      }
    });
    if (failure_) std::rethrow_exception(failure_);
    return !stopped_;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  [[nodiscard]] unsigned slot_of(u64 index) const { return static_cast<unsigned>(index % ready_.size()); }

  // How many results could be started now.
  [[nodiscard]] u64 open() const {
    return stopped_ ? 0 : std::min(count_ - claimed_, ready_.size() - (claimed_ - consumed_));
  }

  void produce_next(Lock& lock, unsigned lane) {
    const u64 index = claimed_++;
    lock.unlock();
    produce_(index, lane, slot_of(index));
    lock.lock();
    ready_[slot_of(index)] = true;
    if (index == consumed_) changed_.notify_one();
  }

  void stop(const std::exception_ptr& failure) {
    const Lock lock(mutex_);
    if (!stopped_) failure_ = failure;
    stopped_ = true;
    changed_.notify_one();
  }

  void help(unsigned lane) {
    try {
      Lock lock(mutex_);
      while (open() > 0) produce_next(lock, lane);
      idle_.push_back(lane);
    } catch (...) {
      stop(std::current_exception());
    }
  }

  void lead(Team::Spawn spawn, FunctionRef<bool(unsigned)> consume) {
    for (;;) {
      job_.poll();
      Lock lock(mutex_);
      if (stopped_ || consumed_ == count_) return;
      for (u64 wanted = open(); wanted > 0 && !idle_.empty(); --wanted) {
        spawn([this, lane = idle_.back()] { help(lane); });
        idle_.pop_back();
      }
      if (const unsigned slot = slot_of(consumed_); ready_[slot]) {
        lock.unlock();
        if (!consume(slot)) return stop(nullptr);
        lock.lock();
        ready_[slot] = false;
        ++consumed_;
      } else if (open() > 0) {
        produce_next(lock, 0);
      } else {  // a running helper has the next result
        changed_.wait_for(lock, std::chrono::milliseconds(50));
      }
    }
  }

  Job& job_;
  FunctionRef<void(u64, unsigned, unsigned)> produce_;
  u64 count_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<bool> ready_;
  std::vector<unsigned> idle_;
  u64 claimed_ = 0;
  u64 consumed_ = 0;
  bool stopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace

bool run_ordered(Job& job, u64 count, unsigned lanes, FunctionRef<void(u64, unsigned, unsigned)> produce,
                 FunctionRef<bool(unsigned)> consume) {
  if (lanes > 1 && count > 1) return Stream(job, count, lanes, produce).run(consume);
  for (u64 index = 0; index < count; ++index) {
    job.poll();
    produce(index, 0, 0);
    if (!consume(0)) return false;
  }
  return true;
}

}  // namespace sievekit::detail
