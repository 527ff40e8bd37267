#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "sievekit/factors.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::cli {
namespace {

void sums(Call& call) {
  if (call.may_take_formula()) call.hide_rate();
  call.at_most_one({"--every", "--shard"});
  call.at_most_one({"--every", "--checkpoint"});
  const std::vector<Function> functions = functions_of(call);
  const Range range = table_range_of(call);
  if (const auto step = call.number("--every"))
    return carry_out(call, plan_write_running_totals({functions, range.first, range.last, *step}, call.output(),
                                                     call.options()));
  if (!call.has("--checkpoint")) call.at_most_one({"--sum", "--resume"});
  report_result(call, plan_sum_tables(functions, range.first, range.last, call.options_with_checkpoint()),
                [&](Report& report, const std::vector<int128>& sums) {
                  report_table_sums(call, report, std::vector<WideSum>(sums.begin(), sums.end()));
                });
}

void table(Call& call) {
  const bool is_for_factors = call.operands(1, 3)[0] == "factors";
  if (is_for_factors && call.has("--sum")) detail::reject("factorisations have no sum; name another function");
  if (call.has("--sum")) return sums(call);
  for (const char* flag : {"--every", "--checkpoint"}) {
    if (call.has(flag)) detail::reject("{} goes with --sum", flag);
  }
  const std::vector<Function> functions = is_for_factors ? std::vector<Function>() : functions_of(call);
  const Range range = table_range_of(call);
  const Output output = rows_output(call, call.range(1, 1));
  carry_out(call, is_for_factors
                      ? plan_write_factors(range.first, range.last, output, call.options())
                      : plan_write_tables(functions, range.first, range.last, output, call.options()));
}

}  // namespace

void add_table(Commands& commands) {
  commands.push_back({"table",
                      "FUNCTION[,FUNCTION...] [START] STOP",
                      "Tabulate spf, gpf, phi, mu, tau, sigma, omega, bigomega, liouville or factors",
                      "  sievekit table phi,mu 20\n"
                      "  sievekit table mu 1e9 --sum --every 1e8\n"
                      "  sievekit table factors 1e18 --dist 10\n"
                      "  sievekit table tau 1e6 -o tau.npy",
                      table,
                      {kDistFlag,
                       {"--sum", nullptr, "Print only the exact sum of the values"},
                       kEveryFlag,
                       kResumeFlag,
                       kShardFlag,
                       kCheckpointFlag,
                       kDryRunFlag}});
}

}  // namespace sievekit::cli
