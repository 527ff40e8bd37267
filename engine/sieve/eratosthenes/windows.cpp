#include "sieve/eratosthenes/windows.hpp"

#include "sieve/eratosthenes/large_primes.hpp"

namespace sievekit::detail {
namespace {

// A window this many times as wide as the largest sieving prime spends under a tenth of its time on making
// the sieving primes and finding their first hits.
constexpr u64 kWidthPerRoot = 16;

// Narrower windows than this are not worth having; a budget that cannot hold one is refused.
constexpr u64 kLeastWindowBytes = 4 * kMiB;

u64 ideal_width(const Request& request) {
  const u64 forced = request.job.tuning().window;
  return std::min(forced != 0 ? forced : kWidthPerRoot * isqrt(request.range.last), request.range.size());
}

class Windows {
 public:
  Windows(const Request& request, u32 wheel)
      : job_(request.job),
        range_(request.range),
        planes_(Planes::of_primes(wheel)),
        root_(isqrt(range_.last)),
        depth_(std::min<u64>(root_, job_.tuning().plane_limit)) {
    plan(request);
  }

  [[nodiscard]] u64 count() const { return pieces().count(); }
  [[nodiscard]] unsigned lanes() const { return lanes_; }

  const PlaneWindow& sieve(u64 index) {
    if (!primes_) start();
    window_.rows = pieces()[index];
    const Range numbers =
        range_ & Range::starting(window_.rows.first * planes_.wheel, window_.rows.size() * planes_.wheel);
    const u64 most_rows = job_.tuning().rows_for(depth_);
    const u64 parts =
        std::max(ceil_div(window_.rows.size(), most_rows), ceil_div(lanes_, planes_.classes.size()));
    const Pieces stretches(window_.rows, 32 * plane_words(ceil_div(window_.rows.size(), parts)));
    const u64 planes = planes_.classes.size();
    const u64 large_work = large_ ? numbers.size() / 2 : 0;
    const u64 task_work = (numbers.size() - large_work) / (stretches.count() * planes);
    job_.for_each(stretches.count() * planes, lanes_, [&](u64 task, unsigned lane) {
      const Range rows = stretches[task / planes];
      PlaneSieve& sieve = sieves_.get(lane, job_, *primes_);
      sieve.seek(rows, numbers.last);
      sieve.sieve(planes_.classes[task % planes],
                  window_.plane(task % planes) + (rows.first - window_.rows.first) / 32);
      job_.advance(task_work);
    });
    if (large_) large_->strike(window_, isqrt(numbers.last), large_work);
    return window_;
  }

 private:
  [[nodiscard]] Pieces pieces() const { return {planes_.rows(range_), rows_}; }
  [[nodiscard]] static size_t spacing(u64 rows) { return plane_words(rows) + 16; }

  [[nodiscard]] Footprint footprint(const Request& request, u64 rows, unsigned lanes) const {
    const u64 large = root_ > depth_ ? LargePrimes::bytes(job_.tuning(), planes_, rows, lanes) : 0;
    return request.user + SievingPrimes::footprint(depth_) +
           Footprint{allocated_size(4 * spacing(rows) * planes_.classes.size()) + large, kSegmentBytes};
  }

