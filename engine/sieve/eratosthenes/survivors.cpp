#include "sieve/eratosthenes/survivors.hpp"

namespace sievekit::detail {

void test_survivors(const Kernels& kernels, const Segment& segment, u64 depth) {
  if (depth >= isqrt(segment.range().last)) return;
  std::array<u64, Segment::kMostPerRun> numbers;
  for (size_t run = 0; run < segment.runs(); ++run) {
    const std::span<u64> found(numbers.data(), segment.extract(kernels, run, numbers.data()));
    const std::span<u64> doubtful(std::ranges::upper_bound(found, depth * depth), found.end());
    for (const u64 n : doubtful) segment.remove(n);
    for (const u64 prime : doubtful.first(kernels.keep_primes(doubtful))) segment.add(prime);
  }
}

size_t keep_matches(const Kernels& kernels, std::span<u64> firsts, std::span<const u64> offsets) {
  for (const u64 offset : offsets) {
    for (u64& n : firsts) n += offset;
    firsts = firsts.first(kernels.keep_primes(firsts));
    for (u64& n : firsts) n -= offset;
  }
  return firsts.size();
}

}  // namespace sievekit::detail
