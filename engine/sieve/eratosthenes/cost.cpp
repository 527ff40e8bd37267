#include "sieve/eratosthenes/cost.hpp"

#include <numbers>

#include "sieve/eratosthenes/bucket_sieve.hpp"

namespace sievekit::detail {
namespace {

// Nanoseconds on one core of an AMD EPYC (Zen 3); bench/kernels.cpp times the parts. The prices that depend
// most on the processor are in base/processor.cpp.
constexpr double kPreparePresieve = 25'000;  // the buffers of one member of one shape
constexpr double kPreparePrime = 6;          // sieving a sieving prime, and working out its step
constexpr double kInvertModulus = 60;        // ... and 1 / modulus
constexpr double kPreparePlane = 10;
constexpr double kStartPlane = 200;     // the phases of the pre-sieve buffers, and the calls
constexpr double kFirstMultiple = 0.8;  // for each prime and segment
constexpr double kShiftResidue = 0.2;   // for each prime and plane
constexpr double kFetchPrime = 1.1;     // the same for a prime of the L3 tier, which comes from memory
constexpr double kVisitPrime = 0.6;     // asking a prime about one more tile or block
constexpr double kPresieveBit = 0.055;  // with counting or transposing it
constexpr double kBucketPrime = 6;      // sieving a prime, and finding its multiples in one window
constexpr double kWindowByte = 0.1;     // a trip to memory and back
constexpr double kNewByte = 0.15;       // the system clears each page
constexpr double kTestPerBit = 2.2;     // the base-2 test, for each bit of the number; a prime costs twice more
constexpr double kTestsPerGap = 6;      // to find a prime in a gap of some planes
constexpr double kFilterByte = 0.25;    // for each member of each shape
constexpr double kPackBit = 0.07;       // making a bitmap from the plane of the wheel 2
constexpr double kListRow = 0.4;
constexpr double kListMatch = 1.5;  // taking a match out of a pattern's planes

double log_of(u64 x) { return std::log(static_cast<float>(x) + 2); }
double primes_up_to(u64 x, double log) { return real(x) / std::max(1.0, log - 1.08); }  // Legendre
double primes_up_to(u64 x) { return primes_up_to(x, log_of(x)); }

// The rows of a plane that are sieved at once.
u64 sieved_rows(const Candidate& candidate) {
  const Blocking& blocking = candidate.blocking;
  return std::min(blocking.window_rows != 0 ? blocking.task_rows : blocking.segment_rows, candidate.rows());
}

// Crossing off one multiple in each tier, in a plane of so many rows. A short plane stays in a nearer cache. Of
// a plane that is longer than a block, only the excess misses L2, and the price of L3 is that of an L3 block.
std::array<double, 3> multiple_prices(u64 rows, const Tuning& tuning) {
  const auto [l1, l2, l3] = tuning.processor->cross_off;
  if (rows <= tuning.tile_rows()) return {l1, l1, l1};
  if (rows <= tuning.block_rows()) return {l1, l2, l2};
  if (rows >= tuning.l3_block_rows()) return {l1, l2, l3};
  const auto misses = [&](u64 length) { return 1 - real(tuning.block_rows()) / real(length); };
  return {l1, l2, std::lerp(l2, l3, misses(rows) / misses(tuning.l3_block_rows()))};
}

// Sieving one plane of so many rows, for each member of a pattern. The primes between a and b have
// ln ln b - ln ln a multiples for each bit (Mertens).
double crossing_cost(const Tiers& tiers, u64 rows, const Tuning& tuning) {
  const std::array<u64, 3> limits{tiers.tile, tiers.block, tiers.l3};
  const std::array<u64, 3> sizes{tuning.tile_rows(), tuning.block_rows(), rows};
  const std::array<double, 3> prices = multiple_prices(rows, tuning);
  double cost = 0;
  u64 low = std::max<u64>(tiers.presieve, kWheelPrimes.back());
  double low_log = log_of(low);
  for (size_t tier = 0; tier < 3; ++tier) {
    if (limits[tier] <= low) continue;
    const double log = log_of(limits[tier]);
    const double visits =
        real(ceil_div(rows, sizes[tier])) * kVisitPrime + (tier == 2 ? kFetchPrime : kShiftResidue);
    cost += visits * (primes_up_to(limits[tier], log) - primes_up_to(low, low_log)) +
            real(rows) * std::log(static_cast<float>(log / low_log)) * prices[tier];
    low = limits[tier];
    low_log = log;
  }
  return cost;
}

// Testing the survivors of a sieve that stops short, and listing the matches.
double finishing_cost(const Candidate& candidate, double bits) {
  const Blocking& blocking = candidate.blocking;
  const Progression& shape = candidate.shapes.front();
  const double log = 2 * log_of(candidate.root);
  double spared = 1;  // by the wheel's primes
  for (const u32 prime : std::span(kWheelPrimes).first(blocking.wheel_primes)) spared *= 1 - 1.0 / prime;
  const bool tests = blocking.tiers.sieving < candidate.root;
  const double surviving =
      tests ? std::max(0.5615 / log_of(blocking.tiers.sieving), 1 / log) : 1 / log;  // Mertens
  double survivors = bits;
  double tests_each = 0;  // a member is tested only if those before it were prime
  for (size_t member = 0; member < shape.offsets.size(); ++member) {
    survivors *= surviving / spared;
    tests_each = 1 + (2 + tests_each) / (log * surviving);
  }
  const bool lists = !candidate.counts_planes() && !shape.is_plain();
  return survivors *
             ((tests ? tests_each * kTestPerBit * log / std::numbers::ln2 : 0) + (lists ? kListMatch : 0)) +
         (lists ? kListRow * real(candidate.rows()) : 0) +
         (!candidate.counts_planes() && blocking.wheel == 2 ? kPackBit * bits : 0);
}

double filtering_cost(const Candidate& candidate) {
  const Pattern& pattern = *candidate.query->pattern;
  const double numbers = real(candidate.terms.size());
  const double log = 2 * log_of(candidate.root);
  // Members beyond the first one's segment need the primality test.
  const double beyond = pattern.has_forms()
                            ? 1
                            : std::min(1.0, real(pattern.span()) / real(30 * candidate.blocking.segment_rows));
  return numbers / 30 * kFilterByte *
             real(pattern.has_forms() ? 1 : pattern.members() * pattern.shapes().size()) +
         numbers / log / real(pattern.modulus()) * beyond * kTestPerBit * log / std::numbers::ln2;
}

// Gaps between the primes of a few planes are distributed nearly exponentially.
double gap_testing_cost(const Candidate& candidate) {
  const double log = 2 * log_of(candidate.root);
  const double density = real(candidate.blocking.planes) / 8 / log;
  const double large_gaps =
      real(candidate.terms.size()) * density * std::exp(-density * real(candidate.query->min_gap));
  return large_gaps * kTestsPerGap * kTestPerBit * log / std::numbers::ln2;
}

}  // namespace

// Tasks never take quite the same time, and a slow core may take the last one.
double task_times(const Candidate& candidate, u64 tasks) {
  const double each = real(tasks) / candidate.workers;
  if (candidate.workers == 1) return each;
  return candidate.mixed_cores ? each + 2 : std::max(std::ceil(each), each + 0.3);
}

double task_overhead_rows(const Candidate& candidate) {
  return 8.0 * kPlaneStep + 2 * primes_up_to(candidate.blocking.tiers.l3);
}

Cost cost_of(const Candidate& candidate, const Tuning& tuning) {
  const Blocking& blocking = candidate.blocking;
  const Tiers& tiers = blocking.tiers;
  const Progression& shape = candidate.shapes.front();
  const double members = real(shape.offsets.size());
  const double copies = members * real(candidate.shapes.size());
  const double primes = primes_up_to(tiers.l3);
  const u64 rows = sieved_rows(candidate);
  const double segments = real(candidate.rows()) / real(rows);
  const double bits = real(candidate.rows()) * real(blocking.planes);

  Cost cost{0, 0};
  if (!SievingPrimes::are_shared(shape, blocking.wheel_primes, tiers.presieve, tiers.l3)) {
    const double preparing = copies * primes * (kPreparePrime + (shape.modulus > 1 ? kInvertModulus : 0));
    const double shared = primes > 10.0 * blocking.wheel ? 0.85 : 0;  // the workers' part of that
    cost = {copies * kPreparePresieve + kPreparePlane * real(blocking.planes) + (1 - shared) * preparing,
            shared * preparing};
  }
  const double one_plane = kStartPlane + real(32 * plane_words(rows)) * kPresieveBit * std::min(members, 4.0) +
                           members * crossing_cost(tiers, rows, tuning);
  const u64 tasks = ceil_div(blocking.window_rows != 0 ? blocking.window_rows : candidate.rows(), rows) *
                    (blocking.window_rows != 0 || candidate.counts_planes() ? blocking.planes : 1);
  const double with_idling = task_times(candidate, tasks) * candidate.workers / real(tasks);
  const double first_multiples =
      copies * (tiers.keeps_little ? primes_up_to(tiers.block) : primes) * kFirstMultiple;
  cost.parallel += with_idling * segments * (real(blocking.planes) * one_plane + first_multiples) +
                   finishing_cost(candidate, bits) + (candidate.filtered ? filtering_cost(candidate) : 0) +
                   (candidate.is_thinned() ? gap_testing_cost(candidate) : 0);
  if (blocking.window_rows != 0) {
    const double kept = candidate.is_thinned() ? 0.35 + 0.65 * real(blocking.planes) / 8 : 1;  // all are listed
    const double windows = real(ceil_div(candidate.rows(), blocking.window_rows));
    cost.parallel += kWindowByte * bits / 8 + kNewByte * real(blocking.window_rows * blocking.planes) / 8 +
                     windows * kBucketPrime * (primes_up_to(tiers.sieving) - primes) +
                     kept * tuning.processor->bucket_multiple *
                         BucketSieve::multiples(blocking, real(candidate.terms.size()));
  }
  return cost;
}

Footprint footprint_of(const Candidate& candidate, const Tuning& tuning) {
  const Blocking& blocking = candidate.blocking;
  const Progression& shape = candidate.shapes.front();
  const u64 shapes = candidate.shapes.size();
  const u64 primes = saturating_cast(primes_up_to(blocking.tiers.l3));
  const u64 prime_array = allocated_size(4 * primes * shape.offsets.size());
  const u64 kept_limit = blocking.tiers.keeps_little ? blocking.tiers.tile : blocking.tiers.block;
  const u64 kept_primes = kept_limit < blocking.tiers.l3 ? saturating_cast(primes_up_to(kept_limit)) : primes;
  const u64 plane_bytes = 4 * plane_words(std::min(blocking.segment_rows, candidate.rows()));
  const double numbers =
      real(std::min(blocking.segment_rows * blocking.wheel, candidate.terms.size())) * real(shape.modulus);

  const u64 all_primes = 4 * primes;
  const u64 crossing_arrays = prime_array * (shape.is_plain() ? 2 : 4);  // those of SievingPrimes
  const u64 wheel_tables = shapes * 4 * blocking.wheel + 12 * blocking.planes;
  const u64 next_multiples = allocated_size(4 * kept_primes * shape.offsets.size());
  const u64 first_multiples = (blocking.tiers.keeps_little ? next_multiples : prime_array) + next_multiples;
  Footprint memory{.shared = shapes * (all_primes + crossing_arrays) + wheel_tables,
                   .per_worker = shapes * first_multiples,
                   .per_slot = appended_size(saturating_cast(numbers * candidate.result_density))};
  if (blocking.window_rows != 0)
    memory.shared += allocated_size(4 * plane_spacing(blocking.window_rows) * blocking.planes);
  if (blocking.bucket_passes != 0)
    memory = memory + BucketSieve::footprint(tuning, blocking, candidate.workers);
  if (!candidate.counts_planes()) {
    // The planes, a bitmap of their size, and a filter's copy of that.
    memory.per_worker += plane_bytes * (blocking.wheel == 2 && shape.is_plain() ? 2
                                        : candidate.filtered                    ? 24
                                                                                : 16);
  } else if (blocking.window_rows == 0) {
    memory.per_worker += allocated_size(plane_bytes);
  }
  return memory + candidate.query->memory;
}

}  // namespace sievekit::detail
