#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void sum(Call& call) {
  const Range range = call.range();
  report_number(call, "sum", [&] { return sum_primes(range.first, range.last, call.options()); });
}

}  // namespace

void add_sum(Commands& commands) {
  commands.push_back({"sum",
                      "[START] STOP",
                      "Add up the primes in a range, exactly",
                      "  sievekit sum 2e6\n"
                      "  sievekit sum 2^64-1000 2^64-1",
                      sum,
                      {kDistFlag, kDryRunFlag}});
}

}  // namespace sievekit::cli
