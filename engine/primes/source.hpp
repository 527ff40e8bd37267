// Ascending primes or matches of a pattern, in pieces that lanes can read independently. Everything that
// lists, stores or encodes them is written once against this.
#pragma once

#include "parallel/ordered.hpp"
#include "sieve/sieve.hpp"
#include "sievekit/patterns.hpp"

namespace sievekit::detail {

// Batches work as a Sieve's do.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  virtual Batch next_batch() = 0;

  // Visits the members of the piece's matches, in runs of whole matches.
  virtual void read(u64 index, unsigned lane, NumbersVisitor visit) = 0;
};

std::unique_ptr<Source> open_source(const Request& request, const Pattern& pattern);

u64 count_matches(const Request& request, const Pattern& pattern);

// The memory for keeping pieces of the range in a Ring, at so many bytes a number.
Footprint ring_footprint(Range range, const Pattern& pattern, u64 bytes_per_number);

// In parallel, clear()s a Slot and calls add(slot, run) for each run of a piece; in order, calls consume(slot),
// which returns false to stop. Returns false if it did.
template <class Slot, class Add, class Consume>
bool stream(Job& job, Source& source, const Add& add, const Consume& consume) {
  Ring<Slot> ring;
  const auto produce = [&](u64 index, unsigned lane, Slot& slot) {
    slot.clear();
    source.read(index, lane, [&](std::span<const u64> run) { add(slot, run); });
  };
  for (Batch batch = source.next_batch(); batch.size != 0; batch = source.next_batch()) {
    if (!ring.run(job, batch.size, batch.lanes, produce, consume)) return false;
  }
  return true;
}

// Visits the matches in order on the calling thread.
void visit_in_order(Job& job, Range range, const Pattern& pattern, NumbersVisitor visit);

}  // namespace sievekit::detail
