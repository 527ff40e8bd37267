#include "sieve/eratosthenes/plane_list.hpp"

#include <bit>

#include "sieve/eratosthenes/survivors.hpp"

namespace sievekit::detail {
namespace {

// A chunk holds all its planes at once, in no more bits than a segment, so only small wheels will do.
constexpr u64 kMostPlanes = 16;

std::vector<Planes> planes_to_list(const Tuning& tuning, std::span<const Progression> shapes, Range terms) {
  std::vector<Planes> chosen;
  for (const Progression& shape : shapes) chosen.push_back({shape});
  while (chosen.front().can_turn()) {
    std::vector<Planes> next = chosen;
    for (Planes& planes : next) planes = planes.turned();
    const u32 wheel = next.front().wheel;
    if (std::ranges::any_of(next, [](const Planes& planes) { return planes.classes.size() > kMostPlanes; }))
      break;
    if (tuning.wheel != 0 ? wheel > tuning.wheel : wheel > 30 && terms.size() / wheel < tuning.tile_rows())
      break;
    chosen = std::move(next);
  }
  return chosen;
}

}  // namespace

PlaneLister::PlaneLister(const Request& request, std::span<const Progression> shapes, u64 depth)
    : job_(request.job), terms_(shapes.front().terms(request.range)), depth_(depth) {
  if (terms_.empty()) return;
  const std::vector<Planes> chosen = planes_to_list(job_.tuning(), shapes, terms_);
  const u64 wheel = chosen.front().wheel;
  u64 planes = 0;
  Footprint footprint = request.user + Footprint{0, 2 * kSegmentBytes};
  for (const Planes& shape : chosen) {
    planes += shape.classes.size();
    footprint = footprint + SievingPrimes::footprint(depth, shape.progression.offsets.size());
  }
  planes = std::max<u64>(planes, 1);
  const bool testing = depth < isqrt(request.range.last + shapes.front().offsets.back());
  lanes_ = job_.fit(footprint, plane_tasks(job_.tuning(), chosen.front(), terms_, testing), "this sieve");
  // Half a segment's bits: a modulus can leave survivors denser than the wheel 30 does.
  const u64 most_rows = std::min<u64>(job_.tuning().rows_for(depth), 4 * kSegmentBytes / planes);
  const u64 rows = std::min(most_rows, terms_.size() / wheel / (lanes_ == 1 ? 1 : 2 * lanes_) + 2);
  chunks_ = Pieces(terms_, rows * wheel, wheel);
  for (const Planes& shape : chosen) {
    shapes_.push_back(std::make_unique<Shape>(Shape{shape, {job_, shape, depth}, PerLane<PlaneSieve>(lanes_)}));
  }
  memory_.grow(lanes_);
}

void PlaneLister::list(u64 chunk, size_t shape, unsigned lane, std::vector<u64>& firsts) {
  auto& [planes, primes, sieves] = *shapes_[shape];
  const Progression& progression = planes.progression;
  const Range terms = chunks_[chunk];
  const Range rows = planes.rows(terms);
  const size_t count = planes.classes.size();
  const size_t spacing = plane_words(rows.size()) + 16;
  u32* const words = memory_.get(lane).room(count * spacing);
  const u64 largest = progression.number(terms.last) + progression.offsets.back();
  PlaneSieve& sieve = sieves.get(lane, job_, primes);
  sieve.seek(rows, largest);
  for (size_t k = 0; k < count; ++k) sieve.sieve(planes.classes[k], words + k * spacing);

  // Row by row, and within a row class by class, is ascending order.
  firsts.clear();
  std::array<u64, 32 * kMostPlanes> found;
  for (size_t word = 0; word * 32 < rows.size(); ++word) {
    u32 all_struck = kMax32;
    for (size_t k = 0; k < count; ++k) all_struck &= words[k * spacing + word];
    size_t kept = 0;
    for (u32 alive = ~all_struck; alive != 0; alive &= alive - 1) {
      const auto bit = static_cast<u32>(std::countr_zero(alive));
      const u64 offset =
          (word * 32 + bit) * planes.wheel - terms.first % planes.wheel;  // wraps before the first
      for (size_t k = 0; k < count; ++k) {
        const u64 term = offset + planes.classes[k];
        found[kept] = progression.number(terms.first + term);
        kept += (~words[k * spacing + word] >> bit & 1U) & (term <= terms.last - terms.first ? 1U : 0U);
      }
    }
    firsts.insert(firsts.end(), found.begin(), found.begin() + static_cast<i64>(kept));
  }
  if (depth_ < isqrt(largest)) firsts.resize(keep_matches(job_.kernels(), firsts, progression.offsets));
  if (shape == 0) job_.advance(saturating_mul(terms.size(), progression.modulus));
}

}  // namespace sievekit::detail
