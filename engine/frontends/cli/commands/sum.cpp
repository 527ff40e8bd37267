#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void sum(Call& call) {
  if (pattern_of(call, true).members() == 1 && call.may_take_formula()) call.hide_rate();
  if (call.has("--every")) return write_running_totals(call, RunningTotals::Kind::sum);
  const wide::Listing range = listing_of(call);
  call.searches_for(range);
  carry_out(call,
            wide::plan_sum_matches(range.pattern, range.start, range.stop, call.options_with_checkpoint()),
            "sum");
}

}  // namespace

void add_sum(Commands& commands) {
  commands.push_back({"sum", "[START] STOP", "Add up the primes, or the first members of matches, in a range",
                      "  sievekit sum 2e6\n"
                      "  sievekit sum 1e19 --dist 1000\n"
                      "  sievekit sum 1e12 --tuplet 6",
                      sum, pattern_flags({kEveryFlag, kResumeFlag, kShardFlag, kCheckpointFlag})});
}

}  // namespace sievekit::cli
