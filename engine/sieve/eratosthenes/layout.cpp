#include "sieve/eratosthenes/layout.hpp"

#include <bit>
#include <cassert>

#include "arithmetic/primality.hpp"
#include "parallel/reader_clock.hpp"
#include "sieve/eratosthenes/bucket_sieve.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

// A window this many times as wide as the largest sieving prime spends under a tenth of its time on sieving the
// sieving primes and finding their first multiples.
constexpr u64 kWindowPerRoot = 16;
// Only some planes have multiples to cross off then, which makes a wider window pay less.
constexpr u64 kThinnedWindowPerRoot = 12;
// A counting task takes about a millisecond, so 128 workers rarely meet at the executor's lock. Short ranges
// get smaller tasks, so that the workers finish together.
constexpr u64 kTaskBits = u64{1} << 22;
constexpr u64 kTasksPerWorker = 32;
// What the results in all the slots may take together, and the part of a slot that the expected results may
// fill.
constexpr u64 kSlotsBytes = 256 * kMiB;
constexpr double kSlotFill = 0.85;
// A window is read in whole steps of the kernel that transposes it.
constexpr u64 kWindowReadingRows = 256;

// Up to so many workers, their own memory and their waits between phases hardly count.
constexpr u64 kFewWorkers = 4;
// A longer task would push the sieving primes out of L3.
constexpr u64 kMaxL3BlocksAtOnce = 4;
// Enough that the workers end a pass together, though each task begins with a block that nothing has
// prefetched.
constexpr u64 kEmptyingTasksPerWorker = 8;

// The size of as few equal parts as keep within `max_part`, but at least `min_parts`.
u64 even_size(u64 total, u64 max_part, u64 min_parts) {
  return ceil_div(total, std::max(ceil_div(total, max_part), min_parts));
}

// The rows of a plane that are best sieved at once: as many as the cache of its highest tier holds. Primes
// above the tuning's L3 limit get several L3 blocks, if that leaves half of L3 to the primes themselves. A
// worker whose share of L3 is less than one such block gets no more than its share.
u64 rows_at_once(const Candidate& candidate, const Resources& machine) {
  const Tuning& tuning = machine.tuning;
  const u64 limit = candidate.blocking.tiers.l3;
  if (limit <= tuning.tile_limit) return tuning.tile_rows();
  if (limit <= tuning.block_limit) return tuning.block_rows();
  if (machine.l3_share != 0 && machine.l3_share < tuning.l3_block_bytes)
    return tuning.block_rows() * std::max<u64>(machine.l3_share / tuning.block_bytes, 1);
  if (limit <= tuning.l3_limit) return tuning.l3_block_rows();
  const u64 l3_blocks = machine.l3_share / 2 / tuning.l3_block_bytes;
  return tuning.l3_block_rows() * std::clamp<u64>(l3_blocks, 1, kMaxL3BlocksAtOnce);
}

// Cuts each plane of so many rows into tasks of at most `max_rows`. Every task pays for all the sieving primes,
// but the workers stand idle while the last tasks end, so this seeks the number that is done soonest.
u64 task_rows(const Candidate& candidate, u64 rows, u64 max_rows) {
  constexpr u64 kTries = 8;  // with more tasks for each worker than that, the idle time is too short to matter
  const u64 fewest_parts = ceil_div(rows, max_rows);
  if (candidate.workers == 1) return ceil_div(rows, fewest_parts);

  const u64 planes = candidate.blocking.planes;
  const double overhead = task_overhead_rows(candidate);
  const auto time = [&](u64 parts) {
    const double one_task = real(rows) / real(parts) + overhead;
    return task_times(candidate, saturating_mul(planes, parts)) * one_task;
  };
  u64 best_parts = fewest_parts;
  const u64 fewest_each = ceil_div(saturating_mul(fewest_parts, planes), candidate.workers);
  for (u64 tasks_each = fewest_each; tasks_each < fewest_each + kTries; ++tasks_each) {
    const u64 parts = std::max(saturating_mul(tasks_each, candidate.workers) / planes, fewest_parts);
    if (time(parts) < time(best_parts)) best_parts = parts;
  }
  return ceil_div(rows, best_parts);
}

// The rows of a segment whose matches are listed. With many workers it is shorter, so that the results in all
// the slots keep to a fixed size.
u64 listed_rows(const Candidate& candidate, const Resources& machine) {
  const Progression& shape = candidate.shapes[0];
  u64 max_rows = shape.is_plain() ? max_segment_rows(machine.tuning)
                                  : std::min(rows_at_once(candidate, machine), kSegmentBytes);
  if (candidate.query->reading_nanoseconds != 0) {
    const u64 for_reader =
        saturating_cast(real(candidate.rows()) * kMaxReadingNanoseconds / reading_cost(candidate));
    max_rows = std::min(
        max_rows, std::max(for_reader, ceil_div(candidate.query->min_reading_width,
                                                saturating_mul(candidate.blocking.wheel, shape.modulus))));
  }
  const double row_bytes = candidate.result_density * real(candidate.blocking.wheel) * real(shape.modulus);
  if (row_bytes == 0) return max_rows;

  const u64 slot_bytes = std::bit_floor(kSlotsBytes / slot_count(candidate.workers));  // whole huge pages
  const u64 affordable = saturating_cast(kSlotFill * real(slot_bytes) / row_bytes);
  return std::min(max_rows, std::max(round_down(affordable, Segment::kGridBytes), Segment::kGridBytes));
}

