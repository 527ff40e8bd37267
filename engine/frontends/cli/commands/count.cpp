#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void count(Call& call) {
  const Range range = call.range();
  const Pattern pattern = pattern_of(call);
  report_number(call, "count", [&] { return count_matches(pattern, range.first, range.last, call.options()); });
}

}  // namespace

void add_count(Commands& commands) {
  commands.push_back({"count", "[START] STOP", "Count the primes, or the matches of a pattern, in a range",
                      "  sievekit count 1e10\n"
                      "  sievekit count 1e18 --dist 1e9\n"
                      "  sievekit count 1e10 --tuplet 2\n"
                      "  sievekit count 1e9 --mod 4 --residue 3",
                      count, pattern_flags()});
}

}  // namespace sievekit::cli
