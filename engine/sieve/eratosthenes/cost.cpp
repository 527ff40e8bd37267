#include "sieve/eratosthenes/cost.hpp"

#include <bit>
#include <numbers>

#include "sieve/eratosthenes/bucket_sieve.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

// Nanoseconds on one core of an AMD EPYC (Zen 3); bench/kernels.cpp times the parts. The prices that depend
// most on the processor are in machine/processor.cpp.
constexpr double kPreparePresieve = 25'000;  // the buffers of one member of one shape
constexpr double kPreparePrime = 6;          // sieving a sieving prime, and working out its step
constexpr double kInvertModulus = 60;        // ... and 1 / modulus
constexpr double kPreparePlane = 10;
constexpr double kStartPlane = 200;     // the phases of the pre-sieve buffers, and the calls
constexpr double kFirstMultiple = 0.8;  // for each prime and segment
constexpr double kShiftResidue = 0.2;   // for each prime and plane
constexpr double kVisitPrime = 0.6;     // asking a prime about one more tile or block
constexpr double kFindAfresh = 0.8;     // both of those, for a prime whose multiple is not kept
constexpr double kPresieveBit = 0.055;  // with counting or transposing it
constexpr double kBucketPrime = 6;      // sieving a prime, and finding its multiples in one window
constexpr double kWindowByte = 0.1;     // a trip to memory and back
constexpr double kNewByte = 0.15;       // the system clears each page
constexpr double kTestPerBit = 2.2;     // the base-2 test, for each bit of the number; a prime costs twice more
constexpr double kWideTestPerBit = 2;   // the same above 2^64, where a vector holds several candidates
// The extra for a bucket prime, or a sieving prime's zero, that needs a 128-bit division.
constexpr double kDividePrime = 14;
constexpr double kCountPiece = 25;    // counting one piece of a plane
constexpr double kTestsPerGap = 15;   // to find a prime in a gap of some planes, with the trial divisions
constexpr double kFilterByte = 0.25;  // for the residue class, and for each member of each shape
constexpr double kPackBit = 0.07;     // making a bitmap from the plane of the wheel 2
constexpr double kListRow = 0.4;
constexpr double kClassMatch = 1.5;  // taking a match out of a bitmap, and counting it in its class
constexpr double kTallyBit = 0.04;   // counting a bit of a bitmap in its class, with transposing it
constexpr double kFilterMember = 5;  // checking a member of a match that a filter has found
constexpr double kListMatch = 1.5;   // taking a match out of a pattern's planes

// With more members than this, the pre-sieve's limit stops growing (see tiers_for).
constexpr double kMaxPresievedMembers = 4;
// e to the minus gamma. By Mertens' third theorem, the primes up to x leave this over ln x of all numbers.
constexpr double kMertensFactor = 0.5615;
// Legendre's estimate of pi(x) is x over ln x less this.
constexpr double kLegendreConstant = 1.08;

// In single precision, since a small job spends much of its time in the planner.
double log_of(u64 x) { return std::log(static_cast<float>(x) + 2); }
double primes_up_to(u64 x, double log) { return real(x) / std::max(1.0, log - kLegendreConstant); }
double primes_up_to(u64 x) { return primes_up_to(x, log_of(x)); }

// The natural logarithm of the numbers, and the price of a base-2 test of one.
double log_of_numbers(const Candidate& candidate) { return 2 * log_of(candidate.root); }
double test_price(const Candidate& candidate) {
  const double per_bit = candidate.root > kMax32 ? kWideTestPerBit : kTestPerBit;
  return per_bit * log_of_numbers(candidate) / std::numbers::ln2;
}

// What proving a prime takes beyond that, in such tests.
double further_tests(const Candidate& candidate) {
  const bool takes_bases = candidate.root > kMax32 && candidate.largest() < kFirstUnproved;
  return takes_bases ? 9 : 2;  // the other twelve bases need no subtractions
}

