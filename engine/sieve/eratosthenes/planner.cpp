// The planner of `eratosthenes-blocked`, which sieves completely, and of `sieve`, which may also test primality
// or take the pattern search. For `search` it always takes that, if there is a pattern.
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
// It has layout.cpp size each such candidate for the workers and the budget, and keeps the one that cost.cpp
// prices lowest.
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

#include "base/errors.hpp"
#include "sieve/eratosthenes/blocked.hpp"
#include "sieve/eratosthenes/bucket_sieve.hpp"
#include "sieve/eratosthenes/layout.hpp"
#include "sieve/patterns/search.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

// A stage ends at this many times its start, so its sieving primes are at most four times too many.
constexpr u64 kStageGrowth = 16;
constexpr u64 kMaxL3Limit = u64{1} << 29;  // the kernels work in 32 bits
// A byte of a bitmap holds one row of at most so many planes.
constexpr u64 kMaxListedPlanes = 8;
// The sieving limits that are tried begin here, and grow by this factor. The cost is flat around its minimum.
constexpr u64 kMinSievingLimit = 256;
constexpr u64 kSievingLimitGrowth = 4;

// Lower is better: a candidate must fit, and then be cheap.
struct Rank {
  bool is_too_large;
  double cost;  // the time, or the memory if it is too large

  bool operator<(const Rank& other) const {
    return std::tie(is_too_large, cost) < std::tie(other.is_too_large, other.cost);
  }
};

enum class Freedom { sieve_completely, take_cheapest, always_search };

class StagePlanner {
 public:
  StagePlanner(const Query& query, const Resources& machine, Freedom freedom)
      : query_(query),
        machine_(machine),
        tuning_(machine.tuning),
        may_test_(freedom != Freedom::sieve_completely),
        must_search_(freedom == Freedom::always_search),
        shapes_(query.pattern, query.frame),
        all_primes_{.frame = query.frame} {}

  // Adds the stages for a range of first members.
  void plan(Range range, SievePlan& stages) {  // NOLINT(misc-no-recursion): the rest is far narrower
    if (query_.pattern == nullptr) return add_plain_stage(range, stages);

    const Progression numbers = Progression::class_of(*query_.pattern, query_.frame);
    const Range terms = numbers.terms(range);
    if (terms.empty()) return;
    range = {numbers.number(terms.first), numbers.number(terms.last)};
    if (shapes_.all().empty()) return add_plain_stage(head_of(range, tiers_for(tuning_, 0, 0, 0)), stages);

    Candidate best = choose(range, shapes_.all().size() <= kMaxPlaneShapes);
    if (const std::optional<SieveStage> search = better_search(range)) {
      add_plain_stage(range.below(search->range.first), stages);
      stages.push_back(*search);
      if (const Range rest = range.above(search->range.last); !rest.empty()) plan(rest, stages);
      return;
    }
    if (const Range head = head_of(range, best.blocking.tiers); !best.filtered && !head.empty()) {
      add_plain_stage(head, stages);
      range = range.above(head.last);
      best.terms = numbers.terms(range);
    }
    if (!best.terms.empty()) stages.push_back(stage_of(best, tuning_, range));
  }

 private:
  // It sieves all primes, and filters them if there is a pattern.
  void add_plain_stage(Range range, SievePlan& stages) {
    if (!range.empty()) stages.push_back(stage_of(choose(range, false), tuning_, range));
  }

  // The search of all but the head of a range, if it beats the best candidate for the whole.
  std::optional<SieveStage> better_search(Range range) {
    // Planning it takes about as long as setting it up.
    const bool is_worth_pricing = best_rank_.is_too_large || best_.nanoseconds > 8 * kMinSearchNanoseconds;
    if (!must_search_ && !(may_test_ && is_worth_pricing)) return std::nullopt;
    // Like a pre-sieve, it takes all its primes, however small a member is.
    constexpr u64 kLimit = kMaxSearchLimit;
    const Range head =
        head_of(range, {.presieve = kLimit, .tile = kLimit, .block = kLimit, .l3 = kLimit, .sieving = kLimit});
    const Range rest = head.empty() ? range : range.above(head.last);
    if (shapes_.all()[0].terms(rest).empty()) return std::nullopt;
    SieveStage search = plan_search(query_, shapes_.all(), rest, machine_);
    const bool fits = search.memory_bytes() <= machine_.memory;
    const double nanoseconds = search.nanoseconds * real(rest.size()) / real(search.range.size());
    const bool is_sooner = nanoseconds < best_.nanoseconds;
    if (must_search_ || (fits && (best_rank_.is_too_large || is_sooner))) return search;
    return std::nullopt;
  }

