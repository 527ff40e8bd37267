// Compresses an output as independent frames. Frame k ends with the first row that reaches k MiB, so its edges
// depend only on the bytes, and the file is the same for any threads. A frame is compressed by the worker whose
// chunk completes it.
#pragma once

#include "io/compression/kinds.hpp"
#include "io/output/sink.hpp"
#include "parallel/plan.hpp"

namespace sievekit::detail::inline io_layer {

// The library, and each worker's frames with zstd's own tables.
inline constexpr Footprint kCompressionMemory{4 * kMiB, 7 * kMiB};

// The layout of the compressed file. Refuses what cannot be written so.
Layout compressed_layout(const Layout& layout, const std::string& path);

// `packed` has that layout.
std::unique_ptr<Sink> open_compressed(std::unique_ptr<Sink> packed, const Layout& layout);

}  // namespace sievekit::detail::inline io_layer
