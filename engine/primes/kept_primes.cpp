#include "primes/kept_primes.hpp"

#include <atomic>

#include "primes/sieve_run.hpp"
#include "sieve/eratosthenes/plane_sieve.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

// From here on, a call spends most of its time on its sieving primes. The whole bitmap would take 2.1 MiB.
constexpr u64 kKeptEnd = u64{1} << 26;

// The shortest planes that are not padded.
using Page = std::array<u8, size_t{8} * kPlaneStep>;
constexpr u64 kPageBytes = sizeof(Page);
constexpr u64 kPageWidth = 30 * kPageBytes;

bool may_use_kept_primes(const Job& job) { return !job.frame().is_wide() && takes_cheapest_sieve(job); }

// Threads that want a new page at once each sieve it, so none waits, and fork() can leave no lock held.
const Page& page_number(Job& job, u64 number) {
  static std::array<std::atomic<const Page*>, kKeptEnd / kPageWidth + 1> pages;
  const Page* kept = pages[number].load(std::memory_order_acquire);
  if (kept != nullptr) return *kept;

  auto page = std::make_unique<Page>();
  PlaneSieve sieve(job);
  std::ranges::copy(sieve.segment(Range::starting(number * kPageWidth, kPageWidth)).bits(), page->begin());
  return pages[number].compare_exchange_strong(kept, page.get()) ? *page.release() : *kept;
}

}  // namespace

bool are_small_primes_enough(const Job& job, Range range) {
  return range.last <= kSmallPrimesEnd && may_use_kept_primes(job);
}

bool are_primes_kept(const Job& job, Range range) {
  const bool is_small = !range.empty() && range.last < kKeptEnd && Segment::bytes_for(range) <= kMaxKeptBytes;
  return is_small && may_use_kept_primes(job);
}

Segment copy_kept_primes(Job& job, Range range, u8* bits) {
  u8* out = bits;
  for (Range bytes{range.first / 30, range.last / 30}; !bytes.empty();) {
    const u64 in_page = bytes.first % kPageBytes;
    const u64 count = std::min(bytes.size(), kPageBytes - in_page);
    out = std::copy_n(&page_number(job, bytes.first / kPageBytes)[in_page], count, out);
    bytes.first += count;
  }
  return {range, bits};
}

}  // namespace sievekit::detail::inline primes_layer
