#include "primes/match_plan.hpp"

#include <numeric>

#include "sieve/eratosthenes/cost.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail {
namespace {

// False if some prime always divides a member. The member must then be that prime, so only a tiny first member
// or the progression's first positive term can match.
bool is_admissible(const Progression& shape) {
  for (const u64 offset : shape.offsets) {
    if (std::gcd(static_cast<u64>((u128{shape.residue} + offset) % shape.modulus), shape.modulus) > 1)
      return false;
  }
  for (u32 prime = 2; prime <= shape.offsets.size(); ++prime) {
    if (!is_prime(prime) || shape.modulus % prime == 0) continue;
    u64 struck = 0;
    for (const u32 term : shape.struck_terms(prime)) struck |= u64{1} << term;
    if (struck + 1 == u64{1} << prime) return false;
  }
  return true;
}

// The depth for the planes, or 0 if filtering is the better way.
u64 plane_depth(const Request& request, const std::vector<Progression>& shapes) {
  const Progression& shape = shapes.front();
  const u64 root = std::max<u64>(isqrt(request.range.last + shape.offsets.back()), kLeastDepth);
  if (variant_of(request.job).reach == Reach::planes) {
    return root <= deepest_planes(request.job.tuning(), shape) ? root : 0;
  }
  const Depth best = best_plane_depth(request, shape);
  return best.cost * real(shapes.size()) <= filtering_cost(request, shape) ? best.limit : 0;
}

}  // namespace

MatchPlan plan_matches(const Request& request, const Pattern& pattern) {
  const Reach reach = variant_of(request.job).reach;
  const u64 span = pattern.span();
  if (request.range.empty() || request.range.last - request.range.first < span) return {};
  const Range firsts = request.range.up_to(request.range.last - span);
  if (reach < Reach::planes) return {{firsts}, {1, 0}, {}, 0};

  MatchPlan plan;
  for (const auto& offsets : pattern.shapes()) {
    const Progression shape{pattern.modulus(), pattern.residue(), offsets};
    if (is_admissible(shape)) plan.shapes.push_back(shape);
  }
  if (!plan.shapes.empty()) {
    plan.depth = plane_depth(request.over(firsts), plan.shapes);
    if (plan.depth == 0) return {{firsts}, {1, 0}, {}, 0};
  }
  const u64 head = std::max<u64>(plan.depth, Pattern::kMaxMembers);
  const u64 first_term = pattern.residue() != 0 ? pattern.residue() : pattern.modulus();
  plan.filtered = {firsts.up_to(head), firsts.above(head) & Range{first_term, first_term}};
  std::erase_if(plan.filtered, [](Range range) { return range.empty(); });
  if (!plan.shapes.empty()) plan.planes = firsts.above(std::max(head, first_term));
  return plan;
}

}  // namespace sievekit::detail
