#include "sieve/eratosthenes/bucket_sieve.hpp"

#include <cassert>
#include <utility>

#include "base/array.hpp"
#include "parallel/executor.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

// Multiples are listed about this many at a time, so that they are still in L1 when they go to their buckets.
constexpr u64 kMultiplesBatch = 2048;

// Later slices have more primes for their multiples, so each task takes one from either end of the pass. With
// two sets of buckets one slice will do, because whoever is done early goes on to empty the other set.
u64 slices_per_task(const Blocking& blocking) { return blocking.bucket_sets == 2 ? 1 : 2; }

// What each filler has of the arrays that they share. The sizes are whole write buffers, to keep those aligned.
struct FillerSizes {
  FillerSizes(const Tuning& tuning, const Blocking& blocking)
      : blocks(BucketSieve::blocks(tuning, blocking)),
        keys(round_up(blocks / blocking.planes * (blocking.wheel / 2), kWriteBufferSize)) {}

  // The write buffers, with room to align them, and the counts.
  [[nodiscard]] u64 words() const { return (blocks + 1) * kWriteBufferSize + keys; }
  [[nodiscard]] u64 pointers() const { return 2 * keys; }

  u64 blocks;
  u64 keys;
};

// The share of a prime's multiples that reach a bucket. 480 numbers of each wheel are coprime to it.
constexpr double kBucketedShare = [] {
  double share = 480.0 / kMultiplierWheel;
  for (const u32 factor : kDroppedFactors) share *= 1 - 1.0 / factor;
  return share;
}();

// Shorter buckets would mostly be overhead, and each pass takes the whole window through memory.
u32 bucket_capacity(const Tuning& tuning, unsigned workers) {
  const u32 min_size = std::min(tuning.bucket_size, 512U);
  return static_cast<u32>(round_up(std::max(tuning.bucket_size / workers, min_size), kWriteBufferEntries));
}

// How full a pass leaves a bucket on average. Its count varies by about the square root.
double mean_fill(u32 capacity) { return 0.97 * capacity - std::sqrt(capacity); }

// The multipliers that a window can span, starting anywhere in their wheel.
u64 multiplier_count(const Blocking& blocking) {
  return blocking.window_rows * blocking.wheel / blocking.tiers.l3 + kMultiplierWheel + 2;
}

void prefetch(std::span<const u32> words) {
  for (size_t word = 0; word < words.size(); word += 16) {
    __builtin_prefetch(&words[word], 0, 2);
    asm volatile("");  // or g++ drops the loop, as one that does nothing
  }
}

// A processor drops prefetches when too many are waiting, but it cannot drop these.
void fetch(std::span<const u32> words) {
  for (size_t word = 0; word < words.size(); word += 16)
    static_cast<void>(*static_cast<const volatile u32*>(&words[word]));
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

// The rows of the longest segment in which a worker finds sieving primes. The last slice is the widest, and it
// can begin and end within a row.
u64 longest_segment_rows(const Tuning& tuning, const Blocking& blocking, unsigned workers) {
  const u64 slices = slices_per_task(blocking) * workers * blocking.bucket_passes;
  const Range widest = slice_of_primes(blocking.tiers.l3, blocking.tiers.sieving, slices - 1, slices);
  return std::min(max_segment_rows(tuning), saturating_sub(widest.last, widest.first) / 30 + 2);
}

}  // namespace

u64 BucketSieve::max_rows(const Tuning& tuning, u32 wheel) {
  return round_down(kMaxWindowWidth / wheel, tuning.block_rows());
}

double BucketSieve::multiples(const Blocking& blocking, double width) {
  return width * kBucketedShare * (log_log(blocking.tiers.sieving) - log_log(blocking.tiers.l3));
}

u64 BucketSieve::passes(const Tuning& tuning, const Blocking& blocking, unsigned workers) {
  const u64 fullest_block = std::min<u64>(blocking.window_rows, tuning.block_rows());
  const u64 wheel_planes = std::max<u64>(blocking.planes, 8);
  const double per_block = multiples(blocking, real(fullest_block * blocking.wheel) / real(wheel_planes));
  const double per_pass = mean_fill(bucket_capacity(tuning, workers)) * workers;
  return saturating_cast(std::ceil(per_block / per_pass));
}

u64 BucketSieve::blocks(const Tuning& tuning, const Blocking& blocking) {
  return ceil_div(blocking.window_rows, tuning.block_rows()) * blocking.planes;
}

Footprint BucketSieve::footprint(const Tuning& tuning, const Blocking& blocking, unsigned workers) {
  const FillerSizes filler(tuning, blocking);
  const u64 fillers = blocking.bucket_sets * workers;
  const u64 store = allocated_size(sizeof(u32) * filler.blocks * fillers * bucket_capacity(tuning, workers));
  const u64 of_fillers = allocated_size(sizeof(u32) * filler.words() * fillers) +
                         allocated_size(sizeof(u32*) * filler.pointers() * fillers);
  // Above 2^32 the sieving primes need more primes than the process keeps: under two bytes of tables for each
  // number up to their root.
  const u64 roots_bytes = blocking.tiers.sieving > kMax32 ? 2 * isqrt(blocking.tiers.sieving) : 0;
  const u64 sieve_for_primes = 2 * longest_segment_rows(tuning, blocking, workers) + 64 * kKiB + roots_bytes;
  return {.shared = store + of_fillers + 5 * multiplier_count(blocking),  // with rank_ and half_
          .per_worker = multiplier_count(blocking) + sieve_for_primes};
}

