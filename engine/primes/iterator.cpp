// The iterator holds a span of the number line as one bitmap, and a run of its primes as an array.
#include "sievekit/iterator.hpp"

#include <mutex>

#include "sieve/registry.hpp"

namespace sievekit::detail {
namespace {

// The first span answers a single step in microseconds, and each is eight times the last.
constexpr u64 kFirstWidth = 1024;
constexpr u64 kGrowth = 8;
// The widest span: 4.3 MiB of bitmap, or enough to be worth making the sieving primes again.
constexpr u64 kLeastFullWidth = u64{1} << 27;
constexpr u64 kWidthPerRoot = 4;

struct Span {
  Buffer<u8> bits;
  Segment segment;
};

}  // namespace

struct Cursor {
  Options options;
  const Kernels* kernels = &Job(options, 0).kernels();
  u64 stop_hint = kMax64;
  u64 width = kFirstWidth;
  std::shared_ptr<Span> span{};

  // Where the cursor stands when it has no run. A fresh position has itself still to be searched.
  u64 position = 0;
  bool fresh = true;
  std::vector<u16> run{};
  u64 origin = 0;

  void load(u64 from, bool forwards) {
    Job job(options, 0);
    const u64 widest = std::max(kLeastFullWidth, kWidthPerRoot * isqrt(from));
    if (width > kLeastFullWidth / kGrowth)
      width = std::min(width, std::max<u64>(30 * (job.budget() / 4), kFirstWidth));
    Range range = forwards ? Range::starting(from, width) : Range::ending(from, width);
    // A hint still leaves room for the one prime beyond it that ends a loop.
    if (forwards && from <= stop_hint) range = range.up_to(saturating_add(stop_hint, 2 * kFirstWidth));
    job.expect(range.size());

    auto next = std::exchange(span, nullptr);
    if (next.use_count() != 1) next = std::make_shared<Span>();
    const u64 bytes = Segment::bytes_for(range);
    const auto sieve = open_sieve({job, range, {allocated_size(bytes), 0}});
    u8* const bits = next->bits.room(round_up(bytes, 64));
    std::mutex edges;  // neighbouring segments may share a byte
    std::vector<std::pair<u64, u8>> edge_bytes;
    for_each_segment(job, *sieve, [&](const Segment& segment, unsigned /*lane*/) {
      const u64 at = segment.range().first / 30 - range.first / 30;
      if (segment.bits().size() > 2)
        std::copy(segment.bits().begin() + 1, segment.bits().end() - 1, bits + at + 1);
      const std::lock_guard lock(edges);
      edge_bytes.emplace_back(at + segment.bits().size() - 1, segment.bits().back());
      edge_bytes.emplace_back(at, segment.bits().front());
    });
    for (const auto& [at, byte] : edge_bytes) bits[at] = 0;
    for (const auto& [at, byte] : edge_bytes) bits[at] |= byte;
    next->segment = {range, bits};
    span = std::move(next);
    width = std::min(width * kGrowth, widest);
  }

  // Unpacks the run that holds `from`, and returns its primes and the numbers that it covers.
  std::span<const u16> unpack(u64 from, bool forwards, Range& covered) {
    if (!span || !span->segment.range().contains(from)) load(from, forwards);
    const Segment& segment = span->segment;
    const u64 index = (from - segment.origin()) / Segment::kRunWidth;
    run.resize(std::max(run.size(), std::min(Segment::kMostPerRun, 8 * segment.bits().size() + 3) + kOverrun));
    origin = segment.origin() + index * Segment::kRunWidth;
    covered = segment.range() & Range::starting(origin, Segment::kRunWidth);
    return {run.data(), segment.extract(*kernels, index, run.data())};
  }
};

Cursor* new_cursor(u64 x, const Options& options) {
  variant_of(Job(options, 0));  // a wrong name is refused now, not at the first step
  return new Cursor{.options = options, .position = x};
}

std::pair<Cursor*, Run> copy_cursor(const Cursor* cursor, Run run) {
  auto* const copy = new Cursor(*cursor);
  if (run.at == nullptr) return {copy, {}};
  const u16* const first = copy->run.data();
  return {copy, {first, first + (run.last - run.first), first + (run.at - run.first), run.origin}};
}

void delete_cursor(Cursor* cursor) noexcept { delete cursor; }

void place_cursor(Cursor* cursor, u64 x, u64 stop_hint) noexcept {
  cursor->position = x;
  cursor->fresh = true;
  cursor->stop_hint = stop_hint;
  cursor->width = kFirstWidth;
}

// If sieving throws, the cursor has not moved.
Run step_cursor(Cursor* cursor, const u16* at, bool forwards) {
  Cursor& state = *cursor;
  if (at != nullptr) state.position = state.origin + *at;
  const u64 end = forwards ? kMax64 : 0;
  Range passed{state.position, state.position};
  for (bool inclusive = state.fresh; inclusive || (forwards ? passed.last : passed.first) != end;
       inclusive = false) {
    const u64 from = inclusive ? state.position : forwards ? passed.last + 1 : passed.first - 1;
    const std::span<const u16> run = state.unpack(from, forwards, passed);
    const auto found = forwards ? std::ranges::lower_bound(run, from - state.origin)
                                : std::ranges::upper_bound(run, from - state.origin);
    if (found == (forwards ? run.end() : run.begin())) continue;
    state.fresh = false;
    return {&run.front(), &run.back(), &*(forwards ? found : found - 1), state.origin};
  }
  state.position = end;  // neither 0 nor 2^64 - 1 is prime
  return {};
}

}  // namespace sievekit::detail