// The rows of a plane that are sieved at once.
u64 sieved_rows(const Candidate& candidate) {
  const Blocking& blocking = candidate.blocking;
  return std::min(blocking.has_windows() ? blocking.task_rows : blocking.segment_rows, candidate.rows());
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

// Visiting one of so many primes that keep no multiple. Their arrays stay in L3 if they leave most of it to the
// planes and to other cores. Otherwise fetching a prime adds about a quarter of the price of a multiple in L3.
double afresh_price(double primes, const Tuning& tuning) {
  constexpr double kBytesPerPrime = 2 * sizeof(u32);
  const Processor& processor = *tuning.processor;
  const bool stay_in_l3 = primes * kBytesPerPrime <= real(processor.l3_bytes) / 4;
  return kFindAfresh + (stay_in_l3 ? 0 : processor.cross_off.back() / 4);
}

// Sieving one plane of so many rows, for each member of a pattern. The primes between a and b have
// ln ln b - ln ln a multiples for each bit (Mertens).
double crossing_cost(const Tiers& tiers, u64 rows, const Tuning& tuning) {
  const std::array<u64, 3> limits{tiers.tile, tiers.block, tiers.l3};
  const std::array<u64, 3> sizes{tuning.tile_rows(), tuning.max_block_rows(), rows};
  const std::array<double, 3> prices = multiple_prices(rows, tuning);
  double cost = 0;
  u64 low = std::max<u64>(tiers.presieve, kWheelPrimes.back());
  double low_log = log_of(low);
  for (size_t tier = 0; tier < 3; ++tier) {
    if (limits[tier] <= low) continue;
    const double log = log_of(limits[tier]);
    const double primes = primes_up_to(limits[tier], log) - primes_up_to(low, low_log);
    const bool keeps_multiples = tier == 0 || (tier == 1 && !tiers.keeps_little);
    const double visits = real(ceil_div(rows, sizes[tier]));
    const double price_of_prime =
        keeps_multiples ? kShiftResidue + visits * kVisitPrime : visits * afresh_price(primes, tuning);
    const double multiples = real(rows) * std::log(static_cast<float>(log / low_log));
    cost += primes * price_of_prime + multiples * prices[tier];
    low = limits[tier];
    low_log = log;
  }
  return cost;
}

// The same for all the members of a shape, each of which needs the primes up to its own root.
double members_crossing_cost(const Candidate& candidate, u64 rows, const Tuning& tuning) {
  const Tiers& tiers = candidate.blocking.tiers;
  const Progression& shape = candidate.shapes.front();
  if (shape.forms.empty()) return real(shape.offsets.size()) * crossing_cost(tiers, rows, tuning);
  double cost = 0;
  for (size_t member = 0; member < shape.offsets.size(); ++member) {
    const u64 root = candidate.root_of(member);
    const Tiers own{
        tiers.presieve, std::min(tiers.tile, root), std::min(tiers.block, root), std::min(tiers.l3, root),
        tiers.sieving,  tiers.keeps_little};
    cost += crossing_cost(own, rows, tuning);
  }
  return cost;
}

// The sieving primes up to a limit, once for each member of a shape that needs them.
double member_primes(const Candidate& candidate, u64 limit) {
  const Progression& shape = candidate.shapes.front();
  if (shape.forms.empty()) return real(shape.offsets.size()) * primes_up_to(limit);
  double primes = 0;
  for (size_t member = 0; member < shape.offsets.size(); ++member)
    primes += primes_up_to(std::min(limit, candidate.root_of(member)));
  return primes;
}

// The same for each member that has a table of its own.
double tabled_primes(const Candidate& candidate, u64 limit) {
  return candidate.shapes.front().tabled_members() == 1 ? primes_up_to(limit) : member_primes(candidate, limit);
}

// Testing the survivors of a sieve that stops short, and listing the matches.
double finishing_cost(const Candidate& candidate, double bits) {
  const Blocking& blocking = candidate.blocking;
  const Progression& shape = candidate.shapes.front();
  double spared_by_wheel = 1;
  for (const u32 prime : std::span(kWheelPrimes).first(blocking.wheel_primes))
    spared_by_wheel *= 1 - 1.0 / prime;

  // A member is tested only if those before it were prime, and a prime costs more than a composite.
  double survivors = bits;
  double tests_each = 0;
  double passing = 1;
  for (size_t member = 0; member < shape.offsets.size(); ++member) {
    // These two are shares of all numbers.
    const u64 root = candidate.root_of(member);
    const double prime_share = 1 / (2 * log_of(root));
    const bool is_tested = blocking.tiers.sieving < root;
    const double surviving_share =
        is_tested ? std::max(kMertensFactor / log_of(blocking.tiers.sieving), prime_share) : prime_share;

    survivors *= surviving_share / spared_by_wheel;
    if (is_tested) tests_each += passing * (1 + further_tests(candidate) * prime_share / surviving_share);
    passing *= prime_share / surviving_share;
  }

  double cost = tests_each == 0 ? 0 : survivors * tests_each * test_price(candidate);
  const auto* const classes = candidate.query->request_as<ClassRequest>();
  if (const u64 width = candidate.counts_classes ? classes->cut_width : 0; width != 0)
    cost +=
        kCountPiece * real(blocking.planes) * real(candidate.terms.size()) * real(shape.modulus) / real(width);
  if (candidate.counts_planes()) return cost;
  if (candidate.query->is_consecutive() && !candidate.filtered)
    cost += survivors * passing * test_price(candidate);
  if (!shape.is_plain()) cost += survivors * kListMatch + real(candidate.rows()) * kListRow;
  if (classes != nullptr && !candidate.filtered)
    cost += classes->tallies_bits ? bits * kTallyBit : survivors * passing * kClassMatch;
  if (blocking.wheel == 2) cost += bits * kPackBit;
  return cost;
}

// The share of the primes that begin a match, after Hardy and Littlewood. The wheel's primes give most of their
// constant.
double matching_share(const Pattern& pattern, double log) {
  double share = 0;
  for (const auto& offsets : pattern.shapes()) {
    double own = std::pow(log, 1 - real(offsets.size()));
    for (const u32 prime : kWheelPrimes) {
      const int crossed = std::popcount(Progression{.offsets = offsets}.crossed_terms(prime));
      own *= (1 - real(crossed) / prime) / std::pow(1 - 1.0 / prime, real(offsets.size()));
    }
    share += own;
  }
  return share;
}

double filtering_cost(const Candidate& candidate) {
  const Pattern& pattern = *candidate.query->pattern;
  const double numbers = real(candidate.terms.size());
  const double bitmap_passes = 1 + real(pattern.span() == 0 ? 0 : pattern.members() * pattern.shapes().size());
  const double first_members = numbers / log_of_numbers(candidate) / real(pattern.modulus());
  // Members beyond the first one's segment need the primality test.
  const double segment_width = real(30 * candidate.blocking.segment_rows);
  const double tested_share = pattern.has_forms() ? 1 : std::min(1.0, real(pattern.span()) / segment_width);
  // A count takes the matches from the bitmap.
  const bool checks_members = pattern.span() != 0 && !candidate.query->only_counts();
  const double checked_members =
      checks_members
          ? first_members * matching_share(pattern, log_of_numbers(candidate)) * real(pattern.members())
          : 0;
  return numbers / 30 * bitmap_passes * kFilterByte + first_members * tested_share * test_price(candidate) +
         checked_members * kFilterMember;
}

// Gaps between the primes of a few planes are distributed nearly exponentially.
double gap_testing_cost(const Candidate& candidate) {
  const double density = real(candidate.blocking.planes) / 8 / log_of_numbers(candidate);
  const double gaps = real(candidate.terms.size()) * density;
  const double large_gaps =
      gaps * std::exp(-density * real(candidate.query->request_as<GapRequest>()->min_size));
  return large_gaps * (kTestsPerGap + further_tests(candidate) - 2) * test_price(candidate);
}

// Making the sieving primes and what goes with them, unless the process keeps those.
Cost preparing_cost(const Candidate& candidate) {
  // The workers share most of the work on the primes, if those are many beside the wheel's tables.
  constexpr double kSharedPart = 0.85;
  constexpr double kMinPrimesPerResidue = 10;
  const Blocking& blocking = candidate.blocking;
  const Progression& shape = candidate.shapes.front();
  const SievingPrimes::Request request{blocking.tiers.presieve, blocking.tiers.l3, shape, blocking.wheel_primes,
                                       blocking.wheel};
  if (request.is_shared()) return {0, 0};

  const double copies = real(shape.offsets.size() * candidate.shapes.size());
  const double primes = primes_up_to(blocking.tiers.l3);
  const double for_primes =
      real(candidate.shapes.size()) * tabled_primes(candidate, blocking.tiers.l3) *
      (kPreparePrime + (shape.modulus > 1 ? kInvertModulus : 0) + (shape.frame.is_wide() ? kDividePrime : 0));
  const double shared = primes > kMinPrimesPerResidue * blocking.wheel ? kSharedPart * for_primes : 0;
  return {copies * kPreparePresieve + kPreparePlane * real(blocking.planes) + for_primes - shared, shared};
}

// The tiers up to L3 in every plane, with the time that the workers stand idle at the end.
double planes_cost(const Candidate& candidate, const Tuning& tuning) {
  const Blocking& blocking = candidate.blocking;
  const Tiers& tiers = blocking.tiers;
  const double members = real(candidate.shapes.front().offsets.size());
  const u64 rows = sieved_rows(candidate);

  const double presieving =
      real(32 * plane_words(rows)) * kPresieveBit * std::min(members, kMaxPresievedMembers);
  const double one_plane = kStartPlane + presieving + members_crossing_cost(candidate, rows, tuning);
  const double kept_primes = tabled_primes(candidate, tiers.keeps_little ? tiers.tile : tiers.block);
  const double first_multiples = real(candidate.shapes.size()) * kept_primes * kFirstMultiple;
  const double one_segment = real(blocking.planes) * one_plane + first_multiples;

  const u64 rows_in_phase = blocking.has_windows() ? blocking.window_rows : candidate.rows();
  const u64 tasks_per_segment = blocking.has_windows() || candidate.counts_planes() ? blocking.planes : 1;
  const u64 tasks = ceil_div(rows_in_phase, rows) * tasks_per_segment;
  const double with_idling = task_times(candidate, tasks) * candidate.workers / real(tasks);
  return with_idling * one_segment * real(candidate.rows()) / real(rows);
}

// Keeping the windows in memory, and the bucket sieve.
double windows_cost(const Candidate& candidate, const Tuning& tuning, double bits) {
  // Every multiple is listed, which is this part of its price, even if its plane is left out.
  constexpr double kListingPart = 0.45;
  const Blocking& blocking = candidate.blocking;
  const double paid_part = candidate.is_thinned() ? std::lerp(kListingPart, 1.0, real(blocking.planes) / 8) : 1;
  const double windows = real(ceil_div(candidate.rows(), blocking.window_rows));
  const double bucket_primes = primes_up_to(blocking.tiers.sieving) - primes_up_to(blocking.tiers.l3);
  const double multiples = BucketSieve::multiples(blocking, real(candidate.terms.size()));

  const double memory = kWindowByte * bits / 8 + kNewByte * real(blocking.window_bytes());
  const bool divides = blocking.tiers.sieving > kMaxVectorBucketPrime;
  const double divided_primes =
      divides ? primes_up_to(blocking.tiers.sieving) - primes_up_to(kMaxVectorBucketPrime) : 0;
  return memory + windows * (bucket_primes * kBucketPrime + divided_primes * kDividePrime) +
         multiples * paid_part * tuning.processor->bucket_multiple;
}

// The arrays of SievingPrimes, and each worker's first and next multiples.
Footprint sieving_primes_footprint(const Candidate& candidate) {
  const Blocking& blocking = candidate.blocking;
  const Tiers& tiers = blocking.tiers;
  const Progression& shape = candidate.shapes.front();
  const u64 shapes = candidate.shapes.size();
  const auto array_up_to = [&](u64 limit) {
    return allocated_size(sizeof(u32) * saturating_cast(tabled_primes(candidate, limit)));
  };

  const u64 whole_array = array_up_to(tiers.l3);
  const u64 all_primes = sizeof(u32) * saturating_cast(primes_up_to(tiers.l3));
  const u64 crossing_arrays = whole_array * (shape.starts_at_zero() ? 1 : shape.tabled_members() == 1 ? 2 : 3);
  const u64 wheel_tables = sizeof(u32) * (shapes * blocking.wheel + 3 * blocking.planes);

  const u64 kept_limit = tiers.keeps_little ? tiers.tile : tiers.block;
  const u64 kept_array = kept_limit < tiers.l3 ? array_up_to(kept_limit) : whole_array;
  return {.shared = shapes * (all_primes + crossing_arrays) + wheel_tables,
          .per_worker = shapes * (1 + shape.shifts().size()) * kept_array};
}

// The bits that a worker sieves or reads.
u64 worker_bitmap_bytes(const Candidate& candidate) {
  const Blocking& blocking = candidate.blocking;
  const u64 plane_bytes = sizeof(u32) * plane_words(std::min(blocking.segment_rows, candidate.rows()));
  if (candidate.counts_planes()) return blocking.has_windows() ? 0 : allocated_size(plane_bytes);

  // The planes, a bitmap of their size, and a filter's copy of that.
  const bool has_one_plane = blocking.wheel == 2 && candidate.shapes.front().is_plain();
  if (has_one_plane) return 2 * plane_bytes;
  return 8 * plane_bytes * (candidate.filtered ? 3 : 2);
}

}  // namespace

