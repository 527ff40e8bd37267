#pragma once

#include "base/array.hpp"
#include "games/octal/sparse_space.hpp"
#include "games/values.hpp"

namespace sievekit::detail::inline games_layer {

// How often each value occurs on even and on odd heaps, and where it does first.
struct ValueTally {
  CountsByParity counts;
  Array<u64> first_heaps;

  void make_room(size_t values);
};

// For heaps 0 to `last` of a finished table.
ValueTally tally_of(Job& job, const SgValues& values, u64 last);

}  // namespace sievekit::detail::inline games_layer
