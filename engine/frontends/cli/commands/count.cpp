#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

// In a listing whose whole range this is.
void report_count(Call& call, const wide::Listing& listing, WideRange whole) {
  const Options options = call.options_with_checkpoint();
  if (!wants_all_classes(call))
    return carry_out(call, wide::plan_count_matches(listing.pattern, listing.start, listing.stop, options),
                     "count");
  const u64 modulus = call.number("--mod").value_or(1);
  carry_out(call, wide::plan_write_counts_by_residue(listing.pattern, listing.start, listing.stop, modulus,
                                                     rows_output(call, whole), options));
}

void count(Call& call) {
  if (call.may_take_formula()) call.hide_rate();
  if (call.has("--every")) return write_running_totals(call, RunningTotals::Kind::count);
  const wide::Listing listing = listing_of(call, wants_all_classes(call));
  call.searches_for(listing);
  report_count(call, listing, call.wide_range());
}

void pi(Call& call) {
  const u64 x = call.numbers(1, 1)[0];
  if (call.may_take_formula()) call.hide_rate();
  report_count(call, {0, x, pattern_of(call, wants_all_classes(call))}, {0, x});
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
                      "  sievekit pi 1e15\n"
                      "  sievekit pi 1e13 --mod 4",
                      pi,
                      {kDryRunFlag,
                       {"--mod", "Q", "Only the primes that are A modulo Q"},
                       {"--residue", "A", "Goes with --mod; without it, pi gives every class"}}});
}

}  // namespace sievekit::cli
