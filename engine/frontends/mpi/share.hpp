// One job over all the ranks. Rank 0 deals the chunks and keeps the journal, while a second thread of it works
// too.
#pragma once

#include "chunks/fold.hpp"
#include "console/call.hpp"

namespace sievekit::mpi {

// What the journal says of a chunk that is dealt.
struct History {
  bool was_begun;        // before the job was resumed
  bool has_former_name;  // the job is that of an earlier version
};

struct SharedJob {
  using Summarise = decltype(detail::ChunkedJob::summarise);

  detail::Fold<void> fold;
  // For a job whose work depends on its history, this takes the place of the fold's `summarise`.
  std::function<Summarise(History history)> summariser_for{};
  // What can be checked only once the journal has been read.
  std::function<void(const detail::Ledger& so_far)> check_journal = [](const detail::Ledger& /*so_far*/) {};
};

void share(const cli::Call& call, const SharedJob& job);

}  // namespace sievekit::mpi
