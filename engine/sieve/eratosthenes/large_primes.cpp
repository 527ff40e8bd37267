#include "sieve/eratosthenes/large_primes.hpp"

#include <bit>
#include <numeric>

namespace sievekit::detail {
namespace {

// Hits are made about this many at a time, so that they are still in L1 when they are binned.
constexpr u64 kHitBatch = 2048;

// A round ends with the bins this full on average; the few that overflow strike the window directly.
constexpr double kFill = 0.95;

u32 bin_size(const Tuning& tuning, unsigned lanes) {
  const u32 least = std::min(tuning.bin_hits, 1024U);  // shorter bins overflow too often
  return static_cast<u32>(round_up(std::max(tuning.bin_hits / lanes, least), kStageHits));
}

u64 bin_count(const Tuning& tuning, const Planes& planes, u64 rows) {
  return ceil_div(rows, tuning.block_rows()) * planes.classes.size();
}

// The stages lie with the bins, so that they too get huge pages.
u64 lane_words(u64 bins, u32 bin_size) { return (bins + 1) * kStageSize + bins * bin_size; }

// Multipliers that a window can span, starting anywhere in their wheel.
u64 multiplier_count(const Tuning& tuning, u32 wheel, u64 rows) {
  return rows * wheel / tuning.plane_limit + kMultiplierWheel + 2;
}

}  // namespace

LargePrimes::Lane::Lane(const LargePrimes& owner)
    : sieve(owner.segments_),
      primes(Segment::kMostPerRun),
      hits(kHitBatch + owner.half_.size()),
      store(lane_words(owner.bins_, owner.bin_size_)),
      cursors(owner.key(owner.bins_ - 1) + 1),
      counts(cursors.size()),
      bins(cursors.size()) {
  u32* const stages = store.data() + kStageSize - staged(store.data());
  for (u64 bin = 0; bin < owner.bins_; ++bin) {
    cursors[owner.key(bin)] = stages + bin * kStageSize;
    bins[owner.key(bin)] = stages + owner.bins_ * kStageSize + bin * owner.bin_size_;
  }
}

LargePrimes::LargePrimes(Job& job, const Planes& planes, u64 most_rows, u64 root, unsigned lanes)
    : job_(job),
      planes_(planes),
      lanes_(lanes),
      block_shift_(static_cast<u32>(std::countr_zero(job.tuning().block_rows()))),
      bin_size_(bin_size(job.tuning(), lanes)),
      bins_(bin_count(job.tuning(), planes, most_rows)),
      rank_(multiplier_count(job.tuning(), planes.wheel, most_rows)),
      segments_(job, isqrt(root)),
      memory_(lanes) {
  for (u32 m = 0; m < rank_.size(); ++m) {
    rank_[m] = static_cast<u32>(half_.size());
    if (std::gcd(m, kMultiplierWheel) == 1) half_.push_back(m / 2);
  }
  half_.resize(half_.size() + kOverrun);
}

u64 LargePrimes::bytes(const Tuning& tuning, const Planes& planes, u64 most_rows, unsigned lanes) {
  const u64 bins = bin_count(tuning, planes, most_rows);
  const u64 tables = 8 * multiplier_count(tuning, planes.wheel, most_rows);
  const Footprint segments = DirectSegments::footprint(u64{1} << 16);
  const u64 lane = allocated_size(4 * lane_words(bins, bin_size(tuning, lanes))) + 3 * bins * 20 + tables +
                   segments.per_lane + 128 * kKiB;
  return segments.shared + tables + lanes * lane;
}

u64 LargePrimes::most_rows(const Tuning& tuning, u32 wheel) {
  return round_down((u64{1} << 33) / wheel, tuning.block_rows());
}

u64 LargePrimes::key(u64 bin) const {
  const u64 count = planes_.classes.size();
  return bin / count * (planes_.wheel / 2) + planes_.classes[bin % count] / 2;
}

// Smaller primes have more hits, so they are handed out in narrower ranges.
Range LargePrimes::take_primes() {
  const std::lock_guard lock(mutex_);
  const u64 most_rows = DirectSegments::most_rows(job_.tuning());
  const u64 rows = std::clamp<u64>(untaken_.first / 30 / 8 / lanes_, std::min<u64>(most_rows, 1024), most_rows);
  const Range taken = untaken_.up_to(round_down(untaken_.first, 30) + 30 * rows - 1);
  if (!taken.empty()) untaken_ = untaken_.above(taken.last);
  return taken;
}

void LargePrimes::strike_now(const void* self, const u32* stage) {
  const auto& tier = *static_cast<const LargePrimes*>(self);
  const u32 classes = tier.planes_.wheel / 2;
  for (const u32 hit : std::span(stage, kStageHits)) {
    const u32 hit_key = hit >> tier.block_shift_;
    const u64 row = (u64{hit_key / classes} << tier.block_shift_) + hit % (1U << tier.block_shift_);
    const auto plane = std::ranges::lower_bound(tier.planes_.classes, hit_key % classes * 2 + 1);
    std::atomic_ref(tier.window_.plane(plane - tier.planes_.classes.begin())[row / 32])
        .fetch_or(1U << (row % 32), std::memory_order_relaxed);
  }
}

// Returns true if it stopped because the bins are full, not for want of primes.
bool LargePrimes::fill(Lane& lane) {
  const Kernels& kernels = job_.kernels();
  const u64 rows = window_.rows.size();
  const MultiplesWindow target{window_.rows.first * planes_.wheel,
                               rows * planes_.wheel,
                               planes_.wheel,
                               block_shift_,
                               rank_.data(),
                               half_.data()};
  const Bins bins{
      lane.cursors.data(), lane.counts.data(), lane.bins.data(), bin_size_, block_shift_, strike_now, this};
  const double full_bins =
      real(planes_.classes.size()) * std::max(1.0, real(rows) / job_.tuning().block_rows());
  const u64 quota = saturating_cast(kFill * bin_size_ * full_bins);
  for (u64 binned = 0; binned < quota;) {
    if (!lane.waiting.empty()) {
      // No run of m multipliers has more than m / 3 + 2 that are coprime to 6.
      const u64 most_hits = target.width / lane.waiting.front() / 3 + 3;
      const auto primes = lane.waiting.first(std::clamp<u64>(kHitBatch / most_hits, 1, lane.waiting.size()));
      lane.waiting = lane.waiting.subspan(primes.size());
      const std::span<u32> hits(lane.hits.data(), kernels.multiples(target, primes, lane.hits.data()));
      kernels.scatter(hits, bins);
      binned += hits.size();
    } else if (lane.run < lane.segment.runs()) {
      lane.waiting = {lane.primes.data(), lane.segment.extract(kernels, lane.run++, lane.primes.data())};
    } else {
      const Range taken = take_primes();
      if (taken.empty()) return false;
      lane.segment = lane.sieve.sieve(taken);
      lane.run = 0;
      job_.poll();
    }
  }
  return true;
}

std::span<u32> LargePrimes::block(u64 bin) const {
  const u64 first_row = bin / planes_.classes.size() << block_shift_;
  const u64 rows = std::min(u64{1} << block_shift_, window_.rows.size() - first_row);
  return {window_.plane(bin % planes_.classes.size()) + first_row / 32, plane_words(rows)};
}

void LargePrimes::empty(Range bins) {
  const u32 mask = (1U << block_shift_) - 1;
  for (u64 bin = bins.first; bin <= bins.last; ++bin) {
    const u64 bin_key = key(bin);
    u32* const words = block(bin).data();
    // Each lane's hits fetch their share of the next block.
    std::span<const u32> upcoming = bin < bins.last ? block(bin + 1) : std::span<u32>();
    const size_t share = ceil_div(upcoming.size(), lanes_);
    memory_.each([&](Lane& lane) {
      const u32 count = std::exchange(lane.counts[bin_key], 0);
      const size_t waiting = staged(lane.cursors[bin_key]);
      lane.cursors[bin_key] -= waiting;
      const auto fetched = upcoming.first(std::min(share, upcoming.size()));
      upcoming = upcoming.subspan(fetched.size());
      job_.kernels().apply(words, {lane.bins[bin_key], count}, mask, fetched);
      job_.kernels().apply(words, {lane.cursors[bin_key], waiting}, mask, {});
    });
  }
}

void LargePrimes::strike(const PlaneWindow& window, u64 root, u64 work) {
  const u64 least = job_.tuning().plane_limit;
  const auto effort = [](u64 prime) { return std::log(std::log(real(prime))); };  // Mertens: the sum of 1 / p
  const u64 bins = bin_count(job_.tuning(), planes_, window.rows.size());
  const Pieces groups({0, bins - 1}, ceil_div(bins, lanes_ == 1 ? 1 : 8 * lanes_));
  window_ = window;
  untaken_ = {least + 1, root};
  u64 reported = 0;
  for (std::atomic<bool> more = !untaken_.empty(); more.exchange(false);) {
    job_.for_each(lanes_, lanes_, [&](u64 index, unsigned /*lane*/) {
      if (fill(memory_.get(static_cast<unsigned>(index), *this))) more = true;
    });
    job_.for_each(groups.count(), lanes_, [&](u64 group, unsigned /*lane*/) { empty(groups[group]); });
    const double share = (effort(untaken_.first - 1) - effort(least)) / (effort(root) - effort(least));
    const u64 done = std::clamp(saturating_cast(share * real(work)), reported, work);
    job_.advance(done - std::exchange(reported, done));
  }
  job_.advance(work - reported);
}

}  // namespace sievekit::detail
