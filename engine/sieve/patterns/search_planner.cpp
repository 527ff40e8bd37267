// The planner of the pattern search. It chooses the stretches, then the wheel for a stretch, and then the
// sieving limit for that wheel.
#include <bit>
#include <cmath>

#include "arithmetic/primality.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "sieve/patterns/density.hpp"
#include "sieve/patterns/members.hpp"
#include "sieve/patterns/search.hpp"
#include "sieve/patterns/strip_tables.hpp"

namespace sievekit::detail::inline sieve_layer {

namespace {

// Nanoseconds on the scale of eratosthenes/cost.cpp: on an AMD Zen 5, whole jobs of either kind take about half
// of their price. A test is the mean of those with IFMA and without.
constexpr double kRead = 0.65;        // one strip from one buffer in L1
constexpr double kFetchByte = 0.026;  // bringing a buffer into L1, which each batch does once
constexpr double kBatchPrime = 1.3;   // the phase of one prime for a batch
constexpr double kStartBatch = 130;
constexpr double kSurvivor = 8;          // listing one
constexpr double kTestPerBit = 1.05;     // its base-2 test, below 2^64
constexpr double kWideTestPerBit = 1.6;  // ... and above
constexpr double kFullTest = 4;          // for each member of a match, in such tests
constexpr double kKeepMatch = 130;       // sorting and reading it
constexpr double kTableByte = 0.8;       // making the tables

// A stretch takes at most about this long, since a kill loses it. Longer ones would allow a larger wheel.
constexpr double kMaxStretchNanoseconds = 20e9;
// The distance of a term from its stretch's start must not wrap, even a few turns of the wheel beyond the end.
constexpr u64 kMaxStretchTerms = u64{1} << 63;
// Until they are read, each worker keeps about so many matches at most. Each takes two words, in a vector that
// doubles.
constexpr double kMaxMatchesPerWorker = 1 << 17;
constexpr u64 kBytesPerMatch = sizeof(u64) * 3 * 2;
constexpr double kMatchesPerSegment = 4096;

constexpr double kTaskNanoseconds = 1e6;
constexpr u64 kTasksPerWorker = 32;
constexpr u64 kSegmentsPerWorker = 8;

// Fewer sieving primes would leave most of a strip to the test.
constexpr u64 kMinSearchLimit = 150;
// The wheel's last prime may be any of so many, since one that is not the next can fill the strips better.
constexpr size_t kLastPrimeChoices = 4;

// e to the gamma. By Mertens' third theorem, a number n with no factor up to x is prime with this chance, times
// ln x / ln n.
constexpr double kMertensGain = 1.781;

struct Choice {
  SearchLayout layout;
  double set_up = 0;
  double each_stretch = HUGE_VAL;  // these two are nanoseconds on one worker
  u64 unpadded_terms =
      0;  // a shorter stretch, if it is better to leave each plane's last strip to another stage
};

u64 batches_of(std::span<const Progression> shapes, const SearchLayout& layout) {
  u64 outer_classes = 0;
  for (const Progression& shape : shapes) outer_classes += ClassSplit(shape, layout.wheel_primes).outer;
  return outer_classes * strips_per_plane(layout.stretch_terms, product_of(layout.wheel_primes));
}

class SearchPlanner {
 public:
  SearchPlanner(const Query& query, std::span<const Progression> shapes, Range range, const Resources& machine)
      : query_(query),
        shapes_(shapes),
        shape_(shapes[0]),
        range_(range),
        machine_(machine),
        terms_(shape_.terms(range).size()),
        largest_(shape_.largest_member(range.last)),
        matches_(Density(shapes).expected(query.frame.numbers(range))) {}