  // A pattern's planes cannot show a match with a member that is a sieving prime or divides the modulus. This
  // is the part of the range in which such a match could begin.
  [[nodiscard]] Range head_of(Range range, const Tiers& tiers) const {
    const Pattern& pattern = *query_.pattern;
    const auto part_up_to = [&](u128 last) { return range & query_.frame.offsets({0, last}); };
    if (!pattern.has_forms())
      return part_up_to(
          std::max(tiers.sieving, pattern.residue() != 0 ? pattern.residue() : pattern.modulus()));
    const Progression forms = Progression::of(pattern, query_.frame)[0];
    u128 last = 0;
    for (size_t member = 0; member < pattern.members(); ++member) {
      const u64 sieving_limit = std::min(tiers.sieving, forms.root_of(member, range.last));
      const u64 largest_hidden =
          std::max({sieving_limit, tiers.presieve, u64{Pattern::kMaxMembers}, pattern.modulus()});
      last = std::max(last, forms.last_with_member_up_to(member, largest_hidden));
    }
    return part_up_to(last);
  }

  Candidate choose(Range range, bool may_use_own_planes) {
    best_rank_ = {true, HUGE_VAL};
    try_uses(candidate_for(query_, {&all_primes_, 1}, query_.pattern != nullptr, range, machine_));
    if (may_use_own_planes) try_uses(candidate_for(query_, shapes_.all(), false, range, machine_));
    return best_;
  }

  // Classes can be counted from the matches, or else as planes.
  void try_uses(Candidate candidate) {
    try_wheels(candidate);
    const auto* const classes = query_.request_as<ClassRequest>();
    candidate.counts_classes = classes != nullptr && !candidate.filtered &&
                               (candidate.shapes[0].modulus == 1 || classes->modulus == 1);
    if (candidate.counts_classes) try_wheels(candidate);
  }

  // Each plane lies in one class if the modulus divides the wheel. For that, the wheel can take higher powers
  // of its primes.
  void try_class_planes(Candidate candidate) {
    Blocking& blocking = candidate.blocking;
    const u64 modulus = query_.request_as<ClassRequest>()->modulus;
    const u64 stretch = modulus / std::gcd(modulus, blocking.wheel);
    if (stretch > kMaxWheel / blocking.wheel) return;
    u64 foreign_part = stretch;
    while (std::gcd(foreign_part, blocking.wheel) != 1) foreign_part /= std::gcd(foreign_part, blocking.wheel);
    if (foreign_part != 1) return;
    blocking.wheel *= static_cast<u32>(stretch);
    blocking.planes *= stretch;
    try_limits(candidate);
  }

  void try_wheels(Candidate candidate) {
    const Blocking& blocking = candidate.blocking;
    // The wheel 30 is always tried if windows are possible, because they need it.
    const u64 always_tried = candidate.root > tuning_.tile_limit ? 30 : 2;
    u64 primorial = 1;
    for (const u32 prime : kWheelPrimes) {
      grow_wheel(candidate);
      primorial *= prime;
      if (!candidate.counts_planes() && blocking.planes > kMaxListedPlanes) break;
      if (candidate.shapes[0].is_plain() && primorial == 6) continue;  // no bitmap is made from it
      const bool is_mostly_padding = candidate.rows() < kStepRows / 8;
      if (primorial > always_tried && is_mostly_padding) break;

      candidate.counts_classes ? try_class_planes(candidate) : try_limits(candidate);
      if (may_test_ && query_.request_as<GapRequest>() != nullptr && primorial == 30)
        try_fewer_planes(candidate);
    }
  }

  void try_fewer_planes(Candidate candidate) {
    while (--candidate.blocking.planes != 0) try_limits(candidate);
  }

  void try_limits(const Candidate& candidate) {
    const u64 root = candidate.root;
    if (root <= kMaxL3Limit) consider(with_limits(candidate, root, root), false);
    if (can_use_buckets(candidate)) {
      const u64 usual = tuning_.l3_limit;
      const u64 half = std::max<u64>(usual / 2, tuning_.block_limit);
      const u64 with_large_l3 = std::min(4 * usual, kMaxL3Limit);
      for (const u64 l3_limit : {usual, with_large_l3, half, u64{tuning_.block_limit}, u64{tuning_.tile_limit}})
        consider(with_limits(candidate, std::max<u64>(l3_limit, kDroppedFactors.back()), root), true);
      if (candidate.is_thinned() && root <= kMaxL3Limit) consider(with_limits(candidate, root, root), true);
    }
    if (may_test_) try_stopping_short(candidate);
  }

