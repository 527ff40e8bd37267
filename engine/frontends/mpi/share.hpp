// One job over all the ranks. Rank 0 deals the chunks and keeps the journal, while a second thread of it works
// too.
#pragma once

#include "cli/call.hpp"
#include "mpi/chunks.hpp"
#include "sievekit/plan.hpp"

namespace sievekit::mpi {

struct SharedJob {
  std::string name;  // all that decides the results: only the same job can resume a journal
  Range range;
  Range widths;  // that suit a chunk; --chunk overrides them

  // On any rank. Planning refuses what running would.
  std::function<Plan(Range chunk, const Options& options)> plan;
  std::function<Words(Range chunk, const Options& options)> run;

  // On rank 0: what can be checked before the work, and the report of all the chunks.
  std::function<void(const Chunks& so_far)> check;
  std::function<void(const std::vector<const Words*>& in_order)> report;

  // In place of `run`, for a chunk that was begun before the job was resumed.
  decltype(run) run_again{};

  [[nodiscard]] const auto& runner(bool again) const { return again && run_again ? run_again : run; }
};

void share(const cli::Call& call, const SharedJob& job);

}  // namespace sievekit::mpi
