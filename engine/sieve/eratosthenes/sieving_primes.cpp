#include "sieve/eratosthenes/sieving_primes.hpp"

#include <numeric>

#include "base/array.hpp"
#include "base/estimates.hpp"
#include "parallel/executor.hpp"
#include "sieve/eratosthenes/plane_sieve.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

// A pre-sieve buffer's period, the product of its primes, is at most this many bytes. Longer ones save loads,
// but push the tile out of L1.
constexpr u32 kMaxPeriod = 5000;
static_assert(u64{kMaxPeriod} * (kMaxWheel + 2) <= kMax32, "phases are worked out in 32 bits");

template <class Primes>
std::span<const typename Primes::value_type> part_in(const Primes& ascending, Range range) {
  if (range.empty()) return {};
  // The prime n has at most n / 2 before it, which shortens a search among the first few.
  const std::span<const typename Primes::value_type> reach(ascending.data(),
                                                           std::min<u64>(ascending.size(), range.last / 2 + 1));
  const auto first = range.first <= 2 ? reach.begin() : std::ranges::lower_bound(reach, range.first);
  const bool takes_rest = reach.empty() || range.last >= reach.back();
  return {first, takes_rest ? reach.end() : std::ranges::upper_bound(first, reach.end(), range.last)};
}

template <u32 kPrimesInWheel, u32 kWheel>
std::shared_ptr<const SievingPrimes> shared_primes() {
  static const auto primes = [] {
    const SievingPrimes::Request request{kPresieveLimit, kSmallPrimesEnd, {}, kPrimesInWheel, kWheel};
    auto made =
        std::make_unique<SievingPrimes>(request, StoredPrimes(small_primes().begin(), small_primes().end()));
    made->fill_crossing(0, made->crossing.size());
    return made;
  }();
  return {std::shared_ptr<void>(), primes.get()};  // uncounted, so that workers share no counter
}

}  // namespace

std::span<const u16> small_primes(Range range) {
  static const std::vector<u16> primes = [] {
    std::vector<char> composite(kSmallPrimesEnd / 2 + 1);  // odd numbers only
    for (u64 n = 3; n * n <= kSmallPrimesEnd; n += 2) {
      if (composite[n / 2] != 0) continue;
      for (u64 half = n * n / 2; half < composite.size(); half += n) composite[half] = 1;
    }
    std::vector<u16> found(max_primes({0, kSmallPrimesEnd}) + 1, 2);
    size_t count = 1;
    for (u32 n = 3; n <= kSmallPrimesEnd; n += 2) {
      found[count] = static_cast<u16>(n);  // a composite is overwritten, which spares a branch
      const bool is_prime = composite[n / 2] == 0;
      count += is_prime ? 1 : 0;
    }
    found.resize(count);
    return found;
  }();
  return part_in(primes, range);
}

