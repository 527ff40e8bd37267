#include "c/bridge.hpp"
#include "sievekit/wide.hpp"

using namespace sievekit;
using namespace sievekit::c;

sievekit_status sievekit_for_each_gap(u64 start, u64 stop, sievekit_gaps which, u64 least,
                                      sievekit_gap_visitor visit, void* context,
                                      const sievekit_options* options) {
  return guarded([&] {
    const auto call = calling(visit, context);
    const auto pass_on = [&](const wide::Gap& gap) { call(static_cast<u64>(gap.prime), gap.size); };
    wide::for_each_gap({start, stop, gap_kind_of(which), least}, pass_on, options_of(options));
  });
}

sievekit_status sievekit_wide_for_each_gap(sievekit_uint128 start, sievekit_uint128 stop, sievekit_gaps which,
                                           u64 least, sievekit_wide_gap_visitor visit, void* context,
                                           const sievekit_options* options) {
  return guarded([&] {
    const auto call = calling(visit, context);
    const auto pass_on = [&](const wide::Gap& gap) { call(split_wide(gap.prime), gap.size); };
    wide::for_each_gap({join(start), join(stop), gap_kind_of(which), least}, pass_on, options_of(options));
  });
}

sievekit_status sievekit_gap_histogram(u64 start, u64 stop, sievekit_count_visitor visit, void* context,
                                       const sievekit_options* options) {
  return sievekit_wide_gap_histogram({start, 0}, {stop, 0}, visit, context, options);
}

sievekit_status sievekit_wide_gap_histogram(sievekit_uint128 start, sievekit_uint128 stop,
                                            sievekit_count_visitor visit, void* context,
                                            const sievekit_options* options) {
  return guarded([&] {
    const auto call = calling(visit, context);
    for (const auto& [size, count] : wide::gap_histogram(join(start), join(stop), options_of(options)))
      call(size, count);
  });
}