// Tasks never take quite the same time, and a slow core may take the last one.
double task_times(const Candidate& candidate, u64 tasks) {
  constexpr double kUsualWait = 0.3;
  constexpr double kWaitForSlowCore = 2;
  const double each = real(tasks) / candidate.workers;
  if (candidate.workers == 1) return each;
  return candidate.mixed_cores ? each + kWaitForSlowCore : std::max(std::ceil(each), each + kUsualWait);
}

double task_overhead_rows(const Candidate& candidate) {
  constexpr double kPaddingRows = 8.0 * kPlaneStep;
  constexpr double kRowsPerPrime = 2;
  return kPaddingRows + kRowsPerPrime * primes_up_to(candidate.blocking.tiers.l3);
}

// A prime that keeps its multiple has itself, its step, and its first and next multiples read for each plane.
bool is_keeping_slower(const Candidate& candidate, const Tuning& tuning) {
  constexpr double kBytesPerPrime = 4 * sizeof(u32);
  const Tiers& tiers = candidate.blocking.tiers;
  if (tiers.block == tiers.tile) return false;
  return member_primes(candidate, tiers.block) * kBytesPerPrime > real(tuning.processor->l3_bytes);
}

double reading_cost(const Candidate& candidate) {
  return candidate.query->reading_nanoseconds * real(candidate.terms.size()) *
         real(candidate.shapes[0].modulus);
}

