#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void sum(Call& call) {
  if (!call.has("--mod") && call.may_take_formula()) call.hide_rate();
  if (call.has("--every")) return write_running_totals(call, RunningTotals::Kind::sum);
  const wide::Listing range = listing_of(call);
  carry_out(call,
            wide::plan_sum_matches(range.pattern, range.start, range.stop, call.options_with_checkpoint()),
            "sum");
}

}  // namespace

void add_sum(Commands& commands) {
  commands.push_back({"sum",
                      "[START] STOP",
                      "Add up the primes in a range, exactly",
                      "  sievekit sum 2e6\n"
                      "  sievekit sum 1e19 --dist 1000",
                      sum,
                      {kDistFlag,
                       kDryRunFlag,
                       {"--mod", "Q", "Only the primes that are A modulo Q"},
                       {"--residue", "A", "Goes with --mod; without it, --every gives every class"},
                       kEveryFlag,
                       kResumeFlag,
                       kShardFlag,
                       kCheckpointFlag}});
}

}  // namespace sievekit::cli
