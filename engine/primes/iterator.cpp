// The iterator holds a span of the number line as one bitmap, and a run of its primes as an array.
#include "sievekit/iterator.hpp"

#include <mutex>

#include "sieve/registry.hpp"

namespace sievekit {

using namespace detail;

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

struct PrimeIterator::State {
  Options options;
  const Kernels* kernels = &Job(options, 0).kernels();
  u64 stop_hint = kMax64;
  u64 width = kFirstWidth;
  std::shared_ptr<Span> span{};

  // Where the cursor stands when it has no run. A fresh position has itself still to be searched.
  u64 position = 0;
  bool fresh = true;
  std::vector<u64> run{};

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
    u8* const bits = next->bits.room(bytes);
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
  std::span<const u64> unpack(u64 from, bool forwards, Range& covered) {
    if (!span || !span->segment.range().contains(from)) load(from, forwards);
    const Segment& segment = span->segment;
    constexpr u64 kRunWidth = 30 * kExtractBytes;
    const u64 index = (from - segment.origin()) / kRunWidth;
    run.resize(std::max(run.size(), std::min(Segment::kMostPerRun, 8 * segment.bits().size() + 3)));
    covered = segment.range() & Range::starting(segment.origin() + index * kRunWidth, kRunWidth);
    return {run.data(), segment.extract(*kernels, index, run.data())};
  }
};

PrimeIterator::PrimeIterator(u64 x, const Options& options) : state_(new State{options}) { jump_to(x); }

PrimeIterator::PrimeIterator(const PrimeIterator& other) : state_(std::make_unique<State>(*other.state_)) {
  if (other.at_ == nullptr) return;
  first_ = state_->run.data();
  last_ = first_ + (other.last_ - other.first_);
  at_ = first_ + (other.at_ - other.first_);
}

PrimeIterator::PrimeIterator(PrimeIterator&& other) noexcept = default;

PrimeIterator& PrimeIterator::operator=(PrimeIterator other) noexcept {
  first_ = other.first_;
  last_ = other.last_;
  at_ = other.at_;
  state_ = std::move(other.state_);
  return *this;
}

PrimeIterator::~PrimeIterator() = default;

void PrimeIterator::jump_to(u64 x, u64 stop_hint) {
  first_ = last_ = at_ = nullptr;
  state_->position = x;
  state_->fresh = true;
  state_->stop_hint = stop_hint;
  state_->width = kFirstWidth;
}

u64 PrimeIterator::step(bool forwards) {
  State& state = *state_;
  if (at_ != nullptr) state.position = *at_;
  first_ = last_ = at_ = nullptr;  // if sieving throws, the cursor has not moved
  const u64 end = forwards ? kMax64 : 0;
  Range passed{state.position, state.position};
  for (bool inclusive = state.fresh; inclusive || (forwards ? passed.last : passed.first) != end;
       inclusive = false) {
    const u64 from = inclusive ? state.position : forwards ? passed.last + 1 : passed.first - 1;
    const std::span<const u64> run = state.unpack(from, forwards, passed);
    const auto found = forwards ? std::ranges::lower_bound(run, from) : std::ranges::upper_bound(run, from);
    if (found == (forwards ? run.end() : run.begin())) continue;
    state.fresh = false;
    first_ = &run.front();
    last_ = &run.back();
    at_ = &*(forwards ? found : found - 1);
    return *at_;
  }
  state.position = end;  // neither 0 nor 2^64 - 1 is prime
  return 0;
}

}  // namespace sievekit
