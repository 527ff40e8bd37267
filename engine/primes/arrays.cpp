// Primes into an array. Where a segment's primes belong is known only once those before it are counted, so a
// slot of the ring holds its bitmap until then, and is unpacked by the lane that next takes the slot. The one
// serial step is an addition.
#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "primes/source.hpp"
#include "sieve/registry.hpp"

namespace sievekit {

using namespace detail;

namespace {

struct Pending {
  Buffer<u8> bits;
  Segment segment;
  u64 count = 0;
  std::optional<u64> position;
};

// `make_room(size)` is called in order with the size so far, and returns the array, which must not move.
template <class T>
u64 fill(Job& job, Range range, FunctionRef<T*(u64 size)> make_room) {
  const auto sieve = open_sieve({job, range, {0, kSlotsPerLane * kSegmentBytes}});
  T* const out = make_room(0);
  const auto unpack = [&](Pending& slot) {
    if (!slot.position) return;
    T* to = out + *std::exchange(slot.position, std::nullopt);
    slot.segment.visit(job.kernels(), [&](std::span<const u64> run) {
      to = std::transform(run.begin(), run.end(), to, [](u64 prime) { return static_cast<T>(prime); });
    });
  };
  u64 size = 0;
  std::vector<Pending> slots;
  for (Batch batch = sieve->next_batch(); batch.size != 0; batch = sieve->next_batch()) {
    slots.resize(slot_count(batch.lanes));
    const auto produce = [&](u64 index, unsigned lane, unsigned at) {
      Pending& slot = slots[at];
      unpack(slot);
      const Segment segment = sieve->segment(index, lane);
      std::ranges::copy(segment.bits(), slot.bits.room(segment.bits().size()));
      slot.segment = {segment.range(), slot.bits.data()};
      slot.count = segment.count(job.kernels());
    };
    run_ordered(job, batch.size, batch.lanes, produce, [&](unsigned at) {
      make_room(size + slots[at].count);
      slots[at].position = std::exchange(size, size + slots[at].count);
      return true;
    });
    job.for_each(slots.size(), batch.lanes, [&](u64 at, unsigned /*lane*/) { unpack(slots[at]); });
  }
  return size;
}

template <class T>
void check_width(Range range) {
  const Range beyond = range.above(std::numeric_limits<T>::max());
  if (!beyond.empty() && beyond.first <= kLargestPrime && next_prime(beyond.first - 1) <= beyond.last) {
    fail(ErrorKind::overflow, "the primes up to " + std::to_string(range.last) + " do not fit 32 bits");
  }
}

template <class T>
size_t fill_span(Range range, std::span<T> out, const Options& options) {
  check_width<T>(range);
  Job job(options, range.size());
  return fill<T>(job, range, [&](u64 size) {
    if (size > out.size()) {
      fail(ErrorKind::overflow, "the range has more primes than the buffer's " + std::to_string(out.size()) +
                                    "; prime_count_bound gives a size that is enough");
    }
    return out.data();
  });
}

}  // namespace

template <class T>
std::vector<T> primes(u64 start, u64 stop, const Options& options) {
  const Range range{start, stop};
  check_width<T>(range);
  Job job(options, range.size());
  Job::require_room(saturating_mul(likely_most_primes(range), sizeof(T)), "the primes of this range");
  std::vector<T> found;
  reserve_pages(found, prime_count_bound(start, stop));  // the pages beyond the result are never touched
  fill<T>(job, range, [&](u64 size) {
    found.resize(size);
    return found.data();
  });
  return found;
}

template std::vector<u32> primes<u32>(u64, u64, const Options&);
template std::vector<u64> primes<u64>(u64, u64, const Options&);

size_t fill_primes(u64 start, u64 stop, std::span<u64> out, const Options& options) {
  return fill_span({start, stop}, out, options);
}

size_t fill_primes(u64 start, u64 stop, std::span<u32> out, const Options& options) {
  return fill_span({start, stop}, out, options);
}

u64 prime_count_bound(u64 start, u64 stop) noexcept { return most_primes({start, stop}); }

void for_each_prime_block(u64 start, u64 stop, const BlockVisitor& visit, const Options& options) {
  for_each_match_block({}, start, stop, visit, options);
}

}  // namespace sievekit
