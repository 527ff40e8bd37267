#include "sieve/eratosthenes/plane_count.hpp"

#include <bit>

#include "base/machine.hpp"
#include "sieve/eratosthenes/plane_sieve.hpp"
#include "sieve/eratosthenes/survivors.hpp"

namespace sievekit::detail {
namespace {

// With primes beyond the plane limit, planes beat windows while each has this share of the depth in rows.
u64 least_long_rows(u64 depth) { return depth * 2 / 5; }

// Such planes are sieved up to four stretches at once, if that leaves half of L3 to the sieving primes.
u64 rows_at_once(const Tuning& tuning, u64 depth, unsigned lanes) {
  if (depth <= tuning.plane_limit) return tuning.rows_for(depth);
  return tuning.stretch_rows() * std::clamp<u64>(cache_bytes(3) / 2 / lanes / tuning.stretch_bytes, 1, 4);
}

Footprint counting_footprint(const Request& request, u64 depth, size_t offsets) {
  return SievingPrimes::footprint(depth, offsets) + request.user +
         Footprint{0, allocated_size(rows_at_once(request.job.tuning(), depth, 1) / 8)};
}

// A larger wheel has fewer bits but shorter planes, and each plane pays a little for every sieving prime.
Planes planes_to_count(const Tuning& tuning, const Progression& progression, Range terms, u64 depth) {
  const u64 least_rows = depth > tuning.plane_limit
                             ? least_long_rows(depth)
                             : std::max<u64>(depth + std::min<u64>(3 * depth, tuning.tile_rows()), 32 * kKiB);
  Planes planes{progression};
  while (planes.can_turn() && !planes.classes.empty()) {
    const u32 wheel = planes.wheel * kWheelPrimes.at(planes.turns);
    if (tuning.wheel != 0 ? wheel > tuning.wheel : wheel > 30 && terms.size() / wheel < least_rows) break;
    planes = planes.turned();
  }
  return planes;
}

class PlaneCounter {
 public:
  PlaneCounter(const Request& request, const Progression& progression, u64 depth)
      : job_(request.job),
        depth_(std::max<u64>(depth, kLeastDepth)),
        terms_(progression.terms(request.range.above(depth_))),
        planes_(planes_to_count(job_.tuning(), progression, terms_, depth_)),
        testing_(depth_ < isqrt(request.range.last + progression.offsets.back())),
        lanes_(job_.fit(counting_footprint(request, depth_, progression.offsets.size()),
                        plane_tasks(job_.tuning(), planes_, terms_, testing_), "this sieve")),
        primes_(job_, planes_, depth_) {}

  [[nodiscard]] const SievingPrimes& primes() const { return primes_; }

  u64 count() {
    if (terms_.empty() || planes_.classes.empty()) return 0;
    const Range rows = planes_.rows(terms_);
    const u64 planes = planes_.classes.size();
    const u64 most_rows = rows_at_once(job_.tuning(), depth_, lanes_);
    const u64 wanted_tasks = lanes_ == 1 ? 1 : kTasksPerLane * lanes_;
    const u64 least_chunks = std::max(ceil_div(rows.size(), most_rows), ceil_div(lanes_, planes));
    const u64 chunk_rows = ceil_div(rows.size(), least_chunks);
    const Pieces chunks(rows, chunk_rows);
    const u64 group_size =
        std::clamp<u64>(std::min(kTaskBits / chunk_rows, chunks.count() * planes / wanted_tasks), 1, planes);
    const Pieces groups({0, planes - 1}, group_size);

    PerLane<Lane> memory(lanes_);
    return parallel_sum<u64>(job_, chunks.count() * groups.count(), lanes_, [&](u64 task, unsigned lane) {
      return count(memory.get(lane, job_, primes_), chunks[task / groups.count()],
                   groups[task % groups.count()]);
    });
  }

 private:
  // About a millisecond: 128 lanes then touch the shared index rarely, and still finish together.
  static constexpr u64 kTaskBits = u64{1} << 22;
  static constexpr u64 kTasksPerLane = 32;

  struct Lane {
    Lane(const Job& job, const SievingPrimes& primes) : sieve(job, primes) {}
    PlaneSieve sieve;
    Buffer<u32> plane;
    std::vector<u64> survivors;
  };

  u64 count(Lane& lane, Range rows, Range group) {
    const Progression& progression = planes_.progression;
    const u64 last_term = std::min(terms_.last, saturating_add(rows.last * planes_.wheel, planes_.wheel - 1));
    lane.sieve.seek(rows, progression.number(last_term) + progression.offsets.back());
    u32* const plane = lane.plane.room(plane_words(rows.size()));
    u64 count = 0;
    for (u64 index = group.first; index <= group.last; ++index) {
      const u32 plane_class = planes_.classes[index];
      lane.sieve.sieve(plane_class, plane);
      const Planes::Span live = planes_.live_rows(rows, plane_class, terms_);
      count += testing_ ? count_tested(lane, rows.first * planes_.wheel + plane_class, live)
                        : count_survivors(job_.kernels(), plane, live);
    }
    const double share = real(group.size()) / real(planes_.classes.size());
    job_.advance(saturating_cast(real(rows.size()) * planes_.wheel * real(progression.modulus) * share));
    return count;
  }

  u64 count_tested(Lane& lane, u64 first_term, Planes::Span live) {
    constexpr size_t kBatch = 1024;
    u64 count = 0;
    for (u32 word = 0; word * 32 < live.end; ++word) {
      for (u32 bits = ~lane.plane[word]; bits != 0; bits &= bits - 1) {
        const u64 row = word * 32 + static_cast<u32>(std::countr_zero(bits));
        if (row < live.begin || row >= live.end) continue;
        lane.survivors.push_back(planes_.progression.number(first_term + row * planes_.wheel));
      }
      if (lane.survivors.size() < kBatch && (word + 1) * 32 < live.end) continue;
      count += keep_matches(job_.kernels(), lane.survivors, planes_.progression.offsets);
      lane.survivors.clear();
      job_.poll();
    }
    return count;
  }

  Job& job_;
  u64 depth_;
  Range terms_;
  Planes planes_;
  bool testing_;
  unsigned lanes_;
  SievingPrimes primes_;
};

}  // namespace

bool long_planes_pay(const Request& request) {
  Job& job = request.job;
  const u64 depth = isqrt(request.range.last);
  if (job.tuning().window != 0 || request.range.size() / 210 < least_long_rows(depth)) return false;
  const unsigned lanes = job.lanes(request.tasks());
  const u64 rows = rows_at_once(job.tuning(), depth, lanes);
  return rows > job.tuning().stretch_rows() && rows >= least_long_rows(depth) &&
         job.fits(counting_footprint(request, depth, 1), lanes);
}

u64 count_in_planes(const Request& request, const Progression& progression, u64 depth) {
  return PlaneCounter(request, progression, depth).count();
}

u64 count_primes_in_planes(const Request& request, u64 depth) {
  PlaneCounter counter(request, {}, depth);
  return counter.primes().listed(request.range).size() + counter.count();
}

}  // namespace sievekit::detail
