// The plain segmented sieve, short enough to trust on sight: the oracle for ranges of any height. It shares
// no sieving code with the tuned path. Memory is O(sqrt n): the sieving primes, and a byte a number of a
// segment.
#include <vector>

#include "base/estimates.hpp"
#include "sieve/variants.hpp"

namespace sievekit::detail {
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
  primes.reserve(most_primes({0, limit}));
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

class Segmented final : public Sieve {
 public:
  explicit Segmented(const Request& request)
      : job_(request.job),
        root_(isqrt(request.range.last)),
        width_(round_down(std::clamp<u64>(root_, job_.tuning().block_bytes, 30 * kSegmentBytes), 30)),
        pieces_(request.range, width_, 30),
        lanes_(job_.fit(request.user + Footprint{4 * most_primes({0, root_}), width_ + width_ / 30},
                        std::min(pieces_.count(), request.tasks(20)), "eratosthenes-segmented")),
        memory_(lanes_) {}

  Batch next_batch() override {
    if (std::exchange(started_, true)) return {};
    primes_ = sieving_primes(job_, root_);
    return {pieces_.count(), lanes_};
  }

  Segment segment(u64 index, unsigned lane) override {
    const Range range = pieces_[index];
    Memory& memory = memory_.get(lane);
    flag_composites(range, primes_, memory.composite);
    job_.advance(range.size());
    const char* composite = memory.composite.data();
    return Segment::pack(range, memory.bits, [&](u64 n) { return composite[n - range.first] == 0; });
  }

 private:
  struct Memory {
    std::vector<char> composite;
    Buffer<u8> bits;
  };

  Job& job_;
  u64 root_;
  u64 width_;
  Pieces pieces_;
  unsigned lanes_;
  PerLane<Memory> memory_;
  std::vector<u32> primes_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Sieve> open_eratosthenes_segmented(const Request& request) {
  return std::make_unique<Segmented>(request);
}

}  // namespace sievekit::detail
