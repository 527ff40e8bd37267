// The planner of `sieve` and `eratosthenes-blocked`, which differ in that only `sieve` may test primality.
//
// A range is cut into stages, each of which is planned for its own square root. So a vast range starts at once
// and in little memory. For each stage the planner tries these choices:
//
//   progression    the pattern's own, or all primes with the matches filtered out afterwards;
//   wheel          a larger one has fewer bits but shorter planes, and each plane pays for every sieving prime;
//   planes         for large gaps, only some of the wheel's;
//   sieving limit  the square root, or less with the survivors tested;
//   L3 limit       with windows, the primes above it go through buckets.
//
// It fits each such candidate to the workers and the budget, and keeps the one that cost.cpp prices lowest.
#include <tuple>

#include "sieve/eratosthenes/blocked.hpp"
#include "sieve/eratosthenes/bucket_sieve.hpp"
#include "sieve/eratosthenes/cost.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail {
namespace {

constexpr u64 kStageGrowth = 16;
constexpr u64 kMaxL3Limit = u64{1} << 29;  // the kernels work in 32 bits
constexpr u64 kStepRows = u64{8} * kPlaneStep;

// A window this many times as wide as the largest sieving prime spends under a tenth of its time on sieving the
// sieving primes and finding their first multiples.
constexpr u64 kWidthPerRoot = 16;

// A counting task takes about a millisecond, so 128 workers rarely meet at the executor's lock. Short ranges
// get smaller tasks, so that the workers finish together.
constexpr u64 kTaskBits = u64{1} << 22;
constexpr u64 kTasksPerWorker = 32;

// What the results in all the slots may take together.
constexpr u64 kSlotsBytes = 256 * kMiB;

constexpr u64 kGridRows = Segment::kGridBytes;

// Up to so many workers, their own memory and their waits between phases hardly count.
constexpr u64 kFewWorkers = 4;

class StagePlanner {
 public:
  StagePlanner(const Query& query, const Resources& machine, bool may_test)
      : query_(query),
        machine_(machine),
        tuning_(machine.tuning),
        may_test_(may_test),
        shapes_(query.pattern) {}

  // Adds the stages for a range of first members.
  void plan(Range range, SievePlan& stages) {
    if (query_.pattern == nullptr) return stages.push_back(stage_of(choose(range, false), range));
    const Progression numbers{query_.pattern->modulus(), query_.pattern->residue()};
    const Range terms = numbers.terms(range);
    if (terms.empty()) return;
    range = {numbers.number(terms.first), numbers.number(terms.last)};

    // A pattern's planes cannot show a match with a member that is a sieving prime or divides the modulus. So
    // the head of the range is always filtered.
    const auto add_head = [&](u64 limit) {
      const bool has_forms = query_.pattern->has_forms();
      limit = std::max(limit, numbers.residue != 0 && !has_forms ? numbers.residue : numbers.modulus);
      const Range head =
          range.up_to(saturating_add(limit, has_forms ? Progression::of(*query_.pattern)[0].shortfall() : 0));
      if (!head.empty()) stages.push_back(stage_of(choose(head, false), head));
      return head.empty() ? range : range.above(head.last);
    };
    if (shapes_.all().empty()) return static_cast<void>(add_head(Pattern::kMaxMembers));
    Candidate best = choose(range, true);
    if (!best.filtered) {
      range = add_head(best.blocking.tiers.sieving);
      best.terms = numbers.terms(range);
    }
    if (!best.terms.empty()) stages.push_back(stage_of(best, range));
  }

 private:
  // Lower is better: a candidate must fit, then obey the choices that the tuning forces, and then be cheap.
  using Rank = std::tuple<bool, int, double>;

  Candidate choose(Range range, bool own_planes) {
    static constexpr std::array<Progression, 1> kAllPrimes{};
    const double density = query_.result_density(range, machine_);
    best_rank_ = {true, 0, HUGE_VAL};
    try_wheels({&query_, kAllPrimes, query_.pattern != nullptr, range, isqrt(range.last), density,
                machine_.mixed_cores});
    if (own_planes) {
      try_wheels({&query_, shapes_.all(), false, shapes_.all()[0].terms(range),
                  isqrt(shapes_.all()[0].largest_member(range.last)), density, machine_.mixed_cores});
    }
    return best_;
  }

