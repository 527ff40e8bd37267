// A caller's callback may cost far more than the job that feeds it, and then deserves threads that the job
// alone does not. So a job that would leave threads idle times the callback on a small first part, and plans
// the rest for a reader of that speed.
#pragma once

#include <atomic>

#include "base/math.hpp"
#include "base/stopwatch.hpp"
#include "parallel/job.hpp"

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

// Has `read` run the query, in one part or two. If there are two, the results of the first begin up to
// `lead_last`. A result ends `span` numbers after it begins.
template <class Run, class Query>
void run_timing_reader(Job& job, Query query, u64 lead_last, u64 span,
                       FunctionRef<void(Run&, ReaderClock&)> read) {
  ReaderClock stopped(false);
  Run first(job, query);
  const Range lead = query.range.up_to(saturating_add(lead_last, span));
  const bool lead_is_all = query.range.empty() || lead.last == query.range.last;
  if (lead_is_all || first.workers() >= worker_count(job.options())) return read(first, stopped);

  ReaderClock clock(true);
  first.aim_at(lead);
  read(first, clock);

  query.reading_nanoseconds = clock.nanoseconds_each(lead.size() - span);
  query.range = query.range.above(lead_last);
  Run rest(job, query);
  read(rest, stopped);
}

}  // namespace sievekit::detail::inline parallel_layer