// The segments' bitmaps are kept until all are counted, since only then does each know where its primes go.
StoredPrimes primes_up_to(Job& job, u64 limit, unsigned workers) {
  const auto small = small_primes({0, limit});
  if (limit <= kSmallPrimesEnd) return {small.begin(), small.end()};
  const u64 rows = std::clamp<u64>(limit / 30 / workers + 1, 4 * kKiB, max_segment_rows(job.tuning()));
  const Partition segments({kSmallPrimesEnd + 1, limit}, 30 * rows, 30);
  const Buffer<u8> bitmaps(rows * segments.count());
  Array<u64> starts(segments.count() + 1, small.size());
  PerWorker<PlaneSieve> sieves(workers);
  execute_part(job, workers, {"find sieving primes", segments.count()}, [&](const Task& task) {
    const Segment segment = sieves.get(task.worker, job).segment(segments[task.index]);
    std::ranges::copy(segment.bits(), &bitmaps[rows * task.index]);
    starts[task.index + 1] = segment.count(job.kernels());
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  StoredPrimes primes;
  reserve_pages(primes, starts.back());
  primes.assign(small.begin(), small.end());
  primes.resize(starts.back());
  execute_part(job, workers, {"find sieving primes", segments.count()}, [&](const Task& task) {
    Segment(segments[task.index], &bitmaps[rows * task.index])
        .copy_to(job.kernels(), primes.data() + starts[task.index]);
  });
  return primes;
}

void visit_primes(Job& job, PlaneSieve& sieve, Range range, NumbersVisitor visit) {
  const Partition segments(range, 30 * max_segment_rows(job.tuning()), 30);
  for (u64 index = 0; index < segments.count(); ++index) {
    sieve.segment(segments[index]).visit(job.kernels(), visit);
    job.poll();
  }
}

bool SievingPrimes::Request::is_shared() const {
  const bool has_listing_wheel = (wheel_primes == 1 && wheel == 2) || wheel == 30;
  return progression.is_plain() && progression.starts_at_zero() && has_listing_wheel &&
         presieve_limit == kPresieveLimit && limit <= kSmallPrimesEnd;
}

std::shared_ptr<const SievingPrimes> SievingPrimes::prepare(Job& job, const Request& request,
                                                            unsigned workers) {
  if (request.is_shared()) return request.wheel == 2 ? shared_primes<1, 2>() : shared_primes<3, 30>();

  const auto primes = std::make_shared<SievingPrimes>(request, primes_up_to(job, request.limit, workers));
  const u64 count = primes->distinct_.size();
  const u64 tasks = std::clamp<u64>(count / (2048 + primes->planes.wheel / 8), 1, workers);
  execute_part(job, workers, {"prepare sieving primes", tasks}, [&](const Task& task) {
    primes->fill_crossing(count * task.index / tasks, count * (task.index + 1) / tasks);
  });
  return primes;
}

SievingPrimes::SievingPrimes(const Request& request, StoredPrimes primes)
    : planes(request.progression, request.wheel_primes, request.wheel), all(std::move(primes)) {
  const u64 presieve_limit = request.presieve_limit;
  if (const u64 modulus = planes.progression.modulus; modulus > 1) {
    const auto divides = [modulus](u32 prime) { return modulus % prime == 0; };  // and so divides no term
    all.erase(std::remove_if(all.begin() + planes.wheel_primes, all.end(), divides), all.end());
  }
  std::span<const u32> rest = std::span(all).subspan(planes.wheel_primes);
  while (!rest.empty() && rest[0] <= presieve_limit) {
    size_t size = 1;
    for (u64 period = rest[0];
         size < rest.size() && rest[size] <= presieve_limit && period * rest[size] <= kMaxPeriod;)
      period *= rest[size++];
    add_buffer(rest.first(size));
    rest = rest.subspan(size);
  }
  const bool is_repeated = planes.progression.tabled_members() != 1;
  distinct_ = rest;
  size_t count = 0;
  for (size_t member = 0; member < planes.progression.tabled_members(); ++member) {
    const u64 root = is_repeated ? planes.progression.root_of(member, request.last_first) : kMax64;
    needed_.push_back(static_cast<size_t>(std::ranges::upper_bound(rest, root) - rest.begin()));
    count += needed_.back();
  }
  crossing = is_repeated ? std::span(repeated_.room(count), count) : rest;
  if (!planes.progression.starts_at_zero()) zero.room(count);
  step.room(count);
}

std::span<const u32> SievingPrimes::within(Range range) const { return part_in(all, range); }

// Bit b of the buffer is set if a prime of the group divides modulus * wheel * b + offset. So bit 0 belongs at
// a row whose number is a multiple of the period.
void SievingPrimes::add_buffer(std::span<const u32> group) {
  const Progression& progression = planes.progression;
  u32 period = 1;
  for (const u32 prime : group) period *= prime;
  const auto start = static_cast<u32>(presieve_table.size());
  presieve_table.resize(start + period + kPlaneStep);
  u8* const bytes = &presieve_table[start];
  const u64 row_step = period - inverse_mod(planes.wheel, period);
  const u64 per_unit = row_step * inverse_mod(progression.modulus, period) % period;
  for (const u32 prime : group) {
    for (size_t member = 0; member < progression.offsets.size(); ++member) {
      for (u64 bit = progression.offset_modulo(member, prime) * per_unit % prime;
           bit < u64{8} * (period + kPlaneStep); bit += prime)
        bytes[bit / 8] |= static_cast<u8>(1U << (bit % 8));
    }
  }
  buffers.push_back({start, period, kPlaneStep % period, 0});
  buffer_starts.push_back(
      {static_cast<u32>(progression.first_modulo(period) * per_unit % period), static_cast<u32>(row_step)});
}

void SievingPrimes::fill_crossing(size_t begin, size_t end) {
  const Progression& progression = planes.progression;
  const u64 modulus = progression.modulus;
  const size_t members = progression.tabled_members();
  const u32 wheel = planes.wheel;

  Array<u32> inverses(wheel);  // of primes modulo the wheel, found as they are needed
  size_t at = 0;
  for (const size_t needed : needed_) at += std::min(needed, begin);
  for (size_t index = begin; index < end; ++index) {
    const u32 prime = distinct_[index];
    u32& inverse = inverses[prime % wheel];
    if (inverse == 0) inverse = wheel == 1 ? 1 : inverse_mod(prime, wheel);
    const auto row_step = static_cast<u32>((u64{inverse} * prime - 1) / wheel);
    const u64 per_unit = modulus == 1 ? row_step : u64{row_step} * inverse_mod(modulus, prime) % prime;
    for (size_t member = 0; member < members; ++member) {
      if (index >= needed_[member]) continue;
      step[at] = row_step;
      if (members != 1) repeated_[at] = prime;
      if (!progression.starts_at_zero()) {
        const u64 units = progression.first_modulo(prime) + progression.offset_modulo(member, prime);
        zero[at] = static_cast<u32>(units * per_unit % prime);
      }
      ++at;
    }
  }
}

}  // namespace sievekit::detail::inline sieve_layer