  void try_wheels(Candidate candidate) {
    Blocking& blocking = candidate.blocking;
    std::array<u64, 2> planes{1, candidate.shapes.size() - 1};  // by shape
    u64 primorial = 1;
    for (const u32 prime : kWheelPrimes) {
      ++blocking.wheel_primes;
      primorial *= prime;
      if (candidate.shapes[0].modulus % prime != 0) {
        blocking.wheel *= prime;
        for (size_t i = 0; i < candidate.shapes.size(); ++i)
          planes[i] *= prime - std::popcount(candidate.shapes[i].crossed_terms(prime));
      }
      blocking.planes = planes[0] + planes[1];
      if (!candidate.counts_planes() && blocking.planes > 8) break;    // a bitmap has eight bits to a row
      if (candidate.shapes[0].is_plain() && primorial == 6) continue;  // no bitmap is made from it
      // Planes are padded to kStepRows, so a wheel stops growing once they are far shorter than that. The wheel
      // 30 is always tried if windows are possible, because they need it.
      const u64 always_tried = std::max(tuning_.wheel, candidate.root > tuning_.tile_limit ? 30U : 2U);
      if (primorial > always_tried && candidate.rows() < kStepRows / 8) break;
      forced_wheel_missed_ = tuning_.wheel != 0 && (primorial != tuning_.wheel || candidate.filtered);
      try_limits(candidate);
      if (may_test_ && query_.min_gap != 0 && primorial == 30) try_fewer_planes(candidate);
    }
  }

  void try_fewer_planes(Candidate candidate) {
    while (--candidate.blocking.planes != 0) try_limits(candidate);
  }

  void try_limits(Candidate candidate) {
    const u64 root = candidate.root;
    const auto with_limits = [&](u64 l3_limit, u64 sieving_limit, bool windows) {
      candidate.blocking.tiers =
          tiers_for(tuning_, candidate.shapes[0].offsets.size(), l3_limit, sieving_limit);
      return consider(candidate, windows);
    };
    if (root <= kMaxL3Limit) with_limits(root, root, false);

    // The bucket sieve would cross off its own primes, so it needs a range above them. Its kernel knows three
    // wheels.
    const u32 wheel = candidate.blocking.wheel;
    if (root > tuning_.tile_limit && candidate.shapes[0].is_plain() &&
        candidate.terms.first > root + kStepRows && (wheel == 30 || wheel == 210 || wheel == 2310) &&
        BucketSieve::max_rows(tuning_, wheel) != 0) {
      for (const u64 limit : {tuning_.l3_limit, std::max(tuning_.l3_limit / 2, tuning_.block_limit),
                              tuning_.block_limit, tuning_.tile_limit})
        with_limits(limit, root, true);
      if (candidate.is_thinned() && root <= kMaxL3Limit) with_limits(root, root, true);
    }

    if (!may_test_) return;
    if (tuning_.sieving_limit != 0)
      return static_cast<void>(with_limits(root, std::min<u64>(tuning_.sieving_limit, root), false));
    // As the limit rises, the cost falls and then rises.
    double last_cost = HUGE_VAL;
    for (u64 limit = 256; 4 * limit < std::min(root, kMaxL3Limit); limit *= 4) {
      const double cost = with_limits(limit, limit, false);
      if (cost > std::exchange(last_cost, cost)) break;
    }
  }

