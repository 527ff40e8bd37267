#include "base/errors.hpp"
#include "base/number.hpp"
#include "cli/commands/commands.hpp"

namespace sievekit::cli {

std::vector<Flag> pattern_flags(std::initializer_list<Flag> more) {
  std::vector<Flag> flags{kDistFlag,
                          kDryRunFlag,
                          {"--tuplet", "K", "Prime K-tuplets, for K from 2 (twins) to 6"},
                          {"--pattern", "OFFSETS", "Primes at these offsets, such as 0,2,6 (up to 32)"},
                          {"--forms", "FORMS", "Primes n for which each form is prime too, such as 2n+1,4n+3"},
                          {"--mod", "Q", "Only primes, or first members, that are A modulo Q"},
                          {"--residue", "A", "Goes with --mod; without it, count gives every class"}};
  flags.insert(flags.end(), more);
  return flags;
}

Pattern pattern_of(const Call& call, bool all_classes) {
  call.at_most_one({"--tuplet", "--pattern", "--forms"});
  Pattern pattern;
  if (const auto members = call.number("--tuplet")) pattern = Pattern::tuplet(*members);
  if (const auto offsets = call.parsed("--pattern", detail::parse_number_list)) pattern = Pattern(*offsets);
  if (const auto forms = call.parsed("--forms", parse_forms)) pattern = Pattern::with_forms(*forms);
  if (all_classes) return pattern;
  if (call.has("--mod") != call.has("--residue"))
    detail::reject("--mod and --residue go together, as in --mod 4 --residue 1");
  return pattern.congruent(call.number("--residue").value_or(0), call.number("--mod").value_or(1));
}

bool wants_all_classes(const Call& call) { return call.has("--mod") && !call.has("--residue"); }

wide::Listing listing_of(const Call& call, bool all_classes) {
  const WideRange range = call.wide_range();
  return call.shard_of({range.first, range.last, pattern_of(call, all_classes)});
}

void write_running_totals(const Call& call, RunningTotals::Kind kind) {
  call.at_most_one({"--every", "--shard"});
  call.at_most_one({"--every", "--checkpoint"});
  const wide::Listing listing = listing_of(call, wants_all_classes(call));
  RunningTotals totals{listing.start, listing.stop, call.number("--every").value_or(1), kind, listing.pattern};
  if (wants_all_classes(call)) totals.modulus = call.number("--mod");
  carry_out(call, plan_write_running_totals(totals, call.output(), call.options()));
}

}  // namespace sievekit::cli
