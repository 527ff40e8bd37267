// One job over all the ranks. Rank 0 deals the chunks and keeps the journal, while a second thread of it works
// too.
#pragma once

#include "cli/chunks/jobs.hpp"

namespace sievekit::mpi {

void share(const cli::Call& call, const cli::ChunkedJob& job);

}  // namespace sievekit::mpi
