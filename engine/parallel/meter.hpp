// How far a run has come, and whether it may go on: its progress and its cancelling.
#pragma once

#include <atomic>
#include <optional>
#include <thread>

#include "base/math.hpp"
#include "base/stopwatch.hpp"
#include "sievekit/options.hpp"

namespace sievekit::detail::inline parallel_layer {

class Meter {
 public:
  Meter(const Options& options, u64 work) : options_(options), total_(work) {}

  // From now on, progress is reported on the calling thread.
  void start();

  void expect(u64 more_work) { total_ = saturating_add(total_, more_work); }
  void withdraw(u64 work) { total_ = saturating_sub(total_, work); }

  // Any thread may call these two. They throw if the job is cancelled.
  void advance(u64 work);
  void poll();

  // The same, and reports progress without waiting for its turn.
  void poll_at_once();

 private:
  void refuse_if_cancelled() const;
  void report();

  const Options& options_;
  std::thread::id caller_;
  std::optional<Stopwatch> since_report_;  // none if no one wants reports
  u64 total_;
  std::atomic<u64> done_ = 0;
};

}  // namespace sievekit::detail::inline parallel_layer
