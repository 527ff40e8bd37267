// The commands whose results come together on rank 0.
#include "mpi/commands.hpp"
#include "mpi/world.hpp"
#include "primes/folds.hpp"
#include "tables/sums.hpp"

namespace sievekit::mpi {
namespace {

std::vector<cli::Flag> with_sharing(std::vector<cli::Flag> flags) {
  flags.insert(flags.end(), {{"--chunk", "WIDTH", "Numbers in each chunk (default: by each rank's pace)"},
                             kJournalFlag,
                             kResumeFlag});
  return flags;
}

using Totals = std::span<const WideSum>;

void share_sums(const cli::Call& call, const detail::Fold<detail::ColumnSums>& fold,
                detail::FunctionRef<void(cli::Report&, Totals)> write) {
  const auto merge = [&](const detail::Ledger& ledger, const Options& options) {
    cli::carry_out(call, {}, [&](cli::Report& report) { write(report, fold.merge(ledger, options).totals()); });
  };
  const auto check = [&](const std::string& journal) { cli::try_report(call, journal); };
  share(call, {{fold.chunks, merge, check}});
}

void share_total(const cli::Call& call, const detail::Fold<detail::ColumnSums>& fold, const char* key) {
  share_sums(call, fold,
             [key](cli::Report& report, Totals totals) { cli::report_number(report, key, totals[0]); });
}

void shared_count(cli::Call& call) {
  const wide::Listing listing = cli::listing_of(call, cli::wants_all_classes(call));
  call.searches_for(listing, rank_count());
  if (!cli::wants_all_classes(call)) return share_total(call, detail::fold_of_count(listing), "count");
  share(call, {detail::fold_of_counts_by_residue(listing, call.number("--mod").value_or(1), call.output())});
}

void shared_sum(cli::Call& call) {
  const wide::Listing listing = cli::listing_of(call);
  call.searches_for(listing, rank_count());
  share_total(call, detail::fold_of_sum(listing), "sum");
}

void shared_table(cli::Call& call) {
  const auto fold = detail::fold_of_table_sums(cli::functions_of(call), cli::table_range_of(call));
  if (!call.has("--sum")) detail::reject("only a table's sum can be shared among ranks; add --sum");
  share_sums(call, fold,
             [&](cli::Report& report, Totals totals) { cli::report_table_sums(call, report, totals); });
}

void shared_gaps(cli::Call& call) {
  share(call, {detail::fold_of_gaps(cli::gap_listing_of(call), call.output())});
}

}  // namespace

void add_totals(cli::Commands& commands) {
  commands.push_back({"count", "[START] STOP", "Count the primes, or the matches of a pattern, in a range",
                      "  mpirun -n 4 sievekit-mpi count 1e13 --journal count.chunks --resume\n"
                      "  mpirun -n 4 sievekit-mpi count 1e13 --tuplet 2",
                      shared_count, with_sharing(cli::pattern_flags())});
  commands.push_back({"sum", "[START] STOP", "Add up the primes, or the first members of matches, in a range",
                      "  mpirun -n 4 sievekit-mpi sum 1e12", shared_sum, with_sharing(cli::pattern_flags())});
  commands.push_back(
      {"table", "FUNCTION [START] STOP --sum", "Add up an arithmetic function, exactly",
       "  mpirun -n 4 sievekit-mpi table mu 1e11 --sum", shared_table,
       with_sharing({cli::kDistFlag, cli::kDryRunFlag, {"--sum", nullptr, "Required: only the sum is made"}})});
  commands.push_back({"gaps", "[START] STOP", "List record gaps between primes, as GAP PRIME",
                      "  mpirun -n 4 sievekit-mpi gaps 1e12\n"
                      "  mpirun -n 4 sievekit-mpi gaps 1e12 --min 450 -o gaps.txt --resume",
                      shared_gaps, with_sharing(cli::gap_flags())});
}

}  // namespace sievekit::mpi
