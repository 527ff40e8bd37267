#include "primes/source.hpp"

#include "base/estimates.hpp"
#include "primes/match_plan.hpp"
#include "sieve/eratosthenes/plane_count.hpp"
#include "sieve/eratosthenes/plane_list.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail {
namespace {

// All the primes of a sieve, or those that begin a match.
class SieveSource final : public Source {
 public:
  SieveSource(const Request& request, const Pattern& pattern)
      : job_(request.job), pattern_(pattern), sieve_(open_sieve(request)) {}

  Batch next_batch() override {
    const Batch batch = sieve_->next_batch();
    members_.grow(batch.lanes);
    return batch;
  }

  void read(u64 index, unsigned lane, NumbersVisitor visit) override {
    const Segment segment = sieve_->segment(index, lane);
    if (is_every_prime(pattern_)) return segment.visit(job_.kernels(), visit);
    std::vector<u64>& members = members_.get(lane);
    segment.visit(job_.kernels(), [&](std::span<const u64> primes) {
      members.clear();
      for (const u64 prime : primes) match(segment, prime, members);
      if (!members.empty()) visit(members);
    });
  }

 private:
  void match(const Segment& segment, u64 first, std::vector<u64>& members) const {
    if (pattern_.modulus() > 1 && first % pattern_.modulus() != pattern_.residue()) return;
    const auto holds_prime = [&](u64 offset) {
      return segment.range().contains(first + offset) ? segment.has(first + offset) : is_prime(first + offset);
    };
    for (const auto& offsets : pattern_.shapes()) {
      if (!std::all_of(offsets.begin() + 1, offsets.end(), holds_prime)) continue;
      for (const u64 offset : offsets) members.push_back(first + offset);
    }
  }

  Job& job_;
  const Pattern& pattern_;
  std::unique_ptr<Sieve> sieve_;
  PerLane<std::vector<u64>> members_;
};

class PlaneSource final : public Source {
 public:
  PlaneSource(const Request& request, const MatchPlan& plan)
      : shapes_(plan.shapes), lister_(request, shapes_, plan.depth), memory_(lister_.batch().lanes) {}

  Batch next_batch() override { return std::exchange(started_, true) ? Batch{} : lister_.batch(); }

  // Merges the shapes, of which there are one or two.
  void read(u64 index, unsigned lane, NumbersVisitor visit) override {
    constexpr size_t kRun = 4096;
    auto& [firsts, members] = memory_.get(lane);
    for (size_t shape = 0; shape < shapes_.size(); ++shape) lister_.list(index, shape, lane, firsts.at(shape));
    for (std::array<size_t, 2> at{}; at[0] < firsts[0].size() || at[1] < firsts[1].size();) {
      const bool second =
          at[0] == firsts[0].size() || (at[1] < firsts[1].size() && firsts[1][at[1]] < firsts[0][at[0]]);
      const size_t shape = second ? 1 : 0;
      const u64 first = firsts[shape][at[shape]++];
      for (const u64 offset : shapes_[shape].offsets) members.push_back(first + offset);
      if (members.size() < kRun) continue;
      visit(members);
      members.clear();
    }
    if (!members.empty()) visit(members);
    members.clear();
  }

 private:
  struct Memory {
    std::array<std::vector<u64>, 2> firsts;
    std::vector<u64> members;
  };

  std::vector<Progression> shapes_;
  PlaneLister lister_;
  PerLane<Memory> memory_;
  bool started_ = false;
};

class ChainedSource final : public Source {
 public:
  explicit ChainedSource(std::vector<std::unique_ptr<Source>> parts) : parts_(std::move(parts)) {}

  Batch next_batch() override {
    for (; at_ < parts_.size(); parts_[at_++].reset()) {
      if (const Batch batch = parts_[at_]->next_batch(); batch.size != 0) return batch;
    }
    return {};
  }

  void read(u64 index, unsigned lane, NumbersVisitor visit) override { parts_[at_]->read(index, lane, visit); }

 private:
  std::vector<std::unique_ptr<Source>> parts_;
  size_t at_ = 0;
};

u64 count_members(Job& job, Source& source) {
  u64 count = 0;
  for (Batch batch = source.next_batch(); batch.size != 0; batch = source.next_batch()) {
    count += parallel_sum<u64>(job, batch.size, batch.lanes, [&](u64 index, unsigned lane) {
      u64 members = 0;
      source.read(index, lane, [&](std::span<const u64> run) { members += run.size(); });
      return members;
    });
  }
  return count;
}

}  // namespace

std::unique_ptr<Source> open_source(const Request& request, const Pattern& pattern) {
  if (is_every_prime(pattern)) return std::make_unique<SieveSource>(request, pattern);
  const MatchPlan plan = plan_matches(request, pattern);
  std::vector<std::unique_ptr<Source>> parts;
  for (const Range range : plan.filtered)
    parts.push_back(std::make_unique<SieveSource>(request.over(range), pattern));
  if (!plan.planes.empty()) {
    Request planes = request.over(plan.planes);
    planes.user.per_lane += 2 * ring_footprint(plan.planes, pattern, sizeof(u64)).per_lane / kSlotsPerLane;
    parts.push_back(std::make_unique<PlaneSource>(planes, plan));
  }
  return std::make_unique<ChainedSource>(std::move(parts));
}

u64 count_matches(const Request& request, const Pattern& pattern) {
  if (is_every_prime(pattern)) return count_primes(request);
  const MatchPlan plan = plan_matches(request, pattern);
  u64 count = 0;
  if (!plan.planes.empty()) {
    for (const Progression& shape : plan.shapes)
      count += count_in_planes(request.over(plan.planes), shape, plan.depth);
  }
  for (const Range range : plan.filtered) {
    SieveSource source(request.over(range), pattern);
    count += count_members(request.job, source) / pattern.members();
  }
  return count;
}

Footprint ring_footprint(Range range, const Pattern& pattern, u64 bytes_per_number) {
  // No piece is denser than the first segment of all: longer patterns lose more matches than they add members.
  const u64 in_piece =
      std::min(most_primes({0, 30 * kSegmentBytes}), saturating_mul(most_primes(range), pattern.members()));
  return {0, kSlotsPerLane * in_piece * bytes_per_number};
}

void visit_in_order(Job& job, Range range, const Pattern& pattern, NumbersVisitor visit) {
  const auto source = open_source({job, range, ring_footprint(range, pattern, sizeof(u64))}, pattern);
  stream<Appender<u64>>(
      job, *source, [](Appender<u64>& slot, std::span<const u64> run) { slot.append(run); },
      [&](const Appender<u64>& slot) {
        if (slot.size() != 0) visit(slot.span());
        return true;
      });
}

}  // namespace sievekit::detail
