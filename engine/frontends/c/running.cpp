#include "c/bridge.hpp"

using namespace sievekit;
using namespace sievekit::c;

namespace {

RunningTotals totals_of(const sievekit_pattern* pattern, uint128 start, uint128 stop, u64 step,
                        sievekit_total total, u64 modulus) {
  const auto number = static_cast<size_t>(total);
  if (number > SIEVEKIT_SUM) detail::reject("there is no sievekit_total {}", number);
  RunningTotals totals{.start = start, .stop = stop, .step = step, .pattern = pattern_of(pattern)};
  if (number == SIEVEKIT_SUM) totals.kind = RunningTotals::Kind::sum;
  if (modulus != 0) totals.modulus = modulus;
  return totals;
}

}  // namespace

sievekit_status sievekit_for_each_running_total(const sievekit_pattern* pattern, u64 start, u64 stop, u64 step,
                                                sievekit_total total, u64 modulus, sievekit_total_visitor visit,
                                                void* context, const sievekit_options* options) {
  return guarded([&] {
    const auto call = calling(visit, context);
    const auto pass_on = [&](uint128 x, u64 residue, const WideSum& value) {
      call(static_cast<u64>(x), residue, split(static_cast<int128>(value.low)));
    };
    for_each_running_total(totals_of(pattern, start, stop, step, total, modulus), pass_on, options_of(options));
  });
}

sievekit_status sievekit_wide_for_each_running_total(const sievekit_pattern* pattern, sievekit_uint128 start,
                                                     sievekit_uint128 stop, u64 step, sievekit_total total,
                                                     u64 modulus, sievekit_wide_total_visitor visit,
                                                     void* context, const sievekit_options* options) {
  return guarded([&] {
    const auto call = calling(visit, context);
    const auto pass_on = [&](uint128 x, u64 residue, const WideSum& value) {
      call(split_wide(x), residue, split_wide(value));
    };
    for_each_running_total(totals_of(pattern, join(start), join(stop), step, total, modulus), pass_on,
                           options_of(options));
  });
}

sievekit_status sievekit_for_each_running_table_sum(const char* const* functions, size_t columns, u64 start,
                                                    u64 stop, u64 step, sievekit_sums_visitor visit,
                                                    void* context, const sievekit_options* options) {
  return guarded([&] {
    const auto call = calling(visit, context);
    const RunningTableSums wanted{functions_of(functions, columns), start, stop, step};
    std::vector<sievekit_int128> row(columns);
    const auto pass_on = [&](u64 x, std::span<const int128> sums) {
      std::ranges::transform(sums, row.begin(), split);
      call(x, row.data());
    };
    for_each_running_total(wanted, pass_on, options_of(options));
  });
}