BucketSieve::BucketSieve(Job& job, const Planes& planes, const Blocking& blocking, unsigned workers)
    : job_(job),
      planes_(planes),
      blocking_(blocking),
      tasks_(workers),
      block_shift_(static_cast<u32>(std::countr_zero(job.tuning().block_rows()))),
      fourth_root_(std::max(isqrt(blocking.tiers.sieving), kSmallPrimesEnd)),
      roots_primes_(PlaneSieve::primes_for_segments(job, fourth_root_)),
      blocks_per_plane_(ceil_div(blocking.window_rows, job.tuning().block_rows())),
      capacity_(bucket_capacity(job.tuning(), workers)),
      rank_(multiplier_count(blocking)),
      store_(blocks_per_plane_ * blocking.planes * blocking.bucket_sets * workers * capacity_),
      filler_words_(FillerSizes(job.tuning(), blocking).words() * blocking.bucket_sets * workers),
      filler_pointers_(FillerSizes(job.tuning(), blocking).pointers() * blocking.bucket_sets * workers),
      fillers_(static_cast<unsigned>(blocking.bucket_sets) * workers),
      workers_(workers) {
  assert(blocking.window_rows <= max_rows(job.tuning(), planes.wheel));
  assert(blocking.tiers.l3 >= kDroppedFactors.back());
  for (u32 m = 0; m < rank_.size(); ++m) {
    rank_[m] = static_cast<u32>(half_.size());
    if (m % 2 != 0 && m % 3 != 0 && m % 5 != 0 && m % 7 != 0 && m % 11 != 0) half_.push_back(m / 2);
  }
  half_.resize(half_.size() + kOverrun);

  // A page belongs to the NUMA node that touches it first, which must not be left to the fillers.
  if (workers == 1) return;
  const Partition parts({0, store_.size() - 1}, 2 * kMiB / sizeof(u32));
  const Phase placing{"place buckets", parts.count(), 0, 4 * store_.size(), parts.count()};
  execute_part(job, workers, placing, [&](const Task& task) {
    for (u64 word = parts[task.index].first; word <= parts[task.index].last; word += kKiB) store_[word] = 0;
  });
}

BucketSieve::Worker::Worker(const BucketSieve& owner)
    : sieve(owner.job_, owner.roots_primes_, owner.fourth_root_),
      multiples(kMultiplesBatch + owner.half_.size()) {
  sieve.reserve_segment(longest_segment_rows(owner.job_.tuning(), owner.blocking_, owner.tasks_));
}

void BucketSieve::free_buffers() {
  free_on_workers(job_, tasks_, workers_);
  discard_on_workers(job_, tasks_, {store_.bytes(), filler_words_.bytes(), filler_pointers_.bytes()});
}

BucketSieve::Filler::Filler(const BucketSieve& owner, u64 number) {
  const FillerSizes sizes(owner.job_.tuning(), owner.blocking_);
  cursors = &owner.filler_pointers_[number * sizes.pointers()];
  buckets = cursors + sizes.keys;
  counts = &owner.filler_words_[number * sizes.words()];
  std::fill_n(cursors, sizes.keys, nullptr);
  std::fill_n(counts, sizes.keys, 0);
  u32* first_buffer = counts + sizes.keys;
  first_buffer += kWriteBufferSize - buffered(first_buffer);
  for (u64 block = 0; block < sizes.blocks; ++block) {
    cursors[owner.key(block)] = first_buffer + block * kWriteBufferSize;
    buckets[owner.key(block)] =
        &owner.store_[(block * owner.blocking_.bucket_sets * owner.tasks_ + number) * owner.capacity_];
  }
}

BucketSieve::Filler& BucketSieve::filler(const Window& window, u64 pass, u64 task) {
  const u64 set = (window.number * blocking_.bucket_passes + pass) % blocking_.bucket_sets;
  const u64 number = set * tasks_ + task;
  return fillers_.get(static_cast<unsigned>(number), *this, number);
}

// The kernels find a block by this key (see list_multiples).
u64 BucketSieve::key(u64 block) const {
  return block % blocks_per_plane_ * (planes_.wheel / 2) + planes_.residues[block / blocks_per_plane_] / 2;
}

std::span<u32> BucketSieve::words_of(const Window& window, u64 block) const {
  const u64 first_row = std::min(block % blocks_per_plane_ << block_shift_, window.rows.size());
  const u64 rows = std::min(u64{1} << block_shift_, window.rows.size() - first_row);
  return {window.at(block / blocks_per_plane_, window.rows.first + first_row), plane_words(rows)};
}

