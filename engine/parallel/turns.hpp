#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>

#include "base/function_ref.hpp"
#include "kernels/types.hpp"

namespace sievekit::detail::inline parallel_layer {

// Lets tasks do one step each in their own order, such as adding to a running total. Waiting cannot deadlock,
// because the executor hands tasks out in order: every earlier one is already running.
class Turns {
 public:
  // Runs `prepare` at once, and `step` when tasks 0 to number - 1 have had their turns. Once a task has thrown,
  // the job is ending, and later ones throw the same.
  void take(u64 number, FunctionRef<void()> prepare, FunctionRef<void()> step);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  u64 next_ = 0;
  std::exception_ptr failure_;
};

}  // namespace sievekit::detail::inline parallel_layer