u64 ideal_window_rows(const Candidate& candidate, const Resources& machine) {
  const Blocking& blocking = candidate.blocking;
  const u64 width = candidate.root * (candidate.is_thinned() ? kThinnedWindowPerRoot : kWindowPerRoot);
  const u64 rows_for_primes = round_up(width / blocking.wheel, machine.tuning.block_rows());
  const u64 rows_for_workers = ceil_div(candidate.workers, blocking.planes) * rows_at_once(candidate, machine);
  return std::max(rows_for_primes, rows_for_workers);
}

void lay_out_windows(Candidate& candidate, const Resources& machine, u64 max_rows) {
  Blocking& blocking = candidate.blocking;
  const u64 rows = candidate.rows();
  const u64 widest = std::min({ideal_window_rows(candidate, machine), rows, max_rows,
                               BucketSieve::max_rows(machine.tuning, blocking.wheel)});
  blocking.segment_rows = std::min(widest, candidate.counts_planes()
                                               ? machine.tuning.block_rows()
                                               : round_up(listed_rows(candidate, machine), kWindowReadingRows));

  // As many windows as that takes, but of one size.
  const u64 even_rows = even_size(rows, round_down(widest, blocking.segment_rows), 1);
  blocking.window_rows = widest == rows ? rows : round_up(even_rows, blocking.segment_rows);
  blocking.task_rows =
      round_up(task_rows(candidate, blocking.window_rows, rows_at_once(candidate, machine)), kStepRows);
  blocking.bucket_passes = BucketSieve::passes(machine.tuning, blocking, candidate.workers);
  blocking.bucket_sets = candidate.workers > kFewWorkers && blocking.bucket_passes != 0 ? 2 : 1;
}

// Segments that end on the grid of a .primes file need no joining of its blocks.
u64 listed_segment_rows(const Candidate& candidate, u64 max_rows) {
  constexpr u64 kGridRows = Segment::kGridBytes;
  const u64 rows = even_size(candidate.rows(), max_rows, slot_count(candidate.workers));
  if (rows <= kGridRows || rows >= candidate.rows()) return rows;
  return round_down(std::min(rows + kGridRows / 2, max_rows), kGridRows);
}

u64 planes_per_task(const Candidate& candidate) {
  const Blocking& blocking = candidate.blocking;
  if (!candidate.counts_planes()) return blocking.planes;
  const u64 all_planes = ceil_div(candidate.rows(), blocking.segment_rows) * blocking.planes;
  const u64 balanced = candidate.workers == 1 ? kMax64 : all_planes / (kTasksPerWorker * candidate.workers);
  return std::clamp<u64>(std::min(kTaskBits / blocking.segment_rows, balanced), 1, blocking.planes);
}

// Sieving the planes and emptying the buckets are each taken to be half of a window's `work`.
std::vector<Phase> window_phases(const Candidate& candidate, const Tuning& tuning, u64 work) {
  const Blocking& blocking = candidate.blocking;
  const u64 passes = std::max<u64>(blocking.bucket_passes, 1);
  const u64 pass_work = blocking.bucket_passes != 0 ? work / 2 / passes : 0;
  const double multiples = BucketSieve::multiples(blocking, real(blocking.window_rows * blocking.wheel));
  const u64 pass_bytes = saturating_cast(sizeof(u32) * multiples) / passes;
  const u64 sieving_tasks = ceil_div(blocking.window_rows, blocking.task_rows) * blocking.planes;
  const u64 emptying_tasks = candidate.workers == 1 ? 1
                                                    : std::min(BucketSieve::blocks(tuning, blocking),
                                                               kEmptyingTasksPerWorker * candidate.workers);

  std::vector<Phase> phases;
  for (u64 number = 0; number < WindowPhase::count(blocking); ++number) {
    const auto [fill, empty] = WindowPhase::of(blocking, number);
    Phase phase{"fill buckets", 0};
    if (number == 0) {
      phase = {"sieve planes", sieving_tasks, work - pass_work * passes, blocking.window_bytes()};
    } else if (empty) {
      const u64 traffic = 2 * (blocking.window_bytes() + pass_bytes);  // each goes to memory and back
      phase = {fill ? "fill and empty buckets" : "empty buckets", emptying_tasks, pass_work, traffic};
    }
    phase.local_tasks = phase.tasks;
    if (fill)
      phase.tasks += candidate.workers;  // each worker fills buckets of its own, so that none needs a lock
    phases.push_back(phase);
  }
  return phases;
}

