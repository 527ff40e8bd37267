#pragma once

#include "io/output/compressed.hpp"
#include "parallel/job.hpp"

namespace sievekit::detail {

// Tells a job's planners what its output will take. It touches no file.
inline void plan_output(Job& job, const Output& output, const Layout& layout) {
  if (compression_of_path(output.path) != Compression::none) job.set_aside(kCompressionMemory);
  if (!output.path.empty()) job.expect_file(layout.estimate);
}

}  // namespace sievekit::detail
