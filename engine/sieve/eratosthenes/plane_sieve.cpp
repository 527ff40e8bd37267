#include "sieve/eratosthenes/plane_sieve.hpp"

namespace sievekit::detail {
namespace {

// The longest primes strike a plane only once, so their first hits are made in batches that stay in L1.
constexpr size_t kLongBatch = 1024;

// The size, in whole steps, of as few equal parts as keep within `most`.
u32 even_part(u32 rows, u32 most) {
  return static_cast<u32>(32 * plane_words(ceil_div(rows, ceil_div(rows, most))));
}

}  // namespace

PlaneSieve::PlaneSieve(const Job& job, const SievingPrimes& primes)
    : kernels_(job.kernels()),
      tuning_(job.tuning()),
      primes_(primes),
      patterns_(primes.patterns_),
      pattern_rows_(patterns_.size()),
      base_(primes.stride_.size()),
      next_(std::max(kLongBatch, strides_up_to(std::max(tuning_.tile_limit, tuning_.block_limit)))) {}

size_t PlaneSieve::strides_up_to(u64 limit) const {
  return static_cast<size_t>(std::ranges::upper_bound(primes_.stride_, limit) - primes_.stride_.begin());
}

void PlaneSieve::seek(Range rows, u64 largest) {
  const auto& strides = primes_.stride_;
  const size_t active = strides_up_to(isqrt(largest));
  const bool anchored = !rows_.empty() && rows.first == rows_.first && active == active_;
  rows_ = rows;
  if (anchored) return;
  active_ = active;
  in_tile_ = std::min(active, strides_up_to(tuning_.tile_limit));
  in_block_ = std::clamp(strides_up_to(tuning_.block_limit), in_tile_, active);
  kernels_.anchor({strides.data(), active}, primes_.zero_.data(), rows.first, base_.data());
  for (size_t i = 0; i < patterns_.size(); ++i)
    pattern_rows_[i] = static_cast<u32>(rows.first % patterns_[i].period);
}

void PlaneSieve::sieve(u32 plane_class, u32* plane) {
  for (size_t i = 0; i < patterns_.size(); ++i) {
    const auto [period, zero, step] = primes_.pattern_starts_[i];
    const auto start = static_cast<u32>((zero + u64{plane_class} * step) % period);
    u32 bit = pattern_rows_[i] + period - start;
    bit += (0 - bit * period) % 8 * period;  // on by whole periods to a byte's edge: odd squares are 1 mod 8
    patterns_[i].phase = bit / 8 % period;
  }
  aim(plane_class, 0, in_block_);

  const auto rows = static_cast<u32>(rows_.size());
  for (u32 block = 0, block_rows = even_part(rows, tuning_.block_rows()); block < rows; block += block_rows) {
    const u32 end = std::min(rows, block + block_rows);
    for (u32 tile = block, tile_rows = even_part(end - block, tuning_.tile_rows()); tile < end;
         tile += tile_rows) {
      const u32 bits = std::min(tile_rows, end - tile);
      kernels_.presieve({plane + tile / 32, plane_words(bits)}, primes_.table_.data(), patterns_);
      strike(plane + tile / 32, bits, 0, in_tile_);
    }
    strike(plane + block / 32, end - block, in_tile_, in_block_);
  }
  for (size_t first = in_block_; first < active_; first += kLongBatch) {
    const size_t count = std::min(kLongBatch, active_ - first);
    aim(plane_class, first, count);
    kernels_.strike(plane, rows, std::span(primes_.stride_).subspan(first, count), next_.data());
  }
}

void PlaneSieve::aim(u32 plane_class, size_t first, size_t count) {
  kernels_.shift({std::span(primes_.stride_).subspan(first, count), primes_.step_.data() + first,
                  primes_.ratio_.data() + first},
                 base_.data() + first, plane_class, next_.data());
}

void PlaneSieve::strike(u32* plane, u32 bits, size_t first, size_t end) {
  kernels_.strike(plane, bits, std::span(primes_.stride_).subspan(first, end - first), next_.data() + first);
}

u64 plane_tasks(const Tuning& tuning, const Planes& planes, Range terms, bool testing) {
  const u64 bits = terms.size() / planes.wheel * planes.classes.size();
  return 1 +
         saturating_mul(bits, planes.progression.offsets.size() * (testing ? 200 : 2)) / tuning.thread_grain;
}

u64 count_survivors(const Kernels& kernels, const u32* plane, Planes::Span span) {
  const auto* bytes = reinterpret_cast<const u8*>(plane);
  const auto struck_below = [&](u32 row) {
    const auto partial = static_cast<u8>(row % 8 == 0 ? 0 : bytes[row / 8] & ((1U << (row % 8)) - 1));
    return kernels.count_ones({bytes, row / 8}) + kernels.count_ones({&partial, 1});
  };
  return span.begin == span.end ? 0
                                : span.end - span.begin - (struck_below(span.end) - struck_below(span.begin));
}

}  // namespace sievekit::detail
