#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>

#include "base/function_ref.hpp"
#include "kernels/types.hpp"

namespace sievekit::detail {

// Tells each task of an ordered stream the total of those before it, while it is still in its lane. The wait is
// short and safe: indices are handed out in order, so every earlier task is already running.
class RunningTotal {
 public:
  void restart(u64 total) {
    total_ = total;
    turn_ = 0;
  }

  // Runs `amount` at once, and returns the total before this index.
  u64 add(u64 index, FunctionRef<u64()> amount) {
    u64 more = 0;
    std::exception_ptr failure;
    try {
      more = amount();
    } catch (...) {
      failure = std::current_exception();  // later tasks must still get their turn
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return turn_ == index; });
    ++turn_;
    total_ += more;
    changed_.notify_all();
    if (failure) std::rethrow_exception(failure);
    return total_ - more;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  u64 turn_ = 0;
  u64 total_ = 0;
};

}  // namespace sievekit::detail
