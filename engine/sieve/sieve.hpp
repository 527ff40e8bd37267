// The interface that every sieve variant implements.
//
// A sieve yields its range as ordered segments, in batches. Moving to the next batch is a step of the calling
// thread, in which the variant may run lanes of its own; the segments of one batch can then be had in any
// order, from any lane. A variant whose segments are independent has a single batch.
#pragma once

#include <memory>

#include "base/segment.hpp"
#include "parallel/job.hpp"

namespace sievekit::detail {

struct Batch {
  u64 size = 0;  // 0 at the end
  unsigned lanes = 1;
};

struct Request {
  Job& job;
  Range range;       // not empty
  Footprint user{};  // the memory of whoever takes the segments, which shares the budget

  [[nodiscard]] Request over(Range part) const { return {job, part, user}; }

  // How many lanes the range is worth, to a variant that is `slowdown` times slower than the fastest.
  [[nodiscard]] u64 tasks(u64 slowdown = 1) const {
    return 1 + saturating_mul(range.size(), slowdown) / job.tuning().thread_grain / 2;
  }
};

class Sieve {
 public:
  Sieve() = default;
  Sieve(const Sieve&) = delete;
  Sieve& operator=(const Sieve&) = delete;
  virtual ~Sieve() = default;

  virtual Batch next_batch() = 0;

  // Valid until the lane's next call. Variants report their own progress to the job.
  virtual Segment segment(u64 index, unsigned lane) = 0;
};

// Opening a sieve checks its memory and limits; the work waits for the first batch.
using OpenSieve = std::unique_ptr<Sieve> (*)(const Request& request);

// Visits every segment, in no order, from many lanes at once.
void for_each_segment(Job& job, Sieve& sieve, FunctionRef<void(const Segment&, unsigned lane)> visit);

u64 count_segments(Job& job, Sieve& sieve);

}  // namespace sievekit::detail
