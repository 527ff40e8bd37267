// How well a list will compress, which --split must know before any sieving.
#pragma once

#include "io/rows/prime_rows.hpp"

namespace sievekit::detail::inline prime_files_layer {

// Somewhat more than the compressed bytes of kRowsInSizeUnit rows, anywhere in the range, in files of up to
// `file_bytes`.
inline constexpr u64 kRowsInSizeUnit = 16;
u64 likely_compressed_bytes(const PrimeRows& encoder, const Pattern& pattern, Frame frame, Range range,
                            u64 file_bytes);

}  // namespace sievekit::detail::inline prime_files_layer
