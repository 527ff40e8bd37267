// The iterator holds a span of the number line as one bitmap, and a run of its primes as an array.
#include "sievekit/iterator.hpp"

#include "base/estimates.hpp"
#include "primes/kept_primes.hpp"
#include "primes/sieve_run.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

// The first span answers a single step in microseconds, and each is eight times the last.
constexpr u64 kFirstWidth = 1024;
constexpr u64 kGrowth = 8;
constexpr u64 kHintedGrowth = 512;
// The widest span. Each one makes the sieving primes again, which hardly counts if it is 32 times as wide as
// the largest. High up that would take gigabytes, and a span of four times will do.
constexpr u64 kMinFullWidth = u64{1} << 27;  // 4.3 MiB of bitmap
// Where the primes are tested, nothing is gained by a wide span.
constexpr u64 kTestedWidth = u64{1} << 24;
u64 full_width(u128 position) {
  const u64 root = wide_isqrt(position);
  if (root > kMaxVectorBucketPrime) return kTestedWidth;
  if (root > kMax32) return 4 * u64{kMax32};
  return std::clamp(32 * root, kMinFullWidth, std::max(8 * kMinFullWidth, 4 * root));
}
// A span reaches back into the last one by more than nearly any gap, so that a step back sieves nothing.
constexpr u64 kOverlap = 2048;

struct Span {
  Frame frame;
  Buffer<u8> bits;
  Segment segment;
};

}  // namespace

struct Cursor {
  Options options;
  const Kernels* kernels;
  bool has_small_primes;
  u128 last;  // it never goes beyond
  u128 stop_hint = kMax128;
  u64 width = kFirstWidth;
  u64 wanted = 0;  // how many more primes the caller has said that it will take
  bool was_forwards = true;
  std::shared_ptr<Span> span{};

  // Where the cursor stands when it has no run. A fresh position has itself still to be searched.
  u128 position = 0;
  bool fresh = true;
  std::vector<u16> run{};
  u128 origin = 0;

  WideRange next_span(Job& job, u128 from, bool forwards) {
    if (forwards != was_forwards) width = kFirstWidth;
    was_forwards = forwards;
    u64 size = width;
    if (const u64 count = wanted; count != 0) {
      wanted = 0;
      // With three standard deviations to spare, at the density of the far end.
      const double log = std::log(static_cast<double>(from) + 30 * real(count));
      size = std::max(fresh ? 0 : size, saturating_cast((real(count) + 3 * std::sqrt(real(count))) * log));
    }
    // Each span sets out afresh, so one that can soon reach the hint goes there at once.
    const bool is_hinted = forwards && from <= stop_hint;
    if (is_hinted && !fresh && stop_hint - from < saturating_mul(size, kHintedGrowth))
      size = std::max(size, static_cast<u64>(stop_hint - from) + kOverlap);
    size = std::min(size, full_width(from));
    if (size > kMinFullWidth / kGrowth)
      size = std::min(size, std::max(saturating_mul(job.allowance().budget() / 4, 30), kFirstWidth));
    width = std::max(size, kFirstWidth) * kGrowth;
    const u64 behind = 1 + (fresh ? 0 : kOverlap);
    const WideRange around{WideRange::ending(from, forwards ? behind : size).first,
                           WideRange::starting(from, forwards ? size : behind).last};
    // A hint still leaves room for the one prime beyond it that ends a loop.
    return around.up_to(std::min(last, is_hinted ? wide_saturating_add(stop_hint, kOverlap) : kMax128));
  }

  void load(u128 from, bool forwards) {
    Job job(options);
    const Range range = job.place(next_span(job, from, forwards));
    const u64 bytes = Segment::bytes_for(range);
    std::optional<SieveRun> sieve;
    if (!are_primes_kept(job, range))
      sieve.emplace(job, Query{.range = range, .memory = {allocated_size(bytes)}});
    std::shared_ptr<Span> next = std::move(span);  // if sieving throws, there is none
    if (next.use_count() != 1) next = std::make_shared<Span>();
    next->frame = job.frame();
    u8* const bits = next->bits.room(bytes);
    next->segment = sieve ? sieve->into_bitmap(bits) : copy_kept_primes(job, range, bits);
    span = std::move(next);
  }

