// What a whole table comes to: how often each value occurs, and which heaps are rare.
#include "base/errors.hpp"
#include "games/boards/questions.hpp"
#include "games/tally.hpp"

namespace sievekit {

using namespace detail;

namespace {

RareHeaps rare_heaps_of(const RuleData& rule, const SgValues& values, const CountsByParity& counts, u64 last) {
  const RareMask mask = best_mask(rule, counts);
  RareHeaps rare{mask.bits, mask.parity != 0 ? std::optional(mask.offset) : std::nullopt, 0, std::nullopt};
  for (u32 value = 0; value < counts.size(); ++value) {
    for (u64 parity = 0; parity < 2; ++parity)
      rare.count += mask.is_common(value, parity) ? 0 : counts[value][parity];
  }
  // If two periods at the end have no rare heap, no heap after the table has.
  const u64 size = values.table().size();
  for (const Range heaps :
       {Range::ending(last, values.period() ? 2 * values.period()->period : 1), Range{0, size - 1}}) {
    for (u64 back = 0; back < heaps.size() && !rare.last; ++back) {
      if (!mask.is_common(static_cast<u32>(values.at(heaps.last - back)), heaps.last - back))
        rare.last = heaps.last - back;
    }
  }
  return rare;
}

Work<SgStats> plan_closed_form_stats(Job& job, const ClosedForm& form, u64 last) {
  const u64 largest = form.largest_value(last);
  const u64 largest_at = form.first_in({0, last}, largest).value_or(0);
  const SgStats head{narrow_value(largest, largest_at), largest_at, {}};
  job.plan("a count for each value", {"count", 1}, {(largest + 1) * sizeof(u128)}, 1);
  return [&job, form, last, head] {
    constexpr u64 kValuesBetweenPolls = 65536;
    SgStats stats = head;
    stats.counts.reserve(u64{head.max} + 1);
    for (u64 value = 0; value <= head.max; ++value) {
      stats.counts.push_back(form.count_in({0, last}, value));
      if (value % kValuesBetweenPolls == 0) job.poll();
    }
    return stats;
  };
}

SgStats table_stats(Job& job, const RuleData& rule, SgValues& values, u64 last) {
  values.finish();
  const ValueTally tally = tally_of(job, values, last);
  SgStats stats{static_cast<u32>(tally.counts.size() - 1), tally.first_heaps.back(), {}};
  const Charge charge(tally.counts.size() * sizeof(u128));
  stats.counts.reserve(tally.counts.size());
  for (const auto& [even, odd] : tally.counts) stats.counts.push_back(u128{even} + odd);
  if (!rule.splitting.empty()) stats.rare = rare_heaps_of(rule, values, tally.counts, last);
  return stats;
}

}  // namespace

Planned<SgStats> plan_sg_stats(const Rule& rule, Extent extent, const Options& options) {
  return planned<SgStats>(options, [=](Job& job) -> Work<SgStats> {
    const RuleData& data = RuleData::of(rule);
    if (data.is_board()) return plan_board_stats(job, data, extent);
    const u64 last = data.last_heap(extent);
    const auto values = std::make_shared<SgValues>(job, data, last);
    if (const auto& form = values->closed_form()) return plan_closed_form_stats(job, *form, last);
    return [&job, &data, values, last] { return table_stats(job, data, *values, last); };
  });
}

SgStats sg_stats(const Rule& rule, Extent last, const Options& options) {
  return plan_sg_stats(rule, last, options).run();
}

}  // namespace sievekit
