#include "parallel/turns.hpp"

namespace sievekit::detail::inline parallel_layer {

void Turns::take(u64 number, FunctionRef<void()> prepare, FunctionRef<void()> step) {
  std::unique_lock lock(mutex_, std::defer_lock);
  try {
    prepare();
    lock.lock();
    changed_.wait(lock, [&] { return next_ == number || failure_; });
    if (failure_) std::rethrow_exception(failure_);
    step();
    ++next_;
  } catch (...) {
    if (!lock) lock.lock();
    if (!failure_) failure_ = std::current_exception();
    changed_.notify_all();
    throw;
  }
  changed_.notify_all();
}

}  // namespace sievekit::detail::inline parallel_layer
