// Results made in parallel and used in order, through a ring of slots that bounds the memory.
//
// The calling thread does all the consuming, and produces when the next result is not ready. Helpers only
// produce, and leave when the ring is full instead of blocking, so a slow consumer ties up no thread.
#pragma once

#include "parallel/job.hpp"

namespace sievekit::detail {

// One slot being filled and one waiting keep a lane busy while the consumer is.
inline constexpr u64 kSlotsPerLane = 2;

constexpr unsigned slot_count(unsigned lanes) {
  return lanes <= 1 ? 1 : static_cast<unsigned>(kSlotsPerLane * lanes);
}

// An index that has been handed out is always produced. `consume` returns false to stop early, and so then does
// this.
bool run_ordered(Job& job, u64 count, unsigned lanes,
                 FunctionRef<void(u64 index, unsigned lane, unsigned slot)> produce,
                 FunctionRef<bool(unsigned slot)> consume);

// A ring of Slot objects, which keep their memory from one use to the next.
template <class Slot>
class Ring {
 public:
  template <class Produce, class Consume>
  bool run(Job& job, u64 count, unsigned lanes, const Produce& produce, const Consume& consume) {
    slots_.grow(slot_count(lanes));
    return run_ordered(
        job, count, lanes,
        [&](u64 index, unsigned lane, unsigned slot) { produce(index, lane, slots_.get(slot)); },
        [&](unsigned slot) { return consume(slots_.get(slot)); });
  }

 private:
  PerLane<Slot> slots_;
};

}  // namespace sievekit::detail