  // As the sieving limit rises, the cost falls and then rises.
  void try_stopping_short(const Candidate& candidate) {
    const u64 end = std::min(candidate.root, kMaxL3Limit);
    double last_cost = HUGE_VAL;
    for (u64 limit = kMinSievingLimit; kSievingLimitGrowth * limit < end; limit *= kSievingLimitGrowth) {
      const double cost = consider(with_limits(candidate, limit, limit), false);
      if (cost > last_cost) return;
      last_cost = cost;
    }
  }

  [[nodiscard]] bool can_use_buckets(const Candidate& candidate) const {
    const u32 wheel = candidate.blocking.wheel;
    const bool kernel_knows_wheel = wheel == 30 || wheel == 210 || wheel == 2310;
    const bool is_above_its_primes =
        candidate.terms.first > saturating_add(candidate.root, kStepRows);  // or it would cross them off
    return candidate.root > tuning_.tile_limit && candidate.root <= kMaxBucketPrime &&
           candidate.shapes[0].is_plain() && is_above_its_primes && kernel_knows_wheel &&
           BucketSieve::max_rows(tuning_, wheel) != 0;
  }

  [[nodiscard]] Candidate with_limits(Candidate candidate, u64 l3_limit, u64 sieving_limit) const {
    candidate.blocking.tiers = tiers_for(tuning_, candidate.shapes[0].offsets.size(), l3_limit, sieving_limit);
    return candidate;
  }

  // Fits a candidate to the machine, and keeps it if it is the best so far. Returns its cost on one worker.
  double consider(Candidate candidate, bool has_windows) {
    lay_out(candidate, machine_, has_windows, kMax64);
    const Cost alone = cost_of(candidate, tuning_);
    candidate.nanoseconds = alone.serial + alone.parallel;
    const double worthwhile_helpers = alone.parallel / (kNanosecondsPerNumber * real(tuning_.thread_grain));
    const auto wanted = static_cast<unsigned>(std::min(1 + worthwhile_helpers, real(machine_.threads)));

    // Under a tight budget, fewer workers leave room for wider windows.
    for (unsigned workers = wanted; workers != 0; workers = workers * 3 / 4) {
      if (best_rank_ < Rank{false, candidate.nanoseconds}) break;  // sharing work only adds to it
      candidate.workers = workers;
      if (wanted > 1) lay_out(candidate, machine_, has_windows, kMax64);
      const u64 ideal_rows = held_rows(candidate);
      const u64 bytes = shrink_to_budget(candidate, has_windows);
      const bool fits = bytes <= machine_.memory;
      const bool has_shrunk = held_rows(candidate) != ideal_rows;

      const Cost cost = wanted == 1 && !has_shrunk ? alone : cost_of(candidate, tuning_);
      const double wall_time = cost.serial + cost.parallel / workers;
      // Times the workers wanted, so that one which wants few is not beaten by one that keeps many busy.
      const Rank rank = fits ? Rank{false, wanted * wall_time} : Rank{true, real(bytes)};
      if (rank < best_rank_) {
        best_rank_ = rank;
        best_ = candidate;
      }
      if (fits && !has_shrunk) break;
    }
    return candidate.nanoseconds;
  }

  // The rows of each plane that are in memory at once.
  static u64 held_rows(const Candidate& candidate) {
    const Blocking& blocking = candidate.blocking;
    return blocking.has_windows() ? blocking.window_rows : blocking.segment_rows;
  }

  // Takes an eighth off those rows until the candidate fits or cannot shrink, and returns its bytes.
  u64 shrink_to_budget(Candidate& candidate, bool has_windows) const {
    for (u64 rows = held_rows(candidate);;) {
      const u64 bytes = footprint_of(candidate, tuning_).total(candidate.workers);
      if (bytes <= machine_.memory || rows <= kStepRows) return bytes;
      rows = std::min(rows, held_rows(candidate)) * 7 / 8;
      lay_out(candidate, machine_, has_windows, rows);
    }
  }

  const Query& query_;
  const Resources& machine_;
  const Tuning& tuning_;
  bool may_test_;
  bool must_search_;
  Shapes shapes_;
  Progression all_primes_;
  Candidate best_{};
  Rank best_rank_{};
};

