#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void count_table(Call& call, Range range) {
  const auto step = call.number("--every");
  if (step && call.has("--mod") && !call.has("--residue"))
    detail::reject("--every counts one class at a time; add --residue");
  const Pattern pattern = pattern_of(call, !step);
  if (step)
    return carry_out(
        call, plan_write_counts_every(pattern, range.first, range.last, *step, call.output(), call.options()));
  const u64 modulus = call.number("--mod").value_or(1);
  carry_out(call, plan_write_counts_by_residue(pattern, range.first, range.last, modulus, call.output(),
                                               call.options()));
}

void count(Call& call) {
  const Range range = call.range();
  if (call.may_take_formula()) call.hide_rate();
  if (call.has("--every") || (call.has("--mod") && !call.has("--residue"))) return count_table(call, range);
  carry_out(call, plan_count_matches(pattern_of(call), range.first, range.last, call.options()), "count");
}

void pi(Call& call) {
  const u64 x = call.numbers(1, 1)[0];
  if (call.may_take_formula()) call.hide_rate();
  carry_out(call, plan_count_matches({}, 0, x, call.options()), "count");
}

}  // namespace

void add_count(Commands& commands) {
  commands.push_back(
      {"count", "[START] STOP", "Count the primes, or the matches of a pattern, in a range",
       "  sievekit count 1e10\n"
       "  sievekit count 1e18 --dist 1e9\n"
       "  sievekit count 1e10 --tuplet 2\n"
       "  sievekit count 1e9 --mod 4 --residue 3\n"
       "  sievekit count 1e9 --mod 10\n"
       "  sievekit count 1e9 --every 1e8\n"
       "  sievekit count 1e9 --forms 2n+1",
       count,
       pattern_flags({{"--every", "STEP", "Print X COUNT at each multiple of STEP, and at STOP"}, kResumeFlag}),
       Effort::sieve, "sieve"});
  commands.push_back({"pi",
                      "X",
                      "Count the primes up to X by the fastest method, a formula",
                      "  sievekit pi 1e15",
                      pi,
                      {kDryRunFlag}});
}

}  // namespace sievekit::cli
