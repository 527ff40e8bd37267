// The commands whose chunks add up.
#include "base/errors.hpp"
#include "mpi/commands.hpp"
#include "sievekit/info.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::mpi {

using namespace detail;

namespace {

// The ranks share out a range, so they visit its numbers even where a formula would be cheaper.
Options with_sieve(Options options) {
  if (options.algorithm == Options().algorithm) options.algorithm = "sieve";
  const auto is_chosen = [&](const Algorithm& formula) { return formula.name == options.algorithm; };
  if (std::ranges::any_of(formula_algorithms(), is_chosen))
    reject("the {} algorithm cannot be shared among ranks; run sievekit itself", options.algorithm);
  return options;
}

// plan_term(chunk, options) plans a chunk's part of the sum. A signed one wraps, and so does the total, to the
// right value.
template <class PlanTerm>
void share_sum(const cli::Call& call, const char* key, const std::string& name, Range range, Range widths,
               const PlanTerm& plan_term) {
  const auto plan = [&](Range chunk, const Options& options) {
    return plan_term(chunk, with_sieve(options)).plan();
  };
  const auto run = [&](Range chunk, const Options& options) {
    const auto value = static_cast<u128>(plan_term(chunk, with_sieve(options)).run());
    return Words{static_cast<u64>(value), static_cast<u64>(value >> 64)};
  };
  const auto check = [&](const Chunks& /*so_far*/) { try_report(call); };
  const auto report = [&](const std::vector<const Words*>& results) {
    u128 total = 0;
    for (const Words* words : results) total += u128{words->at(1)} << 64 | words->at(0);
    cli::answer(call, key, [&] { return static_cast<i128>(total); });
  };
  share(call, {named(name, range), range, widths, plan, run, check, report});
}

// A match belongs to the chunk that has its first member.
void shared_count(cli::Call& call) {
  const Range range = call.range();
  const Pattern pattern = cli::pattern_of(call);

  share_sum(call, "count", "count" + describe_pattern(pattern), range, sieve_widths(range),
            [&](Range chunk, const Options& options) {
              const u64 last = std::min(range.last, saturating_add(chunk.last, pattern.span()));
              return plan_count_matches(pattern, chunk.first, last, options);
            });
}

void shared_sum(cli::Call& call) {
  const Range range = call.range();
  share_sum(call, "sum", "sum", range, sieve_widths(range), [](Range chunk, const Options& options) {
    return plan_sum_matches({}, chunk.first, chunk.last, options);
  });
}

void shared_table(cli::Call& call) {
  const std::string& name = call.operands(1, 3)[0];
  const Function function = function_named(name);
  const Range range = call.range(1, 1);
  if (!call.has("--sum")) reject("only a table's sum can be shared among ranks; add --sum");

  share_sum(call, "sum", formatted("table {}", name), range,
            {std::max<u64>(u64{1} << 24, isqrt(range.last)), kMax64}, [&](Range chunk, const Options& options) {
              return plan_sum_table(function, chunk.first, chunk.last, options);
            });
}

}  // namespace

void add_sums(cli::Commands& commands) {
  commands.push_back({"count", "[START] STOP", "Count the primes, or the matches of a pattern, in a range",
                      "  mpirun -n 4 sievekit-mpi count 1e13 --journal count.chunks --resume\n"
                      "  mpirun -n 4 sievekit-mpi count 1e13 --tuplet 2",
                      shared_count, with_sharing(cli::pattern_flags())});
  commands.push_back({"sum", "[START] STOP", "Add up the primes in a range, exactly",
                      "  mpirun -n 4 sievekit-mpi sum 1e12", shared_sum,
                      with_sharing({cli::kDistFlag, cli::kDryRunFlag})});
  commands.push_back(
      {"table", "FUNCTION [START] STOP --sum", "Add up an arithmetic function, exactly",
       "  mpirun -n 4 sievekit-mpi table mu 1e11 --sum", shared_table,
       with_sharing({cli::kDistFlag, cli::kDryRunFlag, {"--sum", nullptr, "Required: only the sum is made"}})});
}

}  // namespace sievekit::mpi
