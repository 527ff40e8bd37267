#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void sum(Call& call) {
  const Range range = call.range();
  const Pattern pattern = pattern_of(call);
  if (pattern.modulus() == 1 && call.may_take_formula()) call.hide_rate();
  carry_out(call, plan_sum_matches(pattern, range.first, range.last, call.options()), "sum");
}

}  // namespace

void add_sum(Commands& commands) {
  commands.push_back({"sum",
                      "[START] STOP",
                      "Add up the primes in a range, exactly",
                      "  sievekit sum 2e6\n"
                      "  sievekit sum 2^64-1000 2^64-1",
                      sum,
                      {kDistFlag,
                       kDryRunFlag,
                       {"--mod", "Q", "Only the primes that are A modulo Q"},
                       {"--residue", "A", "Goes with --mod"}}});
}

}  // namespace sievekit::cli
