// A reduction of your own, over primes, matches or factorisations.
#pragma once

#include <functional>
#include <memory>

#include "sievekit/factors.hpp"
#include "sievekit/output.hpp"

namespace sievekit {

/// The numbers from start to stop, to be factored. The start is at least 1.
struct FactorRange {
  checked::Whole start;
  checked::Limit stop;
};

namespace detail {

// Mapping a block gives the step that merges its summary.
using MergeStep = std::function<void()>;

inline namespace primes_layer {
SIEVEKIT_API void map_and_merge(const Listing& listing,
                                const std::function<MergeStep(std::span<const std::uint64_t>)>& map,
                                const Options& options);
}
inline namespace tables_layer {
SIEVEKIT_API void map_and_merge(const FactorRange& range,
                                const std::function<MergeStep(const FactorBlock&)>& map,
                                const Options& options);
}

template <class Source, class Summary, class Map, class Merge>
Summary reduce_source(const Source& source, Summary total, const Map& map, const Merge& merge,
                      const Options& options) {
  const auto map_block = [&](const auto& block) -> MergeStep {
    return [&total, &merge, next = std::make_shared<Summary>(map(block))] {
      total = merge(std::move(total), std::move(*next));
    };
  };
  map_and_merge(source, map_block, options);
  return total;
}

}  // namespace detail

/// Calls map(block) for each block that is not empty, from many threads at once. On the calling thread, and in
/// the order of the blocks, it then sets total = merge(total, summary), beginning with `initial`.
///
/// The blocks depend only on the range and the pattern. So a floating-point result has the same bits for any
/// options.
template <class Summary, class Map, class Merge = std::plus<>>
Summary reduce_blocks(const Listing& listing, Summary initial, const Map& map, const Merge& merge = {},
                      const Options& options = {}) {
  return detail::reduce_source(listing, std::move(initial), map, merge, options);
}

/// The same with a FactorBlock for a block.
template <std::same_as<FactorRange> Range, class Summary, class Map, class Merge = std::plus<>>
Summary reduce_blocks(const Range& range, Summary initial, const Map& map, const Merge& merge = {},
                      const Options& options = {}) {
  return detail::reduce_source(range, std::move(initial), map, merge, options);
}

}  // namespace sievekit