Cost cost_of(const Candidate& candidate, const Tuning& tuning) {
  const double bits = real(candidate.rows()) * real(candidate.blocking.planes);
  Cost cost = preparing_cost(candidate);
  cost.parallel += planes_cost(candidate, tuning) + finishing_cost(candidate, bits);
  cost.parallel += reading_cost(candidate);
  if (candidate.filtered) cost.parallel += filtering_cost(candidate);
  if (candidate.is_thinned()) cost.parallel += gap_testing_cost(candidate);
  if (candidate.blocking.has_windows()) cost.parallel += windows_cost(candidate, tuning, bits);
  return cost;
}

Footprint footprint_of(const Candidate& candidate, const Tuning& tuning) {
  const Blocking& blocking = candidate.blocking;
  const u64 segment_terms = std::min(blocking.segment_rows * blocking.wheel, candidate.terms.size());
  const double segment_numbers = real(segment_terms) * real(candidate.shapes.front().modulus);

  Footprint memory = sieving_primes_footprint(candidate);
  memory.per_worker += worker_bitmap_bytes(candidate);
  memory.per_slot = appended_size(saturating_cast(segment_numbers * candidate.result_density));
  if (blocking.has_windows())
    memory.shared += allocated_size(sizeof(u32) * plane_spacing(blocking.window_rows) * blocking.planes);
  if (blocking.bucket_passes != 0)
    memory = memory + BucketSieve::footprint(tuning, blocking, candidate.workers);
  return memory + candidate.query->memory;
}

}  // namespace sievekit::detail::inline sieve_layer
