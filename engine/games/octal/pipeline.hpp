// How the heaps of a game with splits are shared out: workers play the moves that land far back, for a chunk of
// heaps each, and the calling thread plays the others and finishes the heaps in order.
#pragma once

#include "base/function_ref.hpp"
#include "parallel/plan.hpp"

namespace sievekit::detail::inline games_layer {

// Workers work ahead of the heap being finished by up to this many chunks, so shorter moves are left to the
// consumer.
struct Pipeline {
  unsigned workers;
  size_t chunk;

  [[nodiscard]] size_t lag() const;
  [[nodiscard]] Stage stage(size_t heaps) const;
};

// The most workers that still pay. far(lag) and near(lag) are the workers' and the consumer's costs for a heap,
// in cycles.
Pipeline plan_pipeline(const Tuning& tuning, unsigned max_workers, size_t heaps, size_t least_chunk,
                       FunctionRef<double(size_t lag)> far, FunctionRef<double(size_t lag)> near);

}  // namespace sievekit::detail::inline games_layer
