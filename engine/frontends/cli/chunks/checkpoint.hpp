#pragma once

#include "cli/chunks/jobs.hpp"

namespace sievekit::cli {

// Does the chunks that the file of --checkpoint lacks, records each there, and reports. The file stays, so the
// same command then answers at once.
void run_with_checkpoint(const Call& call, const ChunkedJob& job);

}  // namespace sievekit::cli
