// Holds a job's helpers in their callback until all have come. On a busy machine, the first few could otherwise
// do all the work before the last has started.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

namespace sievekit::test {

class Gathering {
 public:
  explicit Gathering(size_t threads) : threads_(threads) {}

  // The calling thread never waits, since it first times the callback alone.
  void arrive() {
    std::unique_lock lock(mutex_);
    arrived_.insert(std::this_thread::get_id());
    changed_.notify_all();
    if (std::this_thread::get_id() == caller_) return;
    changed_.wait_until(lock, deadline_, [&] { return arrived_.size() >= threads_; });
  }

  [[nodiscard]] size_t arrived() const { return arrived_.size(); }

 private:
  size_t threads_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<std::thread::id> arrived_;
};

}  // namespace sievekit::test