const char* method_of(const Candidate& candidate) {
  constexpr NamesByTest kThinned{"some wheel planes, and a primality test in their gaps",
                                 "some wheel planes, and strong tests to 13 bases in their gaps",
                                 "some wheel planes, and the Baillie-PSW test in their gaps"};
  constexpr NamesByTest kTested{"wheel planes and a primality test",
                                "wheel planes and strong tests to 13 bases",
                                "wheel planes and the Baillie-PSW test"};
  if (candidate.is_thinned()) return kThinned.for_numbers_up_to(candidate.largest());
  if (candidate.filtered && candidate.query->pattern->has_forms()) {
    const u128 largest = Progression::of(*candidate.query->pattern, candidate.query->frame)[0].largest_member(
        candidate.terms.last);
    if (largest > kMax64) return kTested.for_numbers_up_to(largest);
  }
  if (candidate.blocking.bucket_passes != 0) return "wheel planes and a bucket sieve";
  if (candidate.blocking.tiers.sieving < candidate.root) return kTested.for_numbers_up_to(candidate.largest());
  return candidate.blocking.has_windows() ? "wheel planes in windows" : "wheel planes";
}

}  // namespace

Candidate candidate_for(const Query& query, std::span<const Progression> shapes, bool filtered, Range range,
                        const Resources& machine) {
  return {.query = &query,
          .shapes = shapes,
          .filtered = filtered,
          .terms = shapes[0].terms(range),
          .root = wide_isqrt(shapes[0].largest_member(range.last)),
          .result_density = query.result_density(range, machine),
          .mixed_cores = machine.mixed_cores};
}

void grow_wheel(Candidate& candidate) {
  Blocking& blocking = candidate.blocking;
  const u32 prime = kWheelPrimes.at(blocking.wheel_primes++);
  const bool divides_modulus = candidate.shapes[0].modulus % prime == 0;  // then no term is its multiple
  if (!divides_modulus) blocking.wheel *= prime;
  blocking.planes = 0;
  for (size_t i = 0; i < candidate.shapes.size(); ++i) {
    if (!divides_modulus)
      candidate.planes_by_shape[i] *= prime - std::popcount(candidate.shapes[i].crossed_terms(prime));
    blocking.planes += candidate.planes_by_shape[i];
  }
}

void lay_out(Candidate& candidate, const Resources& machine, bool has_windows, u64 max_rows) {
  Blocking& blocking = candidate.blocking;
  const bool has_many_primes = has_windows || blocking.tiers.l3 > blocking.tiers.block;
  const bool saves_much_memory = candidate.workers > kFewWorkers && has_many_primes;
  blocking.tiers.keeps_little = saves_much_memory || is_keeping_slower(candidate, machine.tuning);
  if (has_windows) {
    lay_out_windows(candidate, machine, max_rows);
  } else if (candidate.counts_planes()) {
    blocking.segment_rows =
        task_rows(candidate, candidate.rows(), std::min(rows_at_once(candidate, machine), max_rows));
  } else {
    blocking.segment_rows = listed_segment_rows(candidate, std::min(listed_rows(candidate, machine), max_rows));
  }
  assert(blocking.segment_rows != 0 && (!has_windows || blocking.segment_rows <= blocking.window_rows));
  blocking.planes_per_task = planes_per_task(candidate);
}

SieveStage stage_of(const Candidate& candidate, const Tuning& tuning, Range range) {
  const Blocking& blocking = candidate.blocking;
  SieveStage stage{{method_of(candidate), candidate.workers, footprint_of(candidate, tuning)}};
  stage.nanoseconds = candidate.nanoseconds;
  stage.range = range;
  stage.segments = {candidate.terms, blocking.segment_rows * blocking.wheel, blocking.wheel};
  stage.tasks_per_segment = ceil_div(blocking.planes, blocking.planes_per_task);
  stage.filtered = candidate.filtered;
  stage.thinned = candidate.is_thinned();
  stage.counts_classes = candidate.counts_classes;
  stage.blocking = blocking;

  Phase last{"sieve segments", stage.segments.count() * stage.tasks_per_segment, range.size()};
  if (blocking.has_windows()) {
    const u64 segments_per_window = ceil_div(blocking.window_rows, blocking.segment_rows);
    stage.rounds = ceil_div(candidate.rows(), blocking.window_rows);
    stage.spare_tasks = (stage.rounds * segments_per_window - stage.segments.count()) * stage.tasks_per_segment;
    stage.phases = window_phases(candidate, tuning, range.size() / stage.rounds);
    last = {"read segments",
            segments_per_window * stage.tasks_per_segment};  // which is too quick to count as work
  }
  const u64 result_traffic = saturating_cast(2 * candidate.result_density * real(range.size() / stage.rounds));
  last.memory_traffic = saturating_add(blocking.window_bytes(), result_traffic);
  stage.phases.push_back(last);
  return stage;
}

}  // namespace sievekit::detail::inline sieve_layer
