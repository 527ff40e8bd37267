#include "sieve/eratosthenes/sieving_primes.hpp"

#include "base/estimates.hpp"
#include "sieve/eratosthenes/direct.hpp"

namespace sievekit::detail {
namespace {

// A pattern's period, the product of its primes, is at most this many bytes: longer ones save loads, but push
// the tile out of L1.
constexpr u32 kLongestPeriod = 5000;

// Below this, setting up the tuned sieve costs more than the simple one takes.
constexpr u64 kSimpleLimit = 16384;

std::vector<u32> simple_primes(u32 limit) {
  std::vector<u32> primes;
  std::vector<char> composite(limit + 1);
  if (limit >= 2) primes.push_back(2);
  for (u32 n = 3; n <= limit; n += 2) {
    if (composite[n] != 0) continue;
    primes.push_back(n);
    for (u32 multiple = n * n; multiple <= limit; multiple += 2 * n) composite[multiple] = 1;
  }
  return primes;
}

}  // namespace

std::vector<u32> primes_up_to(Job& job, u64 limit) {
  if (limit <= kSimpleLimit) return simple_primes(static_cast<u32>(limit));
  std::vector<u32> primes;
  reserve_pages(primes, most_primes({0, limit}));
  const DirectSegments segments(job, isqrt(limit));
  DirectSegments::Lane lane(segments);
  const Pieces pieces({0, limit}, 30 * DirectSegments::most_rows(job.tuning()));
  for (u64 index = 0; index < pieces.count(); ++index) {
    lane.sieve(pieces[index]).visit(job.kernels(), [&](std::span<const u64> run) {
      primes.insert(primes.end(), run.begin(), run.end());
    });
    job.poll();
  }
  return primes;
}

SievingPrimes::SievingPrimes(Job& job, const Planes& planes, u64 depth)
    : depth_(std::max<u64>(depth, kLeastDepth)), primes_(primes_up_to(job, depth_)) {
  std::span<const u32> sieving = std::span(primes_).subspan(planes.turns);
  std::vector<u32> coprime;
  if (const u64 modulus = planes.progression.modulus; modulus > 1) {
    std::ranges::remove_copy_if(sieving, std::back_inserter(coprime),
                                [modulus](u32 prime) { return modulus % prime == 0; });
    sieving = coprime;
  }
  // With k offsets a pattern does k times the work for the same price.
  const u64 limit = job.tuning().presieve_limit * std::min<u64>(planes.progression.offsets.size(), 4);
  const auto tiny = static_cast<size_t>(std::ranges::upper_bound(sieving, limit) - sieving.begin());
  for (size_t first = 0, end = 0; first < tiny; first = end) {
    for (u64 period = sieving[end++]; end < tiny && period * sieving[end] <= kLongestPeriod;)
      period *= sieving[end++];
    add_pattern(planes, sieving.subspan(first, end - first));
  }
  add_strides(planes, sieving.subspan(tiny));
}

Footprint SievingPrimes::footprint(u64 depth, size_t offsets) {
  const u64 primes = most_primes({0, depth}) + 8;
  return {primes * (8 + 16 * offsets) + 256 * kKiB, 2 * allocated_size(primes * offsets * 4)};
}

std::span<const u32> SievingPrimes::listed(Range range) const {
  if (range.empty()) return {};
  return {std::ranges::lower_bound(primes_, range.first), std::ranges::upper_bound(primes_, range.last)};
}

// Bit b of the pattern is set if a prime of the group divides modulus * wheel * b + offset. So bit 0 belongs
// at a row whose number is a multiple of the period.
void SievingPrimes::add_pattern(const Planes& planes, std::span<const u32> group) {
  const Progression& progression = planes.progression;
  u32 period = 1;
  for (const u32 prime : group) period *= prime;
  const auto start = static_cast<u32>(table_.size());
  table_.resize(start + period + kPlaneStep);
  const u64 step = period - inverse_mod(planes.wheel, period);
  const u64 per_unit = step * inverse_mod(progression.modulus, period) % period;
  for (const u32 prime : group) {
    u8* const bytes = &table_[start];
    for (const u64 offset : progression.offsets) {
      for (u64 bit = offset % prime * per_unit % prime; bit < u64{8} * (period + kPlaneStep); bit += prime) {
        bytes[bit / 8] |= static_cast<u8>(1U << (bit % 8));
      }
    }
  }
  patterns_.push_back({start, period, kPlaneStep % period, 0});
  pattern_starts_.push_back(
      {period, static_cast<u32>(progression.residue % period * per_unit % period), static_cast<u32>(step)});
}

void SievingPrimes::add_strides(const Planes& planes, std::span<const u32> primes) {
  const Progression& progression = planes.progression;
  const size_t count = primes.size() * progression.offsets.size();
  for (auto* array : {&stride_, &zero_, &step_}) reserve_pages(*array, count);
  reserve_pages(ratio_, count);
  std::vector<u32> inverses(planes.wheel);  // of primes modulo the wheel, found as they are needed
  for (const u32 prime : primes) {
    u32& inverse = inverses[prime % planes.wheel];
    if (inverse == 0) inverse = planes.wheel == 1 ? 1 : inverse_mod(prime, planes.wheel);
    const u64 step = (u64{inverse} * prime - 1) / planes.wheel;  // -1 / wheel
    const u64 per_unit =
        progression.modulus == 1 ? step : step * inverse_mod(progression.modulus, prime) % prime;
    for (const u64 offset : progression.offsets) {
      const bool plain = progression.residue == 0 && offset == 0;
      const u64 zero = plain ? 0 : (progression.residue % prime + offset % prime) * per_unit % prime;
      stride_.push_back(prime);
      zero_.push_back(static_cast<u32>(zero));
      step_.push_back(static_cast<u32>(step));
      ratio_.push_back(static_cast<float>(step) / static_cast<float>(prime));
    }
  }
}

}  // namespace sievekit::detail