  // Fits a candidate to the machine, and keeps it if it is the best so far. Returns its cost on one worker.
  double consider(Candidate candidate, bool windows) {
    lay_out(candidate, windows, kMax64);
    const Cost alone = cost_of(candidate, tuning_);
    const double worth = alone.parallel / (kNanosecondsPerNumber * real(tuning_.thread_grain));
    const auto wanted = static_cast<unsigned>(std::min(1 + worth, real(machine_.threads)));
    // Under a tight budget, fewer workers leave room for wider windows.
    for (unsigned workers = wanted; workers != 0; workers = workers * 3 / 4) {
      if (Rank(false, 0, alone.serial + alone.parallel) > best_rank_) break;  // sharing work only adds to it
      candidate.workers = workers;
      if (wanted > 1) lay_out(candidate, windows, kMax64);
      const auto bytes = [&] { return footprint_of(candidate, tuning_).total(workers); };
      const auto size = [&] {
        return windows ? candidate.blocking.window_rows : candidate.blocking.segment_rows;
      };
      const u64 full_size = size();
      u64 needed = bytes();
      for (u64 rows = full_size; needed > machine_.memory && rows > kStepRows; needed = bytes()) {
        rows = std::min(rows, size()) * 7 / 8;
        lay_out(candidate, windows, rows);
      }
      const Cost cost = wanted == 1 && size() == full_size ? alone : cost_of(candidate, tuning_);
      candidate.nanoseconds = alone.serial + alone.parallel;
      // The wall time, times the workers wanted. The set-up is serial.
      const double time = wanted * (cost.serial + cost.parallel / workers);
      const Rank rank = needed <= machine_.memory ? Rank(false, forced_choices_missed(candidate), time)
                                                  : Rank(true, 0, real(needed));
      if (rank < best_rank_) std::tie(best_rank_, best_) = std::tie(rank, candidate);
      if (needed <= machine_.memory && size() == full_size) break;
    }
    return alone.serial + alone.parallel;
  }

  [[nodiscard]] int forced_choices_missed(const Candidate& candidate) const {
    const Tiers& tiers = candidate.blocking.tiers;
    const bool window = tuning_.window != 0 && candidate.shapes[0].is_plain() &&
                        candidate.root > tuning_.tile_limit && candidate.blocking.window_rows == 0;
    const bool limit =
        tuning_.sieving_limit != 0 && tuning_.sieving_limit < candidate.root && tiers.sieving >= candidate.root;
    return (forced_wheel_missed_ ? 1 : 0) + (window ? 1 : 0) + (limit ? 1 : 0);
  }

  // The rows of a plane that are best sieved at once: as many as the cache of its highest tier holds. Primes
  // above the tuning's L3 limit get up to four L3 blocks, if that leaves half of L3 to the primes
  // themselves.
  [[nodiscard]] u64 rows_at_once(const Candidate& candidate) const {
    const u64 limit = candidate.blocking.tiers.l3;
    if (limit <= tuning_.tile_limit) return tuning_.tile_rows();
    if (limit <= tuning_.block_limit) return tuning_.block_rows();
    const u64 l3_blocks = limit <= tuning_.l3_limit ? 1 : machine_.l3_share / 2 / tuning_.l3_block_bytes;
    return tuning_.l3_block_rows() * std::clamp<u64>(l3_blocks, 1, 4);
  }

  // Cuts each plane of so many rows into tasks of at most `max_rows`. Every task pays for all the sieving
  // primes, but the workers stand idle while the last tasks end, so this seeks the number that is done soonest.
  [[nodiscard]] static u64 task_rows(const Candidate& candidate, u64 rows, u64 max_rows) {
    const u64 fewest = ceil_div(rows, max_rows);
    if (candidate.workers == 1) return ceil_div(rows, fewest);
    const u64 planes = candidate.blocking.planes;
    const double overhead = task_overhead_rows(candidate);
    const auto time = [&](u64 parts) {
      return task_times(candidate, saturating_mul(planes, parts)) * (real(rows) / real(parts) + overhead);
    };
    u64 best = fewest;
    const u64 least_each = ceil_div(saturating_mul(fewest, planes), candidate.workers);
    for (u64 each = least_each; each < least_each + 8; ++each) {  // the tasks for each worker
      const u64 parts = std::max(saturating_mul(each, candidate.workers) / planes, fewest);
      if (time(parts) < time(best)) best = parts;
    }
    return ceil_div(rows, best);
  }

