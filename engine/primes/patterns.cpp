#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit {

using namespace detail;

Pattern::Pattern(std::vector<u64> offsets) {
  if (offsets.empty() || offsets.front() != 0) reject("a pattern's first offset must be 0, as in 0,2,6");
  if (std::ranges::adjacent_find(offsets, std::greater_equal{}) != offsets.end()) {
    reject("a pattern's offsets must ascend, as in 0,2,6");
  }
  if (offsets.size() > kMaxMembers) {
    reject("a pattern has at most {} offsets, not {}", kMaxMembers, offsets.size());
  }
  shapes_ = {std::move(offsets)};
}

Pattern Pattern::tuplet(size_t members) {
  static const std::vector<std::vector<u64>> densest{
      {0, 2}, {0, 2, 6}, {0, 4, 6}, {0, 2, 6, 8}, {0, 2, 6, 8, 12}, {0, 4, 6, 10, 12}, {0, 4, 6, 10, 12, 16}};
  Pattern pattern;
  pattern.shapes_ = densest;
  std::erase_if(pattern.shapes_, [&](const auto& shape) { return shape.size() != members; });
  if (pattern.shapes_.empty()) {
    reject("a tuplet has 2 to 6 members, not {}{}", members,
           members > 6 ? "; a longer one is a pattern of offsets" : "");
  }
  return pattern;
}

Pattern Pattern::congruent(u64 residue, u64 modulus) const {
  if (modulus == 0) reject("the modulus must be at least 1");
  Pattern pattern = *this;
  pattern.modulus_ = modulus;
  pattern.residue_ = residue % modulus;
  return pattern;
}

void for_each_match_block(const Pattern& pattern, u64 start, u64 stop, const BlockVisitor& visit,
                          const Options& options) {
  Job job(options);
  visit_in_order(job, {start, stop}, &pattern, visit);
}

std::vector<u64> matches(const Pattern& pattern, u64 start, u64 stop, const Options& options) {
  std::vector<u64> members;
  const auto append = [&](std::span<const u64> block) {
    if (members.size() + block.size() > members.capacity()) {  // how many there will be is not known
      Job::require_room(2 * members.size() * sizeof(u64), "the matches");
    }
    members.insert(members.end(), block.begin(), block.end());
  };
  for_each_match_block(pattern, start, stop, append, options);
  return members;
}

}  // namespace sievekit
