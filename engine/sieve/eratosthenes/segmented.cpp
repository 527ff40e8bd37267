// The plain segmented sieve of Bays and Hudson (1977), short enough to trust on sight: the oracle for ranges of
// any height. It shares no sieving code with the tuned path. Memory is O(sqrt n): the sieving primes, and a
// byte a number of a segment.
#include <vector>

#include "base/estimates.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

// Flags the composites of a range, given the primes up to its square root.
void flag_composites(Range range, const std::vector<u32>& primes, std::vector<char>& flags) {
  const u64 size = range.size();
  flags.assign(size, 0);
  char* const composite = flags.data();
  for (const u64 p : primes) {
    if (p * p > range.last) break;
    const u64 start = p * p >= range.first ? p * p - range.first : (p - range.first % p) % p;
    for (u64 i = start; i < size; i += p) composite[i] = 1;
  }
}

std::vector<u32> sieving_primes(Job& job, u64 limit) {
  std::vector<u32> primes;
  primes.reserve(max_primes({0, limit}));
  std::vector<char> composite;
  for (u64 first = 2; first <= limit; first += composite.size()) {
    const Range range = Range::starting(first, std::min(first, 128 * kKiB)).up_to(limit);  // below first^2
    flag_composites(range, primes, composite);
    for (u64 i = 0; i < composite.size(); ++i) {
      if (composite[i] == 0) primes.push_back(static_cast<u32>(first + i));
    }
    job.poll();
  }
  return primes;
}

SievePlan plan_segmented(const Query& query, const Resources& machine) {
  constexpr u64 kSlowdown = 10;  // against the blocked sieve, for which thread_grain is set
  const Range range = query.firsts();
  const u64 root = isqrt(range.last);
  const u64 width = round_down(std::clamp<u64>(root, machine.tuning.block_bytes, 30 * kSegmentBytes), 30);
  const u64 workers = 1 + range.size() / std::max(width, machine.tuning.thread_grain / kSlowdown);
  return {plain_stage(query, machine, "plain segments",
                      {4 * max_primes({0, root}), std::min(width, range.size())}, workers, width)};
}

class SegmentedSieve final : public BitmapSieve {
 public:
  SegmentedSieve(Job& job, const Query& /*query*/, const SieveStage& stage)
      : BitmapSieve(job), primes_(sieving_primes(job, isqrt(stage.range.last))), memory_(stage.workers) {}

  Segment segment(const SegmentTask& task) override {
    const Range range = task.range;
    Memory& memory = memory_.get(task.worker);
    flag_composites(range, primes_, memory.composite);
    const char* composite = memory.composite.data();
    return Segment::pack(range, memory.bits, [&](u64 n) { return composite[n - range.first] == 0; });
  }

 private:
  struct Memory {
    std::vector<char> composite;
    Buffer<u8> bits;
  };

  std::vector<u32> primes_;
  PerWorker<Memory> memory_;
};

}  // namespace

const Variant kEratosthenesSegmented{"eratosthenes-segmented", "plain segments, no wheel or vectors", true,
                                     plan_segmented, open_sieve<SegmentedSieve>};

}  // namespace sievekit::detail::inline sieve_layer
