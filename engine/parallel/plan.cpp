#include "parallel/plan.hpp"
#include "base/memory_account.hpp"

namespace sievekit::detail::inline parallel_layer {
namespace {

// Planners leave out buffers of a fixed size that is well below this.
constexpr u64 kMinorBufferBytes = 512 * kKiB;
// A thread's stack and its part of the allocator.
constexpr u64 kThreadBytes = 192 * kKiB;
// oneTBB and its allocator, and the topology.
constexpr u64 kTeamBytes = 2 * kMiB;
// With this, a budget caps the command line's whole process.
constexpr Footprint kProcess{MemoryAccount::kProcessBytes + kMinorBufferBytes, kThreadBytes};

}  // namespace

Footprint Footprint::operator+(Footprint other) const {
  return {saturating_add(shared, other.shared), saturating_add(per_worker, other.per_worker),
          saturating_add(per_slot, other.per_slot)};
}

u64 Footprint::total(unsigned workers) const {
  const Footprint all = *this + kProcess + Footprint{workers > 1 ? kTeamBytes : 0};
  return saturating_add(all.shared, saturating_add(saturating_mul(all.per_worker, workers),
                                                   saturating_mul(all.per_slot, slot_count(workers))));
}

unsigned Resources::workers(u64 wanted, Footprint footprint) const {
  if (wanted <= 1 || threads <= 1 || footprint.total(2) > memory) return 1;
  const u64 affordable = 2 + (memory - footprint.total(2)) / (footprint.total(3) - footprint.total(2) + 1);
  return static_cast<unsigned>(std::min<u64>({wanted, threads, affordable}));
}

u64 Stage::memory_bytes() const {
  const u64 unused_slots = phases.empty() ? 0 : saturating_sub(slots(), phases.back().tasks);
  return memory.total(workers) - (memory.total(workers) == kMax64 ? 0 : unused_slots * memory.per_slot);
}

u64 Stage::work() const {
  u64 in_round = 0;
  for (const Phase& phase : phases) in_round = saturating_add(in_round, phase.work);
  return saturating_mul(in_round, rounds);
}

double Stage::likely_nanoseconds() const {
  return nanoseconds != 0 ? nanoseconds : real(work()) * kNanosecondsPerNumber;
}

u64 Stage::tasks() const {
  u64 in_round = 0;
  for (const Phase& phase : phases) in_round = saturating_add(in_round, phase.tasks);
  return saturating_mul(in_round, rounds) - spare_tasks;
}

}  // namespace sievekit::detail::inline parallel_layer