  void plan(const Request& request) {
    const Tuning& tuning = job_.tuning();
    const u64 planes = planes_.classes.size();
    const u64 all_rows = planes_.rows(range_).size();
    const u64 least_rows = std::min(all_rows, 8 * kLeastWindowBytes / planes);
    job_.fit(footprint(request, least_rows, 1), 1, "sieving this high");

    // Threads may take at most half of the budget, since a narrower window costs every one of them time.
    lanes_ = job_.lanes(request.tasks() + root_ / tuning.thread_grain);
    const u64 budget = job_.budget();
    while (lanes_ > 1 && footprint(request, least_rows, lanes_).total(lanes_) > budget / 2) --lanes_;

    const u64 busy_rows =
        ceil_div(u64{2} * lanes_, planes) * tuning.rows_for(depth_);  // two tasks for each lane
    rows_ = ceil_div(ideal_width(request), planes_.wheel) + 1;
    if (tuning.window == 0) rows_ = std::max(round_up(rows_, tuning.block_rows()), busy_rows);
    rows_ = std::min({rows_, all_rows, std::max(LargePrimes::most_rows(tuning, planes_.wheel), least_rows)});
    while (rows_ > least_rows && footprint(request, rows_, lanes_).total(lanes_) > budget) {
      rows_ = std::max(least_rows, rows_ - rows_ / 32);
    }
    // As many windows as that takes, but of one size; in whole blocks if that adds none.
    const u64 even_rows = ceil_div(all_rows, ceil_div(all_rows, rows_));
    rows_ = std::min(rows_, round_up(even_rows, tuning.block_rows()));
  }

  void start() {
    primes_.emplace(job_, planes_, depth_);
    if (root_ > depth_) large_.emplace(job_, planes_, rows_, root_, lanes_);
    sieves_.grow(lanes_);
    words_.room(spacing(rows_) * planes_.classes.size());
    window_ = {&planes_, {}, words_.data(), spacing(rows_)};
  }

  Job& job_;
  Range range_;
  Planes planes_;
  u64 root_;
  u64 depth_;
  u64 rows_ = 0;
  unsigned lanes_ = 1;
  std::optional<SievingPrimes> primes_;
  std::optional<LargePrimes> large_;
  PerLane<PlaneSieve> sieves_;
  Buffer<u32> words_;
  PlaneWindow window_{};
};

// Each window is a batch, whose segments are transposed from it.
class WindowSieve final : public Sieve {
 public:
  explicit WindowSieve(const Request& request)
      : job_(request.job), range_(request.range), windows_(request, 30), bitmaps_(windows_.lanes()) {}

  Batch next_batch() override {
    if (next_ == windows_.count()) return {};
    window_ = &windows_.sieve(next_++);
    return {segments().count(), windows_.lanes()};
  }

  Segment segment(u64 index, unsigned lane) override {
    const Range rows = segments()[index];
    u8* const bitmap = bitmaps_.get(lane).room(kSegmentBytes);
    job_.kernels().interleave(window_->words + (rows.first - window_->rows.first) / 32, window_->spacing,
                              rows.size(), bitmap);
    return {range_ & Range::starting(30 * rows.first, 30 * rows.size()), bitmap};
  }

 private:
  [[nodiscard]] Pieces segments() const { return {window_->rows, DirectSegments::most_rows(job_.tuning())}; }

  Job& job_;
  Range range_;
  Windows windows_;
  PerLane<Buffer<u8>> bitmaps_;
  const PlaneWindow* window_ = nullptr;
  u64 next_ = 0;
};

}  // namespace

std::unique_ptr<Sieve> open_windows(const Request& request) { return std::make_unique<WindowSieve>(request); }

u64 count_in_windows(const Request& request) {
  Job& job = request.job;
  const u32 forced = job.tuning().wheel;
  const bool long_planes = request.range.size() / 210 >= job.tuning().block_rows() / 2;
  Windows windows(request, forced != 0 ? std::clamp(forced, 30U, 2310U) : long_planes ? 210 : 30);
  u64 count = 0;
  for (u64 index = 0; index < windows.count(); ++index) {
    const PlaneWindow& window = windows.sieve(index);
    const Planes& planes = *window.planes;
    count += parallel_sum<u64>(job, planes.classes.size(), windows.lanes(), [&](u64 plane, unsigned /*lane*/) {
      return count_survivors(job.kernels(), window.plane(plane),
                             planes.live_rows(window.rows, planes.classes[plane], request.range));
    });
  }
  return count;
}

u64 window_width(const Request& request) {
  constexpr u64 kNumbersPerByte = 20;  // with the bins
  return std::min({ideal_width(request), u64{1} << 33, saturating_mul(request.job.budget(), kNumbersPerByte)});
}

}  // namespace sievekit::detail
