#pragma once

#include "io/output/compressed.hpp"
#include "io/output/spare_memory.hpp"
#include "parallel/job.hpp"

namespace sievekit::detail::inline io_layer {

// These tell a job's planners what its output will take, and touch no file. The first is for a job that must
// plan before it knows its layout.
inline void plan_sink(Job& job, const Output& output) {
  const bool is_capped = job.account() != nullptr;
  if (compression_of_path(output.path) != Compression::none) {
    job.allowance().set_aside(kCompressionMemory);
  } else if (is_capped && may_take_output_buffers()) {
    job.allowance().set_aside({.shared = kOutputBufferBytes});
  }
}

inline void plan_output(Job& job, const Output& output, const Layout& layout) {
  plan_sink(job, output);
  if (!output.path.empty()) job.expect_file(layout.estimate);
}

}  // namespace sievekit::detail::inline io_layer
