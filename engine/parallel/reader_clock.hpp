// A caller's callback may cost far more than the job that feeds it, and then deserves threads that the job
// alone does not. So a job that would leave threads idle times the callback on a small first part, and plans
// the rest for a reader of that speed.
#pragma once

#include <atomic>

#include "base/math.hpp"
#include "base/stopwatch.hpp"

namespace sievekit::detail::inline parallel_layer {

// A reader that is slow gets tasks that take it no longer than this, so that the workers finish together.
inline constexpr double kMaxReadingNanoseconds = 5e6;

class ReaderClock {
 public:
  explicit ReaderClock(bool is_running) : is_running_(is_running) {}

  // Any thread may call this.
  template <class Read>
  void time(const Read& read) {
    if (!is_running_) return read();
    const Stopwatch watch;
    read();
    nanoseconds_ += saturating_cast(1e9 * watch.seconds());
  }

  // For each of so many numbers.
  [[nodiscard]] double nanoseconds_each(u64 numbers) const { return real(nanoseconds_) / real(numbers); }

 private:
  bool is_running_;
  std::atomic<u64> nanoseconds_ = 0;
};

}  // namespace sievekit::detail::inline parallel_layer