  // The rows of a segment whose matches are listed. With many workers it is shorter, so that the results in all
  // the slots keep to a fixed size.
  [[nodiscard]] u64 listed_rows(const Candidate& candidate) const {
    const Progression& shape = candidate.shapes[0];
    const u64 most =
        shape.is_plain() ? max_segment_rows(tuning_) : std::min(rows_at_once(candidate), kSegmentBytes);
    const double row_bytes = candidate.result_density * real(candidate.blocking.wheel) * real(shape.modulus);
    const u64 slot_bytes = std::bit_floor(kSlotsBytes / slot_count(candidate.workers));  // whole huge pages
    const u64 affordable = saturating_cast(0.85 * real(slot_bytes) / (row_bytes + 1e-9));
    return std::min(most, std::max(round_down(affordable, kGridRows), kGridRows));
  }

  // Sizes the segments, the tasks and any window. `max_rows` limits the window, or else the segments.
  void lay_out(Candidate& candidate, bool windows, u64 max_rows) const {
    Blocking& blocking = candidate.blocking;
    const u64 workers = candidate.workers;
    const u64 rows = candidate.rows();
    blocking.tiers.keeps_little =
        workers > kFewWorkers && (windows || blocking.tiers.l3 > blocking.tiers.block);
    const auto even = [](u64 total, u64 max_part, u64 min_parts) {
      return ceil_div(total, std::max(ceil_div(total, max_part), min_parts));
    };
    if (windows) {
      const u64 busy_rows = ceil_div(workers, blocking.planes) * rows_at_once(candidate);
      const u64 width_per_root = candidate.is_thinned() ? kWidthPerRoot * 3 / 4 : kWidthPerRoot;
      const u64 ideal =
          tuning_.window != 0
              ? ceil_div(tuning_.window, blocking.wheel)
              : std::max(round_up(width_per_root * candidate.root / blocking.wheel, tuning_.block_rows()),
                         busy_rows);
      const u64 widest = std::min({ideal, rows, max_rows, BucketSieve::max_rows(tuning_, blocking.wheel)});
      blocking.segment_rows =
          std::min(widest, candidate.counts_planes() ? tuning_.block_rows() : listed_rows(candidate));
      // As many windows as that takes, but of one size.
      const u64 even_rows = even(rows, round_down(widest, blocking.segment_rows), 1);
      blocking.window_rows = widest == rows ? rows : round_up(even_rows, blocking.segment_rows);
      blocking.task_rows =
          round_up(task_rows(candidate, blocking.window_rows, rows_at_once(candidate)), kStepRows);
      blocking.bucket_passes = BucketSieve::passes(tuning_, blocking, candidate.workers);
      blocking.bucket_sets = workers > kFewWorkers && blocking.bucket_passes != 0 ? 2 : 1;
    } else if (candidate.counts_planes()) {
      blocking.segment_rows = task_rows(candidate, rows, std::min(rows_at_once(candidate), max_rows));
    } else {
      const u64 most = std::min(listed_rows(candidate), max_rows);
      blocking.segment_rows = even(rows, most, slot_count(candidate.workers));
      if (blocking.segment_rows > kGridRows && blocking.segment_rows < rows)
        blocking.segment_rows = round_down(std::min(blocking.segment_rows + kGridRows / 2, most), kGridRows);
    }
    const u64 balanced =
        workers == 1 ? kMax64
                     : ceil_div(rows, blocking.segment_rows) * blocking.planes / (kTasksPerWorker * workers);
    blocking.planes_per_task =
        candidate.counts_planes()
            ? std::clamp<u64>(std::min(kTaskBits / blocking.segment_rows, balanced), 1, blocking.planes)
            : blocking.planes;
  }

  [[nodiscard]] SieveStage stage_of(const Candidate& candidate, Range range) const {
    const Blocking& blocking = candidate.blocking;
    SieveStage stage{{method_of(candidate), candidate.workers, footprint_of(candidate, tuning_)},
                     range,
                     {candidate.terms, blocking.segment_rows * blocking.wheel, blocking.wheel},
                     ceil_div(blocking.planes, blocking.planes_per_task),
                     candidate.filtered,
                     candidate.is_thinned(),
                     blocking};
    stage.nanoseconds = candidate.nanoseconds;
    u64 segments = stage.segments.count();
    u64 work = range.size();
    if (blocking.window_rows != 0) {
      stage.rounds = ceil_div(candidate.rows(), blocking.window_rows);
      segments = ceil_div(blocking.window_rows, blocking.segment_rows);
      work /= stage.rounds;
      stage.spare_tasks = (stage.rounds * segments - stage.segments.count()) * stage.tasks_per_segment;
      add_window_phases(stage, std::exchange(work, 0));  // reading a window takes little time
    }
    const u64 results = saturating_cast(2 * candidate.result_density * real(range.size() / stage.rounds));
    stage.phases.push_back({blocking.window_rows != 0 ? "read segments" : "sieve segments",
                            segments * stage.tasks_per_segment, work,
                            saturating_add(blocking.window_rows * blocking.planes / 8, results)});
    return stage;
  }

