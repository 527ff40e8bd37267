// One job over all the ranks. Rank 0 deals the chunks and keeps the journal, while a second thread of it works
// too.
#pragma once

#include "chunks/fold.hpp"
#include "console/call.hpp"

namespace sievekit::mpi {

struct SharedJob {
  detail::Fold<void> fold;

  // In place of the fold's `summarise`, for a chunk that was begun before the job was resumed.
  decltype(detail::ChunkedJob::summarise) summarise_again = fold.chunks.summarise;

  // What can be checked only once the journal has been read.
  std::function<void(const detail::Ledger& so_far)> check_journal = [](const detail::Ledger& /*so_far*/) {};
};

void share(const cli::Call& call, const SharedJob& job);

}  // namespace sievekit::mpi
