#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void count(Call& call) {
  if (call.may_take_formula()) call.hide_rate();
  if (call.has("--every")) return write_running_totals(call, RunningTotals::Kind::count);
  const wide::Listing range = listing_of(call, wants_all_classes(call));
  call.searches_for(range);
  const Options options = call.options_with_checkpoint();
  if (!wants_all_classes(call))
    return carry_out(call, wide::plan_count_matches(range.pattern, range.start, range.stop, options), "count");
  const u64 modulus = call.number("--mod").value_or(1);
  const Output output = rows_output(call, call.wide_range());
  carry_out(call, wide::plan_write_counts_by_residue(range.pattern, range.start, range.stop, modulus, output,
                                                     options));
}

void pi(Call& call) {
  const u64 x = call.numbers(1, 1)[0];
  if (call.may_take_formula()) call.hide_rate();
  carry_out(call, plan_count_matches({}, 0, x, call.options()), "count");
}

}  // namespace

void write_running_totals(Call& call, RunningTotals::Kind kind) {
  call.at_most_one({"--every", "--shard"});
  call.at_most_one({"--every", "--checkpoint"});
  const wide::Listing listing = listing_of(call, wants_all_classes(call));
  call.searches_for(listing);
  RunningTotals totals{listing.start, listing.stop, call.number("--every").value_or(1), kind, listing.pattern};
  if (wants_all_classes(call)) totals.modulus = call.number("--mod");
  carry_out(call, plan_write_running_totals(totals, call.output(), call.options()));
}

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
