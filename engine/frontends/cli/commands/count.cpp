#include "cli/chunks/checkpoint.hpp"
#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void count(Call& call) {
  if (call.may_take_formula()) call.hide_rate();
  if (call.has("--every")) return write_running_totals(call, RunningTotals::Kind::count);
  if (call.has("--checkpoint")) return run_with_checkpoint(call, count_in_chunks(call));
  const wide::Listing range = listing_of(call, wants_all_classes(call));
  if (!wants_all_classes(call))
    return carry_out(call, wide::plan_count_matches(range.pattern, range.start, range.stop, call.options()),
                     "count");
  const u64 modulus = call.number("--mod").value_or(1);
  carry_out(call, wide::plan_write_counts_by_residue(range.pattern, range.start, range.stop, modulus,
                                                     call.output(), call.options()));
}

void pi(Call& call) {
  const u64 x = call.numbers(1, 1)[0];
  if (call.may_take_formula()) call.hide_rate();
  carry_out(call, plan_count_matches({}, 0, x, call.options()), "count");
}

}  // namespace

void add_count(Commands& commands) {
  commands.push_back({"count", "[START] STOP", "Count the primes, or the matches of a pattern, in a range",
                      "  sievekit count 1e10\n"
                      "  sievekit count 1e18 --dist 1e9\n"
                      "  sievekit count 1e10 --tuplet 2\n"
                      "  sievekit count 1e9 --mod 4 --residue 3\n"
                      "  sievekit count 1e9 --mod 10\n"
                      "  sievekit count 1e9 --every 1e8 --mod 4\n"
                      "  sievekit count 1e9 --forms 2n+1",
                      count, pattern_flags({kEveryFlag, kResumeFlag, kShardFlag, kCheckpointFlag}),
                      Effort::sieve, "sieve"});
  commands.push_back({"pi",
                      "X",
                      "Count the primes up to X by the fastest method, a formula",
                      "  sievekit pi 1e15",
                      pi,
                      {kDryRunFlag}});
}

}  // namespace sievekit::cli
