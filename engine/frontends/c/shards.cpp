#include "c/bridge.hpp"
#include "sievekit/wide.hpp"

using namespace sievekit;
using namespace sievekit::c;

sievekit_status sievekit_shard(const sievekit_pattern* pattern, u64 index, u64 count, u64* start, u64* stop) {
  return guarded([&] {
    const Listing part =
        shard({required(start, "start"), required(stop, "stop"), pattern_of(pattern)}, index, count);
    *start = part.start;
    *stop = part.stop;
  });
}

sievekit_status sievekit_shard_gaps(u64 index, u64 count, u64* start, u64* stop) {
  return guarded([&] {
    const GapListing part =
        shard_gaps({required(start, "start"), required(stop, "stop"), GapKind::at_least}, index, count);
    *start = part.start;
    *stop = part.stop;
  });
}

sievekit_status sievekit_wide_shard(const sievekit_pattern* pattern, u64 index, u64 count,
                                    sievekit_uint128* start, sievekit_uint128* stop) {
  return guarded([&] {
    const wide::Listing whole{join(required(start, "start")), join(required(stop, "stop")),
                              pattern_of(pattern)};
    const wide::Listing part = wide::shard(whole, index, count);
    *start = split_wide(part.start);
    *stop = split_wide(part.stop);
  });
}

sievekit_status sievekit_wide_shard_gaps(u64 index, u64 count, sievekit_uint128* start,
                                         sievekit_uint128* stop) {
  return guarded([&] {
    const wide::GapListing whole{join(required(start, "start")), join(required(stop, "stop")),
                                 GapKind::at_least};
    const wide::GapListing part = wide::shard_gaps(whole, index, count);
    *start = split_wide(part.start);
    *stop = split_wide(part.stop);
  });
}