// Stages end on this grid, so that their segments all lie on one.
constexpr u64 kGridWidth = 30 * Segment::kGridBytes;

// Where the stage ends that begins the rest of a range.
u64 stage_end(Range rest, const Tuning& tuning, Frame frame) {
  // Up to the square of this, the sieving primes take little memory, so there is nothing to gain from more
  // stages.
  const u64 low_root = std::max(4 * u64{tuning.tile_limit}, kMinSievingLimit);
  const u64 low_end = low_root * low_root;
  const u128 first = frame.number(rest.first);
  if (first > kMax64) return rest.last;  // no range is wide enough to grow so much
  const u64 end = frame.offsets({first, first <= low_end / 2 ? low_end : first * kStageGrowth}).last;

  const u64 origin = round_down(rest.first, 30);
  if (end >= rest.last || end - origin < kGridWidth) return end;
  return origin + round_down(end - origin, kGridWidth) - 1;
}

void add_stages(StagePlanner& planner, Range rest, const Tuning& tuning, Frame frame, SievePlan& stages) {
  while (!rest.empty()) {
    const Range range = rest.up_to(stage_end(rest, tuning, frame));
    planner.plan(range, stages);
    rest = rest.above(range.last);
  }
}

double nanoseconds_of(const SievePlan& stages) {
  double nanoseconds = 0;
  for (const SieveStage& stage : stages) nanoseconds += stage.nanoseconds;
  return nanoseconds;
}

// High up, a stage gives nothing until a whole window or a wide segment is done. These narrow stages go before
// it, each kStageGrowth times as wide as the last, for as long as they add little to the time of the `whole`
// plan.
SievePlan leading_stages(StagePlanner& planner, const SievePlan& whole) {
  constexpr double kMaxUnnoticedWait = 5e7;
  constexpr double kMaxAddedShare = 0.02;
  const SieveStage& first = whole.front();
  const u64 steps = first.blocking.has_windows() || first.search ? first.rounds : first.segments.count();
  if (first.nanoseconds / real(steps) < kMaxUnnoticedWait) return {};

  SievePlan leading;
  Range rest = first.range;
  for (u64 width = kGridWidth; width < first.range.size() / steps / 2; width *= kStageGrowth) {
    const Range range = rest.up_to(round_down(rest.first, 30) + width - 1);
    SievePlan longer = leading;
    planner.plan(range, longer);
    if (nanoseconds_of(longer) > kMaxAddedShare * nanoseconds_of(whole)) break;
    leading = std::move(longer);
    rest = rest.above(range.last);
  }
  return leading;
}

template <Freedom kFreedom>
SievePlan plan_blocked(const Query& query, const Resources& machine) {
  if (kFreedom == Freedom::sieve_completely && query.pattern != nullptr && query.pattern->has_forms() &&
      Progression::of(*query.pattern, query.frame)[0].largest_member(query.range.last) > kMax64)
    reject("eratosthenes-blocked cannot sieve a form beyond 2^64-1; use the algorithm sieve");
  StagePlanner planner(query, machine, kFreedom);
  SievePlan whole;
  add_stages(planner, query.firsts(), machine.tuning, query.frame, whole);
  if (!query.starts_small || whole.empty()) return whole;

  SievePlan stages = leading_stages(planner, whole);
  if (stages.empty()) return whole;
  add_stages(planner, query.firsts().above(stages.back().range.last), machine.tuning, query.frame, stages);
  return stages;
}

std::unique_ptr<Sieve> open_stage(Job& job, const Query& query, const SieveStage& stage) {
  return stage.search ? open_search(job, query, stage) : open_blocked(job, query, stage);
}

}  // namespace

const Variant kCheapestSieve{"sieve",    "the cheapest method that visits every number",
                             true,       plan_blocked<Freedom::take_cheapest>,
                             open_stage, kMax128};
const Variant kPatternSearch{"search",   "for patterns: a large wheel, repeating buffers and a primality test",
                             true,       plan_blocked<Freedom::always_search>,
                             open_stage, kMax128};
const Variant kEratosthenesBlocked{"eratosthenes-blocked",
                                   "wheel planes, L1 and L2 blocking, vector kernels",
                                   true,
                                   plan_blocked<Freedom::sieve_completely>,
                                   open_blocked,
                                   kFirstUnproved - 1};

}  // namespace sievekit::detail::inline sieve_layer
