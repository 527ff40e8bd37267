// eratosthenes-blocked and auto: which of the tuned methods takes which part of a range.
//
// A range is cut into stages. The first has only short sieving primes, and goes straight through the planes.
// Each later one ends 16 times higher than it starts, and takes windows sized for its own square root, so that
// a vast range starts at once and in little memory. `auto` may also sieve a stage part way, and test the rest.
#include "sieve/eratosthenes/cost.hpp"
#include "sieve/eratosthenes/direct.hpp"
#include "sieve/eratosthenes/plane_count.hpp"
#include "sieve/eratosthenes/windows.hpp"
#include "sieve/variants.hpp"

namespace sievekit::detail {
namespace {

struct Stage {
  Range range;
  u64 depth;  // for planes alone; 0 for windows
};

// Planes alone serve for sieving primes up to `plane_limit`.
std::vector<Stage> plan(const Request& request, u64 plane_limit, bool may_test) {
  std::vector<Stage> stages;
  const u64 low_end = plane_limit * plane_limit;
  for (Range rest = request.range; !rest.empty(); rest = rest.above(stages.back().range.last)) {
    // A stage that is nearly all high takes the low part with it, instead of setting up twice.
    const bool low = rest.first <= low_end / 2 || rest.last <= low_end;
    const Request stage = request.over(rest.up_to(low ? low_end : saturating_mul(rest.first, 16)));
    const u64 root = isqrt(stage.range.last);
    u64 depth = low ? std::max<u64>(root, kLeastDepth) : 0;
    if (may_test) {
      const Depth best = best_plane_depth(stage, {});
      if (best.limit < root && best.cost < full_sieve_cost(stage)) depth = best.limit;
    }
    stages.push_back({stage.range, depth});
  }
  return stages;
}

std::unique_ptr<Sieve> open_stage(const Request& request, const Stage& stage) {
  const Request part = request.over(stage.range);
  return stage.depth != 0 ? open_direct(part, stage.depth) : open_windows(part);
}

// A budget too small for a later stage is refused before the first one starts.
void check_later_stages(const Request& request, const std::vector<Stage>& stages) {
  for (const Stage& stage : std::span(stages).subspan(1)) open_stage(request, stage);
}

class StagedSieve final : public Sieve {
 public:
  // A direct segment's planes are one tile long, which suits primes up to a few tiles.
  StagedSieve(const Request& request, bool may_test)
      : request_(request),
        stages_(plan(request, std::min(4 * request.job.tuning().tile_limit, request.job.tuning().block_limit),
                     may_test)),
        current_(open_stage(request, stages_.front())) {
    check_later_stages(request, stages_);
  }

  Batch next_batch() override {
    for (;;) {
      const Batch batch = current_->next_batch();
      if (batch.size != 0 || next_ == stages_.size()) return batch;
      current_ = open_stage(request_, stages_[next_++]);
    }
  }

  Segment segment(u64 index, unsigned lane) override { return current_->segment(index, lane); }

 private:
  Request request_;
  std::vector<Stage> stages_;
  std::unique_ptr<Sieve> current_;
  size_t next_ = 1;
};

u64 count_stages(const Request& request, bool may_test) {
  const std::vector<Stage> stages = plan(request, request.job.tuning().plane_limit, may_test);
  check_later_stages(request, stages);
  u64 count = 0;
  for (const auto& [range, depth] : stages) {
    const Request stage = request.over(range);
    const bool planes = depth != 0 || long_planes_pay(stage);
    count += planes ? count_primes_in_planes(stage, depth != 0 ? depth : isqrt(range.last))
                    : count_in_windows(stage);
  }
  return count;
}

}  // namespace

std::unique_ptr<Sieve> open_eratosthenes_blocked(const Request& request) {
  return std::make_unique<StagedSieve>(request, false);
}

std::unique_ptr<Sieve> open_auto(const Request& request) {
  return std::make_unique<StagedSieve>(request, true);
}

u64 count_eratosthenes_blocked(const Request& request) { return count_stages(request, false); }

u64 count_auto(const Request& request) { return count_stages(request, true); }

}  // namespace sievekit::detail
