// Joining files of primes, which must cover a range with no overlap and no gap.
#pragma once

#include "prime_files/stored.hpp"

namespace sievekit::detail::inline prime_files_layer {

struct MergedPart {
  const PrimeReader* reader;
  WideRange range;  // as in FileInfo
};

// What the parts should cover between them: their own ranges, and the whole of each job that a manifest names.
WideRange whole_range_of(std::span<const MergedPart> parts);

// The parts may come in any order.
void merge_parts(std::span<const MergedPart> parts, WideRange wanted, const Output& output,
                 const Options& options);

}  // namespace sievekit::detail::inline prime_files_layer