void BucketSieve::fill(const Window& window, u64 pass, u64 task, unsigned worker) {
  const u64 window_root = planes_.progression.root_of(0, window.numbers.last);
  assert(window.numbers.first > window_root && pass < blocking_.bucket_passes);
  const Kernels& kernels = job_.kernels();
  Filler& own = filler(window, pass, task);
  Worker& means = workers_.get(worker, *this);
  u32* const multiples = means.multiples.data();
  own.overflow.clear();
  const auto overflow = [&](const u32* full) {
    own.overflow.insert(own.overflow.end(), full, full + kWriteBufferEntries);
  };
  const Buckets buckets{
      own.cursors,
      own.counts,
      own.buckets,
      capacity_,
      block_shift_,
      [](const void* action, const u32* buffer) { (*static_cast<decltype(&overflow)>(action))(buffer); },
      &overflow};
  const MultiplesWindow target{planes_.progression.frame.number(window.rows.first * planes_.wheel),
                               window.rows.size() * planes_.wheel,
                               planes_.wheel,
                               block_shift_,
                               rank_.data(),
                               half_.data()};
  const auto add_multiples = [&](std::span<const u64> primes) {
    // No run of m multipliers has more than m / 3 + 2 that are coprime to 6.
    const u64 batch = std::max<u64>(kMultiplesBatch / (target.width / primes.front() / 3 + 3), 1);
    for (size_t at = 0; at < primes.size(); at += batch) {
      size_t count = kernels.list_multiples(
          target, primes.subspan(at, std::min<u64>(batch, primes.size() - at)), multiples);
      if (blocking_.planes < planes_.residues.size()) {  // drops the multiples in planes that are left out
        const std::span listed(multiples, count);
        count = 0;
        for (const u32 multiple : listed) {
          multiples[count] = multiple;
          count += own.cursors[multiple >> block_shift_] != nullptr ? 1 : 0;
        }
      }
      kernels.fill_buckets({multiples, count}, buckets);
    }
  };

  const u64 slices = slices_per_task(blocking_) * tasks_;
  const u64 root = std::max(window_root, blocking_.tiers.l3);
  const auto add_slice = [&](u64 slice) {
    const Range primes =
        slice_of_primes(blocking_.tiers.l3, root, pass * slices + slice, blocking_.bucket_passes * slices);
    visit_primes(job_, means.sieve, primes, add_multiples);
  };
  add_slice(slices - 1 - task);
  if (slices > tasks_) add_slice(task);
  std::ranges::sort(own.overflow);
}

BucketSieve::Contents BucketSieve::Filler::take(u64 key) {
  const size_t waiting = buffered(cursors[key]);
  cursors[key] -= waiting;
  return {{buckets[key], std::exchange(counts[key], 0)}, {cursors[key], waiting}};
}

void BucketSieve::empty(const Window& window, u64 pass, Range blocks) {
  // With many workers, a bucket is too short for the hardware to see it coming.
  constexpr size_t kPrefetchedMultiples = 256;
  const Kernels& kernels = job_.kernels();
  const u32 mask = (1U << block_shift_) - 1;
  Array<Filler*> fillers(tasks_);
  for (u64 task = 0; task < tasks_; ++task) fillers[task] = &filler(window, pass, task);
  Array<Contents> contents(tasks_);

  for (u64 block = blocks.first; block <= blocks.last; ++block) {
    // Each filler's tables miss the cache, and in a loop of their own the misses overlap.
    const u64 block_key = key(block);
    for (u64 task = 0; task < tasks_; ++task) contents[task] = fillers[task]->take(block_key);

    u32* const words = words_of(window, block).data();
    if (block == blocks.first) fetch(words_of(window, block));
    // Each bucket fetches its share of the next block as it is emptied.
    std::span<const u32> upcoming = block < blocks.last ? words_of(window, block + 1) : std::span<u32>();
    const size_t share = ceil_div(upcoming.size(), tasks_);
    for (u64 task = 0; task < tasks_; ++task) {
      if (task + 1 < tasks_) {
        const Contents& next = contents[task + 1];
        prefetch(next.flushed.first(std::min(next.flushed.size(), kPrefetchedMultiples)));
        prefetch(next.waiting);
      }
      const auto fetched = upcoming.first(std::min(share, upcoming.size()));
      upcoming = upcoming.subspan(fetched.size());
      kernels.empty_bucket(words, contents[task].flushed, mask, fetched);
      kernels.empty_bucket(words, contents[task].waiting, mask, {});
      if (contents[task].flushed.size() < capacity_) continue;
      const auto below = [&](u64 end_key) {
        return std::ranges::lower_bound(fillers[task]->overflow, end_key << block_shift_);
      };
      kernels.empty_bucket(words, {below(block_key), below(block_key + 1)}, mask, {});
    }
  }
}

}  // namespace sievekit::detail::inline sieve_layer
