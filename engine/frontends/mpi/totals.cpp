// The commands whose results come together on rank 0.
#include "mpi/commands.hpp"

namespace sievekit::mpi {
namespace {

std::vector<cli::Flag> with_sharing(std::vector<cli::Flag> flags) {
  flags.insert(flags.end(), {{"--chunk", "WIDTH", "Numbers in each chunk (default: by each rank's pace)"},
                             kJournalFlag,
                             kResumeFlag});
  return flags;
}

template <cli::ChunkedJob (*kJobOf)(const cli::Call&)>
void shared(cli::Call& call) {
  share(call, kJobOf(call));
}

void shared_table(cli::Call& call) {
  const cli::ChunkedJob job = cli::table_sums_in_chunks(call);
  if (!call.has("--sum")) detail::reject("only a table's sum can be shared among ranks; add --sum");
  share(call, job);
}

}  // namespace

void add_totals(cli::Commands& commands) {
  commands.push_back({"count", "[START] STOP", "Count the primes, or the matches of a pattern, in a range",
                      "  mpirun -n 4 sievekit-mpi count 1e13 --journal count.chunks --resume\n"
                      "  mpirun -n 4 sievekit-mpi count 1e13 --tuplet 2",
                      shared<cli::count_in_chunks>, with_sharing(cli::pattern_flags())});
  commands.push_back({"sum", "[START] STOP", "Add up the primes in a range, exactly",
                      "  mpirun -n 4 sievekit-mpi sum 1e12", shared<cli::sum_in_chunks>,
                      with_sharing({cli::kDistFlag, cli::kDryRunFlag})});
  commands.push_back(
      {"table", "FUNCTION [START] STOP --sum", "Add up an arithmetic function, exactly",
       "  mpirun -n 4 sievekit-mpi table mu 1e11 --sum", shared_table,
       with_sharing({cli::kDistFlag, cli::kDryRunFlag, {"--sum", nullptr, "Required: only the sum is made"}})});
  commands.push_back({"gaps", "[START] STOP", "List record gaps between primes, as GAP PRIME",
                      "  mpirun -n 4 sievekit-mpi gaps 1e12\n"
                      "  mpirun -n 4 sievekit-mpi gaps 1e12 --min 450 -o gaps.txt --resume",
                      shared<cli::gaps_in_chunks>, with_sharing(cli::gap_flags())});
}

}  // namespace sievekit::mpi
