#include "tables/prime_buckets.hpp"
#include "base/array.hpp"

#include <numeric>

namespace sievekit::detail::inline tables_layer {
namespace {

// A task lists about this many multiples, which stay in L2 while it sorts them.
constexpr double kTaskMultiples = 1 << 15;

constexpr double kRoomToSpare = 1.04;

// Mertens' theorem gives the multiples that each number has among a range of primes.
double multiples_per_number(u64 low, u64 high) { return std::log(std::log(real(high)) / std::log(real(low))); }

}  // namespace

double PrimeBuckets::Sizes::multiples() const {
  return real(width()) * multiples_per_number(primes.first, primes.last);
}

u64 PrimeBuckets::Sizes::tasks(unsigned workers) const {
  return std::max<u64>(u64{8} * workers, std::min<u64>(saturating_cast(multiples() / kTaskMultiples), 512));
}

Footprint PrimeBuckets::Sizes::footprint(const Tuning& tuning, unsigned workers) const {
  const u64 count = saturating_cast(multiples());
  return {.shared = allocated_size(saturating_cast(4 * kRoomToSpare * multiples())) +
                    4 * tasks(workers) * window_blocks,
          .per_worker = 2 * max_segment_rows(tuning) + 3 * sizeof(Multiple) * count / tasks(workers)};
}

PrimeBuckets::PrimeBuckets(Job& job, const Sizes& sizes, unsigned workers)
    : job_(job), sizes_(sizes), slices_(sizes.tasks(workers)), workers_(workers) {
  const auto room_for = [&](Range primes) {
    return saturating_cast(kRoomToSpare * real(sizes.width()) *
                           multiples_per_number(primes.first, primes.last + 1));
  };
  u32* room = store_.room(room_for(sizes.primes) + slices_.size());
  for (u64 index = 0, start = sizes.primes.first; index < slices_.size(); ++index) {
    const Range primes{start, std::max(start, slice_start(index + 1)) - 1};
    slices_[index].primes = primes;
    slices_[index].room = {room, room_for(primes)};
    room += slices_[index].room.size();
    start = primes.last + 1;
  }
}

// Slices take equal times, if a prime costs as much as one of its multiples.
u64 PrimeBuckets::slice_start(u64 index) const {
  const auto [low, high] = sizes_.primes;
  const auto cost = [&, low = low](u64 end) {
    return real(end - low) / std::log(real(end)) + real(sizes_.width()) * multiples_per_number(low, end);
  };
  if (index == slices_.size()) return high + 1;
  const double wanted = cost(high) * real(index) / real(slices_.size());
  u64 start = low;
  for (u64 step = std::bit_floor(high); step > start / 4096; step /= 2) {
    if (start + step <= high && cost(start + step) < wanted) start += step;
  }
  return start;
}

void PrimeBuckets::fill(Range window, const Task& task) {
  Worker& worker = workers_.get(task.worker, job_);
  Slice& slice = slices_[task.index];
  slice.starts.assign(sizes_.window_blocks + 2, 0);
  worker.multiples.clear();
  const u64 width = window.size();
  const u32 shift = sizes_.block_shift;
  const auto list_multiples = [&](std::span<const u64> primes) {
    Multiple* out = worker.multiples.room(primes.size() * (width / primes.front() + 1) + 1);
    for (const u64 prime : primes) {
      u64 offset = prime - 1 - (window.first - 1) % prime;
      for (u64 certain = width >= prime ? width / prime : 0; certain != 0; --certain, offset += prime)
        *out++ = {static_cast<u32>(prime), static_cast<u32>(offset >> shift)};
      *out = {static_cast<u32>(prime), static_cast<u32>(offset >> shift)};
      out += offset < width ? 1 : 0;
    }
    worker.multiples.keep(out);
  };
  visit_primes(job_, worker.sieve, slice.primes.up_to(isqrt(window.last)), list_multiples);

  // A counting sort, which keeps the primes of each block in order.
  for (const Multiple multiple : worker.multiples.span()) ++slice.starts[multiple.block + 2];
  std::partial_sum(slice.starts.begin(), slice.starts.end(), slice.starts.begin());
  const size_t count = worker.multiples.size();
  u32* const sorted = count <= slice.room.size() ? slice.room.data() : slice.larger_room.room(count);
  slice.sorted = sorted;
  for (const auto [prime, block] : worker.multiples.span()) sorted[slice.starts[block + 1]++] = prime;
}

void PrimeBuckets::gather(std::span<const u32> stored, u64 block, Array<u32>& primes) const {
  const double likely = sizes_.multiples() / real(sizes_.window_blocks);
  primes.reserve(stored.size() +
                 saturating_cast(kRoomToSpare * likely));  // growing would touch twice the pages
  primes.assign(stored.begin(), stored.end());
  for (const Slice& slice : slices_)
    primes.insert(primes.end(), slice.sorted + slice.starts[block], slice.sorted + slice.starts[block + 1]);
}

}  // namespace sievekit::detail::inline tables_layer
