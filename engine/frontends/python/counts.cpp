// Counts, sums and gaps. A result with rows comes as their words: two for a number, and three for a total.
#include "base/estimates.hpp"
#include "python/bridge.hpp"
#include "sievekit/running.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::python {
namespace {

// For rows of `width` words that begin with a number of two, and thin out as matches of so many members do.
GrowingResult::ShareOf share_by_number(detail::WideRange range, size_t width, size_t members) {
  return [=](std::span<const u64> words) {
    const std::span<const u64> row = words.last(width);
    return detail::share_of_matches(range, uint128{row[1]} << 64 | row[0], members);
  };
}

auto counts_by_residue(const Pattern& pattern, uint128 start, uint128 stop, u64 modulus,
                       const Options& options) {
  return words_from(
      [&](const auto& keep) { wide::count_by_residue(pattern, start, stop, modulus, keep, options); });
}

auto running_totals(const Pattern& pattern, uint128 start, uint128 stop, u64 step, bool is_sum,
                    std::optional<u64> modulus, const Options& options) {
  const auto kind = is_sum ? RunningTotals::Kind::sum : RunningTotals::Kind::count;
  const auto search = [&](const auto& keep) {
    const auto visit = [&](uint128 x, u64 residue, const WideSum& total) {
      keep(x, x >> 64, residue, total.low, total.low >> 64, total.high);
    };
    for_each_running_total(RunningTotals{start, stop, step, kind, pattern, modulus}, visit, options);
  };
  return words_from(search, share_by_number({start, stop}, 6, 0));
}

auto running_table_sums(const std::string& name, u64 start, u64 stop, u64 step, const Options& options) {
  const auto search = [&](const auto& keep) {
    const auto visit = [&](u64 x, std::span<const int128> sums) { keep(x, 0, sums[0], sums[0] >> 64); };
    for_each_running_total(RunningTableSums{{function_named(name)}, start, stop, step}, visit, options);
  };
  return words_from(search, share_by_number({start, stop}, 4, 0));
}

auto listed_gaps(uint128 start, uint128 stop, std::optional<u64> least, bool first, const Options& options) {
  const GapKind otherwise = first ? GapKind::first_of_each_size : GapKind::records;
  const wide::GapListing listing{start, stop, least ? GapKind::at_least : otherwise, least.value_or(1)};
  const auto search = [&](const auto& keep) {
    wide::for_each_gap(
        listing, [&](const wide::Gap& gap) { keep(gap.prime, gap.prime >> 64, gap.size); }, options);
  };
  return words_from(search, share_by_number({start, stop}, 3, 1));
}

auto gap_counts(uint128 start, uint128 stop, const Options& options) {
  return words_from([&](const auto& keep) {
    for (const auto& [size, count] : wide::gap_histogram(start, stop, options)) keep(size, count);
  });
}

std::pair<uint128, uint128> shard_of_matches(const Pattern& pattern, uint128 start, uint128 stop, u64 index,
                                             u64 count) {
  const wide::Listing part = wide::shard({start, stop, pattern}, index, count);
  return {part.start, part.stop};
}

std::pair<uint128, uint128> shard_of_gaps(uint128 start, uint128 stop, bool are_all_kept, u64 index,
                                          u64 count) {
  const GapKind kind = are_all_kept ? GapKind::at_least : GapKind::records;
  const wide::GapListing part = wide::shard_gaps({start, stop, kind}, index, count);
  return {part.start, part.stop};
}

}  // namespace

void bind_counts(nb::module_& module) {
  bind_planner(module, "plan_count_matches", wide::plan_count_matches);
  bind_planner(module, "plan_sum_matches", wide::plan_sum_matches);
  module.def("count_by_residue", counts_by_residue);
  module.def("running_totals", running_totals, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg());
  module.def("running_table_sums", running_table_sums);
  module.def("gaps", listed_gaps, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("shard", shard_of_matches);
  module.def("shard_gaps", shard_of_gaps);
  module.def("gap_histogram", gap_counts);
}

}  // namespace sievekit::python
