#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/chunks/checkpoint.hpp"
#include "cli/commands/commands.hpp"
#include "sievekit/factors.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::cli {
namespace {

void sums(Call& call) {
  if (call.may_take_formula()) call.hide_rate();
  call.at_most_one({"--every", "--shard"});
  call.at_most_one({"--every", "--checkpoint"});
  if (call.has("--checkpoint")) return run_with_checkpoint(call, table_sums_in_chunks(call));
  const std::vector<Function> functions = functions_of(call);
  const Range range = table_range_of(call);
  if (const auto step = call.number("--every"))
    return carry_out(call, plan_write_running_totals({functions, range.first, range.last, *step}, call.output(),
                                                     call.options()));
  call.at_most_one({"--sum", "--resume"});
  carry_out(call, plan_table_sums(functions, range, call.options()), [&](Report& report) {
    report_table_sums(call, report, table_sums(functions, range, call.options()));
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
  carry_out(call, is_for_factors
                      ? plan_write_factors(range.first, range.last, call.output(), call.options())
                      : plan_write_tables(functions, range.first, range.last, call.output(), call.options()));
}

}  // namespace

std::vector<Function> functions_of(const Call& call) {
  std::vector<Function> functions;
  for (const std::string_view name : detail::split(call.operands(1, 3)[0], ','))
    functions.push_back(function_named(name));
  return functions;
}

Range table_range_of(const Call& call) {
  const Range whole = call.range(1, 1);
  if (whole.first == 0) return whole;  // which every part refuses
  const wide::Listing part = call.shard_of({whole.first, whole.last});
  return {static_cast<u64>(part.start), static_cast<u64>(part.stop)};
}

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