  // With at least so many stretches. With `may_cut`, the stage may end early to spare its planes their padding.
  SieveStage plan(u64 stretches, bool may_cut) {  // NOLINT(misc-no-recursion): once
    for (;;) {
      const Choice choice = choose_wheel(ceil_div(terms_, stretches), stretches);
      const double nanoseconds = choice.set_up + real(stretches) * choice.each_stretch;
      const double reading = query_.reading_nanoseconds * real(range_.size()) / real(stretches);
      const u64 wanted = 1 + saturating_cast((choice.each_stretch + reading) /
                                             (kNanosecondsPerNumber * real(machine_.tuning.thread_grain)));
      const unsigned workers = machine_.workers(wanted, footprint(choice.layout, 0));
      const double kept = kept_matches(stretches);
      const double too_long = choice.each_stretch / (kMaxStretchNanoseconds * workers);
      const double too_many = kept / (kMaxMatchesPerWorker * workers);
      const bool fits =
          kept <= kMatchesPerSegment || footprint(choice.layout, kept).total(workers) <= machine_.memory;
      const double excess = std::max({too_long, too_many, fits ? 0.0 : 2.0});
      if (excess > 1 && stretches < terms_) {
        stretches = std::min(saturating_cast(real(stretches) * excess) + 1, terms_);
        continue;
      }
      if (const u64 terms = choice.unpadded_terms; terms != 0 && may_cut) {
        const Range all = shape_.terms(range_);
        const Range first_part = range_.up_to(shape_.number(all.first + (round_down(terms_, terms) - 1)));
        return SearchPlanner(query_, shapes_, first_part, machine_).plan(terms_ / terms, false);
      }
      SearchLayout layout = choice.layout;
      const double batches = real(batches_of(shapes_, layout));
      const double tasks =
          std::max(choice.each_stretch / kTaskNanoseconds, workers == 1 ? 1 : real(kTasksPerWorker * workers));
      layout.batches_per_task = 1 + saturating_cast(batches / tasks);
      // Whoever reads the matches may be slow, so each worker gets some segments.
      const u64 segments = std::max(1 + saturating_cast(kept / kMatchesPerSegment),
                                    std::min(saturating_cast(kept), kSegmentsPerWorker * workers));
      SieveStage stage = search_stage(shapes_, range_, layout, stretches, segments, workers);
      stage.memory = footprint(layout, kept);
      stage.nanoseconds = nanoseconds + reading * real(stretches);
      return stage;
    }
  }

 private:
  // In the fullest stretch. A stage's matches thin out by less than this factor, unless it begins near 0, where
  // they are few.
  [[nodiscard]] double kept_matches(u64 stretches) const {
    constexpr double kThinning = 2;
    return query_.only_counts() ? 0 : kThinning * matches_ / real(stretches);
  }

  [[nodiscard]] Footprint footprint(const SearchLayout& layout, double kept) const {
    constexpr u64 kWorkerBytes = 128 * kKiB;
    constexpr u64 kMaxBytesPerMember = 48;  // of a row in any format
    const u64 in_segment = saturating_cast(std::min(kept, kMatchesPerSegment));
    const Footprint own{
        .shared =
            shapes_.size() * StripTables::bytes(layout.sieving_limit) + kBytesPerMatch * saturating_cast(kept),
        .per_worker = kWorkerBytes + shapes_.size() * kTestedAtOnce * sizeof(u64) + kBytesPerMatch * in_segment,
        .per_slot = query_.result_bytes ? in_segment * shape_.offsets.size() * kMaxBytesPerMember : 0};
    return own + query_.memory;
  }

  [[nodiscard]] Choice choose_wheel(u64 stretch_terms, u64 stretches) const {
    std::vector<u32> primes;
    for (const u32 prime : small_primes({0, 63})) {
      if (shape_.modulus % prime != 0) primes.push_back(prime);
    }
    Choice best;
    const auto consider = [&](PrimeSet wheel_primes) {
      const Choice choice =
          choose_limit({.wheel_primes = wheel_primes, .stretch_terms = stretch_terms}, stretches);
      const auto total = [&](const Choice& one) { return one.set_up + real(stretches) * one.each_stretch; };
      if (total(choice) < total(best)) best = choice;
    };
    // A plane of very many strips has a better wheel, and one of very few rows is mostly padding.
    constexpr u64 kMaxRows = 128 * u64{kStripRows};
    constexpr u64 kMinRows = kStripRows / 4;
    PrimeSet taken = shape_.modulus % 2 != 0 ? 1 << 2 : 0;  // the buffers' primes must be odd
    if (stretch_terms / product_of(taken) <= kMaxRows) consider(taken);
    for (size_t next = taken != 0 ? 1 : 0; next < primes.size(); ++next) {
      for (size_t last = next; last < std::min(next + kLastPrimeChoices, primes.size()); ++last) {
        const PrimeSet wheel_primes = taken | PrimeSet{1} << primes[last];
        const u64 wheel = product_of(wheel_primes);
        const u64 rows = stretch_terms / wheel;
        if (wheel < kMaxSearchWheel && rows >= kMinRows && rows <= kMaxRows) consider(wheel_primes);
      }
      taken |= PrimeSet{1} << primes[next];
    }
    assert(best.each_stretch != HUGE_VAL);
    return best;
  }