  // Unpacks the run that holds `from`, and returns its primes and the numbers that it covers.
  std::span<const u16> unpack(u128 from, bool forwards, WideRange& covered) {
    if (has_small_primes && from <= kSmallPrimesEnd) {
      origin = 0;
      covered = {0, kSmallPrimesEnd};
      return small_primes();
    }
    if (!span || !span->frame.numbers(span->segment.range()).contains(from)) load(from, forwards);
    const Segment& segment = span->segment;
    const u64 index = (span->frame.offset(from) - segment.origin()) / Segment::kRunWidth;
    run.resize(std::max(run.size(), std::min(Segment::kMaxPerRun, 8 * segment.bits().size() + 3) + kOverrun));
    const u64 run_offset = segment.origin() + index * Segment::kRunWidth;
    origin = span->frame.number(run_offset);
    covered = span->frame.numbers(segment.range() & Range::starting(run_offset, Segment::kRunWidth));
    return {run.data(), segment.extract(*kernels, index, run.data())};
  }
};

Cursor* new_cursor(u128 x, u128 last, const Options& options) {
  const Job job(options);
  const bool has_small_primes = are_small_primes_enough(job, {0, 0});  // which refuses a wrong algorithm now
  return new Cursor{.options = options,
                    .kernels = &job.kernels(),
                    .has_small_primes = has_small_primes,
                    .last = last,
                    .position = x};
}

std::pair<Cursor*, Run<u128>> copy_cursor(const Cursor* cursor, Run<u128> run) {
  auto* const copy = new Cursor(*cursor);
  if (run.at == nullptr || run.first != cursor->run.data()) return {copy, run};
  const u16* const first = copy->run.data();
  return {copy, {first, first + (run.last - run.first), first + (run.at - run.first), run.origin}};
}

void delete_cursor(Cursor* cursor) noexcept { delete cursor; }

void place_cursor(Cursor* cursor, u128 x, u128 stop_hint) noexcept {
  cursor->position = x;
  cursor->fresh = true;
  cursor->stop_hint = stop_hint;
  cursor->width = kFirstWidth;
  cursor->wanted = 0;
}

void expect_steps(Cursor* cursor, size_t count) noexcept { cursor->wanted = count; }

// If sieving throws, the cursor has not moved.
Run<u128> step_cursor(Cursor* cursor, const u16* at, bool forwards) {
  Cursor& state = *cursor;
  if (at != nullptr) state.position = state.origin + *at;
  const u128 end = forwards ? state.last : 0;
  WideRange passed{state.position, state.position};
  for (bool inclusive = state.fresh; inclusive || (forwards ? passed.last : passed.first) != end;
       inclusive = false) {
    const u128 from = inclusive ? state.position : forwards ? passed.last + 1 : passed.first - 1;
    const std::span<const u16> run = state.unpack(from, forwards, passed);
    const auto offset = static_cast<u64>(from - state.origin);
    const std::span<const u16> reach =
        run.first(std::min<u64>(run.size(), offset / 2 + 2));  // primes but 2 are odd
    const auto passed_over =
        (forwards ? std::ranges::lower_bound(reach, offset) : std::ranges::upper_bound(reach, offset)) -
        reach.begin();
    const auto found = run.begin() + passed_over;
    if (found == (forwards ? run.end() : run.begin())) continue;
    state.fresh = false;
    state.wanted = 0;
    return {&run.front(), &run.back(), &*(forwards ? found : found - 1), state.origin};
  }
  state.position = end;  // none of 0, 2^64 - 1 and 2^128 - 1 is prime
  return {};
}

}  // namespace sievekit::detail::inline primes_layer
