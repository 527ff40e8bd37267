#include "sieve/eratosthenes/direct.hpp"

#include "sieve/eratosthenes/survivors.hpp"

namespace sievekit::detail {
namespace {

// A number costs this many times more when survivors are tested.
constexpr u64 kTestingSlowdown = 100;

class DirectSieve final : public Sieve {
 public:
  DirectSieve(const Request& request, u64 depth)
      : job_(request.job),
        depth_(depth),
        lanes_(job_.fit(request.user + DirectSegments::footprint(depth),
                        request.tasks(depth < isqrt(request.range.last) ? kTestingSlowdown : 1), "this sieve")),
        pieces_(request.range, 30 * rows(request.range), 30),
        memory_(lanes_) {}

  Batch next_batch() override {
    if (segments_) return {};
    segments_.emplace(job_, depth_);
    return {pieces_.count(), lanes_};
  }

  Segment segment(u64 index, unsigned lane) override {
    const Segment segment = memory_.get(lane, *segments_).sieve(pieces_[index]);
    job_.advance(segment.range().size());
    return segment;
  }

 private:
  // Short ranges get shorter segments, a few for each lane.
  [[nodiscard]] u64 rows(Range range) const {
    const u64 share = ceil_div(Segment::bytes_for(range), lanes_ == 1 ? 1 : 2 * lanes_);
    return std::min(share, DirectSegments::most_rows(job_.tuning()));
  }

  Job& job_;
  u64 depth_;
  unsigned lanes_;
  Pieces pieces_;
  std::optional<DirectSegments> segments_;
  PerLane<DirectSegments::Lane> memory_;
};

}  // namespace

Segment DirectSegments::Lane::sieve(Range range) {
  const Kernels& kernels = shared_.job_.kernels();
  const Range rows{range.first / 30, range.last / 30};
  const size_t spacing = plane_words(rows.size()) + 16;  // a line apart, so that they share no cache sets
  u32* const planes = planes_.room(8 * spacing);
  sieve_.seek(rows, range.last);
  for (size_t k = 0; k < 8; ++k) sieve_.sieve(kResidues30[k], planes + k * spacing);
  kernels.interleave(planes, spacing, rows.size(), bitmap_.room(32 * plane_words(rows.size())));

  const Segment segment(range, bitmap_.data());
  for (const u32 prime : shared_.primes_.listed(range)) segment.add(prime);
  test_survivors(kernels, segment, shared_.primes_.depth());
  return segment;
}

std::unique_ptr<Sieve> open_direct(const Request& request, u64 depth) {
  return std::make_unique<DirectSieve>(request, depth);
}

}  // namespace sievekit::detail
