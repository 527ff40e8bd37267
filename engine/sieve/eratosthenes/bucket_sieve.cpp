#include "sieve/eratosthenes/bucket_sieve.hpp"

#include <cassert>
#include <numeric>

namespace sievekit::detail {
namespace {

// Multiples are listed about this many at a time, so that they are still in L1 when they go to their buckets.
constexpr u64 kMultiplesBatch = 2048;

// A pass leaves the buckets this full on average. The few multiples that overflow are crossed off at once.
constexpr double kBucketFill = 0.95;

u32 bucket_capacity(const Tuning& tuning, unsigned workers) {
  const u32 min_size = std::min(tuning.bucket_size, 1024U);  // shorter buckets overflow too often
  return static_cast<u32>(round_up(std::max(tuning.bucket_size / workers, min_size), kWriteBufferEntries));
}

u64 store_words(u64 blocks, u32 capacity) { return (blocks + 1) * kWriteBufferSize + blocks * capacity; }

// The multipliers that a window can span, starting anywhere in their wheel.
u64 multiplier_count(const Blocking& blocking) {
  return blocking.window_rows * blocking.wheel / blocking.tiers.l3 + kMultiplierWheel + 2;
}

// By Mertens' theorem, the sum of 1 / p over the primes up to x is ln ln x plus a constant.
double log_log(u64 x) { return std::log(std::log(real(x))); }

// Cuts the primes above `low` and up to `high` into `count` slices that have equally many multiples.
Range slice_of_primes(u64 low, u64 high, u64 index, u64 count) {
  const auto edge = [&](u64 i) {
    const double level = std::lerp(log_log(low), log_log(high), real(i) / real(count));
    return i == 0 ? low : i == count ? high : std::clamp(saturating_cast(std::exp(std::exp(level))), low, high);
  };
  return {edge(index) + 1, edge(index + 1)};
}

}  // namespace

u64 BucketSieve::max_rows(const Tuning& tuning, u32 wheel) {
  return round_down((u64{1} << 33) / wheel, tuning.block_rows());
}

double BucketSieve::multiples(const Blocking& blocking, double width) {
  return width * 480 / kMultiplierWheel * (log_log(blocking.tiers.sieving) - log_log(blocking.tiers.l3));
}

u64 BucketSieve::passes(const Tuning& tuning, const Blocking& blocking, unsigned workers) {
  const u64 fullest_block = std::min<u64>(blocking.window_rows, tuning.block_rows());
  const u64 wheel_planes = std::max<u64>(blocking.planes, 8);
  const double per_block = multiples(blocking, real(fullest_block * blocking.wheel) / real(wheel_planes));
  return saturating_cast(std::ceil(per_block / (kBucketFill * bucket_capacity(tuning, workers) * workers)));
}

u64 BucketSieve::blocks(const Tuning& tuning, const Blocking& blocking) {
  return ceil_div(blocking.window_rows, tuning.block_rows()) * blocking.planes;
}

Footprint BucketSieve::footprint(const Tuning& tuning, const Blocking& blocking, unsigned workers) {
  const u64 count = blocks(tuning, blocking);
  const u64 keys = count / blocking.planes * blocking.wheel / 2;
  const u64 store = allocated_size(4 * store_words(count, bucket_capacity(tuning, workers)));
  const u64 bucket_tables = keys * (sizeof(u32) + 2 * sizeof(u32*));
  const u64 sieve_for_primes = 2 * max_segment_rows(tuning) + 128 * kKiB;
  return {.shared = 5 * multiplier_count(blocking),  // rank_ and half_
          .per_worker = store + bucket_tables + multiplier_count(blocking) + sieve_for_primes};
}

BucketSieve::BucketSieve(Job& job, const Planes& planes, const Blocking& blocking, unsigned workers)
    : job_(job),
      planes_(planes),
      blocking_(blocking),
      workers_(workers),
      block_shift_(static_cast<u32>(std::countr_zero(job.tuning().block_rows()))),
      rank_(multiplier_count(blocking)),
      fillers_(workers) {
  assert(blocking.window_rows <= max_rows(job.tuning(), planes.wheel));
  for (u32 m = 0; m < rank_.size(); ++m) {
    rank_[m] = static_cast<u32>(half_.size());
    if (std::gcd(m, kMultiplierWheel) == 1) half_.push_back(m / 2);
  }
  half_.resize(half_.size() + kOverrun);
}

BucketSieve::Filler::Filler(const BucketSieve& owner)
    : sieve(PlaneSieve::for_sieving_primes(owner.job_)), multiples(kMultiplesBatch + owner.half_.size()) {
  const u64 count = blocks(owner.job_.tuning(), owner.blocking_);
  const u32 capacity = bucket_capacity(owner.job_.tuning(), owner.workers_);
  u32* write_buffers = store.room(store_words(count, capacity));
  write_buffers += kWriteBufferSize - buffered(write_buffers);
  cursors.resize(count / owner.blocking_.planes * (owner.planes_.wheel / 2));
  counts.resize(cursors.size());
  buckets.resize(cursors.size());
  for (u64 block = 0; block < count; ++block) {
    cursors[owner.key(block)] = write_buffers + block * kWriteBufferSize;
    buckets[owner.key(block)] = write_buffers + count * kWriteBufferSize + block * capacity;
  }
}

// Blocks are numbered across the planes first. The kernels find a block by this key (see list_multiples).
u64 BucketSieve::key(u64 block) const {
  return block / blocking_.planes * (planes_.wheel / 2) + planes_.residues[block % blocking_.planes] / 2;
}

std::span<u32> BucketSieve::words_of(const Window& window, u64 block) const {
  const u64 first_row = std::min(block / blocking_.planes << block_shift_, window.rows.size());
  const u64 rows = std::min(u64{1} << block_shift_, window.rows.size() - first_row);
  return {window.at(block % blocking_.planes, window.rows.first + first_row), plane_words(rows)};
}

void BucketSieve::cross_off_now(const Window& window, const u32* write_buffer) const {
  const u32 keys = planes_.wheel / 2;
  for (const u32 multiple : std::span(write_buffer, kWriteBufferEntries)) {
    const u32 block_key = multiple >> block_shift_;
    const u64 row = (u64{block_key / keys} << block_shift_) + multiple % (1U << block_shift_);
    const auto plane = std::ranges::lower_bound(planes_.residues, block_key % keys * 2 + 1);
    std::atomic_ref(*window.at(plane - planes_.residues.begin(), window.rows.first + row))
        .fetch_or(1U << (row % 32), std::memory_order_relaxed);
  }
}

void BucketSieve::fill(const Window& window, u64 pass, unsigned task) {
  const Kernels& kernels = job_.kernels();
  Filler& filler = fillers_.get(task, *this);
  const auto overflow = [&](const u32* write_buffer) { cross_off_now(window, write_buffer); };
  const Buckets buckets{
      filler.cursors.data(),
      filler.counts.data(),
      filler.buckets.data(),
      bucket_capacity(job_.tuning(), workers_),
      block_shift_,
      [](const void* action, const u32* buffer) { (*static_cast<decltype(&overflow)>(action))(buffer); },
      &overflow};
  const MultiplesWindow target{window.rows.first * planes_.wheel,
                               window.rows.size() * planes_.wheel,
                               planes_.wheel,
                               block_shift_,
                               rank_.data(),
                               half_.data()};
  const auto add_multiples = [&](std::span<const u64> primes) {
    // No run of m multipliers has more than m / 3 + 2 that are coprime to 6.
    const u64 batch = std::max<u64>(kMultiplesBatch / (target.width / primes.front() / 3 + 3), 1);
    for (size_t at = 0; at < primes.size(); at += batch) {
      size_t count = kernels.list_multiples(target, primes.subspan(at, std::min(batch, primes.size() - at)),
                                            filler.multiples.data());
      if (blocking_.planes < planes_.residues.size()) {  // drops the multiples in planes that are left out
        for (const u32 multiple : std::span(filler.multiples.data(), std::exchange(count, 0))) {
          filler.multiples[count] = multiple;
          count += filler.cursors[multiple >> block_shift_] != nullptr ? 1 : 0;
        }
      }
      kernels.fill_buckets({filler.multiples.data(), count}, buckets);
    }
  };

  // Later slices have more primes for their multiples, so each task takes one from either end of the pass.
  const u64 slices = u64{2} * workers_;
  const u64 root = std::max(isqrt(window.numbers.last), blocking_.tiers.l3);
  for (const u64 slice : {u64{task}, slices - 1 - task}) {
    const Partition segments(
        slice_of_primes(blocking_.tiers.l3, root, pass * slices + slice, blocking_.bucket_passes * slices),
        30 * max_segment_rows(job_.tuning()), 30);
    for (u64 index = 0; index < segments.count(); ++index) {
      filler.sieve.segment(segments[index]).visit(kernels, add_multiples);
      job_.poll();
    }
  }
}

void BucketSieve::empty(const Window& window, Range blocks) {
  const u32 mask = (1U << block_shift_) - 1;
  for (u64 block = blocks.first; block <= blocks.last; ++block) {
    const u64 block_key = key(block);
    u32* const words = words_of(window, block).data();
    // Each bucket fetches its share of the next block as it is emptied.
    std::span<const u32> upcoming = block < blocks.last ? words_of(window, block + 1) : std::span<u32>();
    const size_t share = ceil_div(upcoming.size(), workers_);
    fillers_.each([&](Filler& filler) {
      const u32 count = std::exchange(filler.counts[block_key], 0);
      const size_t waiting = buffered(filler.cursors[block_key]);
      filler.cursors[block_key] -= waiting;
      const auto fetched = upcoming.first(std::min(share, upcoming.size()));
      upcoming = upcoming.subspan(fetched.size());
      job_.kernels().empty_bucket(words, {filler.buckets[block_key], count}, mask, fetched);
      job_.kernels().empty_bucket(words, {filler.cursors[block_key], waiting}, mask, {});
    });
  }
}

}  // namespace sievekit::detail
