// Questions about primes, as jobs that have a setting's whole tuning.
#pragma once

#include "primes/gap_search.hpp"
#include "support/support.hpp"

namespace sievekit::test {

inline Context context_of(const Setting& setting) {
  return {setting.options, kernels_named(setting.options.isa), setting.tuning};
}

inline WideSum total_with(const Setting& setting, Total total, WideRange range, const Pattern& pattern = {}) {
  Job job(context_of(setting));
  return plan_total(job, {total, job.place(range), &pattern})();
}

inline u64 count_with(const Setting& setting, WideRange range, const Pattern& pattern = {}) {
  return static_cast<u64>(total_with(setting, Total::count, range, pattern).low);
}

// The members of the matches. Above 2^64 the pattern has no forms.
template <class Number>
std::vector<Number> matches_with(const Setting& setting, BasicRange<Number> range,
                                 const Pattern& pattern = {}) {
  Job job(context_of(setting));
  std::vector<Number> members;
  visit_in_order(job, job.place(range), &pattern, [&](std::span<const u64> run) {
    for (const u64 offset : run) members.push_back(static_cast<Number>(job.frame().origin) + offset);
  });
  return members;
}

template <class Number>
struct FoundGaps {
  std::vector<BasicGap<Number>> gaps;
  std::map<u64, u64> histogram;
};

template <class Number>
FoundGaps<Number> gaps_with(const Setting& setting, BasicRange<Number> range, GapKind kind, u64 least = 1) {
  Job job(context_of(setting));
  GapSearch search(job, {range.first, range.last, kind, least});
  FoundGaps<Number> found;
  const auto keep = [&](const Gap& gap) {
    found.gaps.push_back({static_cast<Number>(job.frame().number(gap.prime)), gap.size});
  };
  search.run(keep, [] {});
  search.summary().for_each_size([&](u64 size, u64 count) { found.histogram[size] = count; });
  return found;
}

}  // namespace sievekit::test