  // Each further group of primes is read by the strips that are still alive, and spares the tests of those
  // that it removes.
  [[nodiscard]] Choice choose_limit(SearchLayout layout, u64 stretches) const {
    const u64 wheel = product_of(layout.wheel_primes);
    const double strips_each = real(strips_per_plane(layout.stretch_terms, wheel));
    const ClassSplit split(shape_, layout.wheel_primes);
    const double batches = real(shapes_.size()) * real(split.outer) * strips_each;
    const double strips = batches * real(split.inner);
    const double filled = real(layout.stretch_terms) / real(wheel) / strips_each / kStripRows;
    const double bits = bit_length(largest_ | 1U);
    const double test = bits * (largest_ > kMax64 ? kWideTestPerBit : kTestPerBit);
    const double members = real(shape_.offsets.size());
    const double for_matches = matches_ / real(stretches) * (kKeepMatch + members * kFullTest * test);

    Choice best;
    double best_total = HUGE_VAL;
    double survivors = kStripRows;  // of a strip
    double sieving = batches * kStartBatch;
    double table_bytes = 0;
    double alive = 1;
    double padded_nanoseconds = 0;  // of the last strip of every plane
    size_t count = 0;
    for (const u32 prime : small_primes({3, kMaxSearchLimit})) {
      if (shape_.modulus % prime == 0 || (prime < 64 && (layout.wheel_primes >> prime & 1U) != 0)) continue;
      survivors *= 1 - (prime < 64 ? forbidden_residues(shape_, prime) : members) / real(prime);
      const double fetched_bytes = std::min(real(prime), 2 * sizeof(Strip) * alive * real(split.inner));
      sieving += strips * alive * kRead + batches * (kBatchPrime + kFetchByte * fetched_bytes);
      table_bytes += 2 * real(prime) / 8 + 4 * real(split.inner) + 32 * members;
      if (++count % kStripGroup != 0) continue;
      alive = 1 - std::exp(-survivors);
      if (prime < kMinSearchLimit) continue;
      const double passing = std::min(kMertensGain * std::log2(real(prime)) / bits, 0.9);
      const double tests_each = std::min(1 / (1 - passing), members);
      const double testing = strips * survivors * (kSurvivor + filled * tests_each * test);
      layout.sieving_limit = prime;
      const Choice choice{layout, kMinSearchNanoseconds + real(shapes_.size()) * table_bytes * kTableByte,
                          sieving + testing + for_matches};
      const double total = choice.set_up + real(stretches) * choice.each_stretch;
      const bool has_room = best_total == HUGE_VAL || 2 * footprint(layout, 0).shared <
                                                          saturating_sub(machine_.memory, Footprint().total(1));
      if (total > best_total || !has_room) break;
      best = choice;
      best_total = total;
      padded_nanoseconds = sieving / strips_each;
    }

    // A stage of its own for what the last strips hold has a smaller wheel, and so takes longer over each row.
    constexpr double kSmallerWheelCost = 1.5;
    constexpr double kMinSavedNanoseconds = 2e6;
    const double last_filled = 1 - strips_each * (1 - filled);
    const double saved = padded_nanoseconds * (1 - kSmallerWheelCost * last_filled);
    if (strips_each > 1 && real(stretches) * saved > kMinSavedNanoseconds + best.set_up) {
      best.each_stretch -= saved;
      best.unpadded_terms = ((strips_per_plane(layout.stretch_terms, wheel) - 1) * kStripRows - 2) * wheel;
    }
    return best;
  }

  const Query& query_;
  std::span<const Progression> shapes_;
  const Progression& shape_;  // the first, which stands for all in the prices
  Range range_;
  const Resources& machine_;
  u64 terms_;
  u128 largest_;
  double matches_;
};

}  // namespace

SieveStage search_stage(std::span<const Progression> shapes, Range range, SearchLayout layout, u64 stretches,
                        u64 segments_each, unsigned workers) {
  constexpr NamesByTest kNames{"the pattern search", "the pattern search, with strong tests to 13 bases",
                               "the pattern search, with the Baillie-PSW test"};
  const Range terms = shapes[0].terms(range);
  const u64 segment_terms = ceil_div(ceil_div(terms.size(), stretches), segments_each);
  layout.stretch_terms = segment_terms * segments_each;

  SieveStage stage{{kNames.for_numbers_up_to(shapes[0].largest_member(range.last)), workers}, range};
  stage.segments = {terms, segment_terms};
  stage.rounds = ceil_div(stage.segments.count(), segments_each);
  stage.spare_tasks = stage.rounds * segments_each - stage.segments.count();
  stage.phases = {{"search classes", ceil_div(batches_of(shapes, layout), layout.batches_per_task),
                   range.size() / stage.rounds},
                  {"sort matches", workers},
                  {"read matches", segments_each}};
  stage.search = layout;
  return stage;
}

SieveStage plan_search(const Query& query, std::span<const Progression> shapes, Range range,
                       const Resources& machine) {
  return SearchPlanner(query, shapes, range, machine)
      .plan(ceil_div(shapes[0].terms(range).size(), kMaxStretchTerms), true);
}

}  // namespace sievekit::detail::inline sieve_layer
