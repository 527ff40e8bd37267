// A sum of heaps is lost exactly when the XOR of their values is 0.
#include "games/values.hpp"

namespace sievekit {

using namespace detail;

namespace {

using Parts = std::vector<u64>;

// What a move can leave of the heap that has the target value: the least of each kind of move.
std::vector<Parts> moves_to(const RuleData& rule, const SgValues& values, std::span<const u64> takes, u64 heap,
                            u32 target) {
  std::vector<Parts> found;
  for (auto take = std::ranges::upper_bound(takes, heap); take != takes.begin() && found.empty();) {
    if (values.at(heap - *--take) == target) found.push_back({heap - *take});
  }
  if (target == 0 && std::ranges::binary_search(rule.emptying, heap)) found.push_back({0});
  for (const u32 take : rule.reducing) {
    if (take < heap && values.at(heap - take) == target) found.push_back({heap - take});
  }
  for (const u32 take : rule.splitting) {
    // With a period, the pairs of values have all come round within the table's length.
    const u64 last = std::min<u64>(rule.smaller_parts(heap, take), values.table().size());
    u64 part = 1;
    while (part <= last && (values.at(part) ^ values.at(heap - take - part)) != target) ++part;
    if (part <= last) found.push_back({part, heap - take - part});
  }
  return found;
}

}  // namespace

Outcome solve_sum(const Rule& rule, std::span<const u64> heaps, const Options& options) {
  const RuleData& data = RuleData::of(rule);
  const u64 largest = heaps.empty() ? 0 : std::ranges::max(heaps);
  Job job(options, saturating_add(largest, 1));
  SgValues values(job, data, largest);
  values.finish();
  u32 total = 0;
  for (const u64 heap : heaps) total ^= values.at(heap);

  // A move in an earlier heap always leaves the lesser list.
  const std::vector<u64> takes = data.moves_up_to(largest);
  Outcome outcome{total != 0, {}};
  for (auto heap = heaps.begin(); outcome.first_wins && outcome.after.empty(); ++heap) {
    for (Parts& after : moves_to(data, values, takes, *heap, total ^ values.at(*heap))) {
      after.insert(after.begin(), heaps.begin(), heap);
      after.insert(after.end(), heap + 1, heaps.end());
      if (outcome.after.empty() || after < outcome.after) outcome.after = std::move(after);
    }
  }
  return outcome;
}

}  // namespace sievekit