  void add_window_phases(SieveStage& stage, u64 work) const {
    const Blocking& blocking = stage.blocking;
    const u64 passes = std::max<u64>(blocking.bucket_passes, 1);
    const u64 pass_work = blocking.bucket_passes != 0 ? work / 2 / passes : 0;
    const u64 window_bytes = blocking.window_rows * blocking.planes / 8;
    const u64 pass_bytes =
        saturating_cast(4 * BucketSieve::multiples(blocking, real(blocking.window_rows * blocking.wheel))) /
        passes;
    for (u64 number = 0; number < WindowPhase::count(blocking); ++number) {
      const auto [fill, empty] = WindowPhase::of(blocking, number);
      Phase phase{"fill buckets", 0};
      if (number == 0) {
        phase = {"sieve planes", ceil_div(blocking.window_rows, blocking.task_rows) * blocking.planes,
                 work - pass_work * passes, window_bytes};
      } else if (empty) {
        phase = {
            fill ? "fill and empty buckets" : "empty buckets",
            std::min<u64>(BucketSieve::blocks(tuning_, blocking), stage.workers == 1 ? 1 : 8 * stage.workers),
            pass_work, 2 * (window_bytes + pass_bytes)};
      }
      phase.local_tasks = std::exchange(phase.tasks, phase.tasks + (fill ? stage.workers : 0));
      stage.phases.push_back(phase);
    }
  }

  static const char* method_of(const Candidate& candidate) {
    if (candidate.is_thinned()) return "some wheel planes, and a primality test in their gaps";
    if (candidate.blocking.bucket_passes != 0) return "wheel planes and a bucket sieve";
    if (candidate.blocking.tiers.sieving < candidate.root) return "wheel planes and a primality test";
    return candidate.blocking.window_rows != 0 ? "wheel planes in windows" : "wheel planes";
  }

  const Query& query_;
  const Resources& machine_;
  const Tuning& tuning_;
  bool may_test_;
  Shapes shapes_;
  bool forced_wheel_missed_ = false;
  Candidate best_{};
  Rank best_rank_;
};

template <bool kMayTest>
SievePlan plan_blocked(const Query& query, const Resources& machine) {
  // Up to here the sieving primes take little memory, so there is nothing to gain from more stages.
  const u64 low_limit = std::max(4 * u64{machine.tuning.tile_limit}, u64{256});
  const u64 low_end = low_limit * low_limit;
  StagePlanner planner(query, machine, kMayTest);
  SievePlan stages;
  for (Range rest = query.firsts(); !rest.empty();) {
    // The first stage of a low range ends at `low_end`. Every other ends at kStageGrowth times its start.
    u64 end = rest.first <= low_end / 2 ? low_end : saturating_mul(rest.first, kStageGrowth);
    if (const u64 origin = round_down(rest.first, 30); end < rest.last && end - origin >= (30 * kGridRows))
      end = origin + round_down(end - origin, (30 * kGridRows)) - 1;
    const Range range = rest.up_to(end);
    planner.plan(range, stages);
    rest = rest.above(range.last);
  }
  return stages;
}

}  // namespace

const Variant kCheapestSieve{"sieve", "the cheapest method that visits every number", true, plan_blocked<true>,
                             open_blocked};
const Variant kEratosthenesBlocked{"eratosthenes-blocked", "wheel planes, L1 and L2 blocking, vector kernels",
                                   true, plan_blocked<false>, open_blocked};

}  // namespace sievekit::detail
