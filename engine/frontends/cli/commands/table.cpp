#include "base/errors.hpp"
#include "cli/commands/commands.hpp"
#include "sievekit/factors.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::cli {
namespace {

void table(Call& call) {
  call.at_most_one({"--sum", "--resume"});
  const std::string& name = call.operands(1, 3)[0];
  if (name == "factors") {
    if (call.has("--sum")) detail::reject("factorisations have no sum; name another function");
    const Range range = call.range(1, 1);
    return carry_out(call, plan_write_factors(range.first, range.last, call.output(), call.options()));
  }
  const Function function = function_named(name);
  const Range range = call.range(1, 1);
  if (!call.has("--sum"))
    return carry_out(call, plan_write_table(function, range.first, range.last, call.output(), call.options()));
  if (call.may_take_formula()) call.hide_rate();
  carry_out(call, plan_sum_table(function, range.first, range.last, call.options()), "sum");
}

}  // namespace

void add_table(Commands& commands) {
  commands.push_back(
      {"table",
       "FUNCTION [START] STOP",
       "Tabulate spf, gpf, phi, mu, tau, sigma, omega, bigomega, liouville or factors",
       "  sievekit table phi 20\n"
       "  sievekit table mu 1e9 --sum\n"
       "  sievekit table factors 1e18 --dist 10\n"
       "  sievekit table tau 1e6 -o tau.npy",
       table,
       {kDistFlag, {"--sum", nullptr, "Print only the exact sum of the values"}, kResumeFlag, kDryRunFlag}});
}

}  // namespace sievekit::cli
