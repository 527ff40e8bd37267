// nth, and its two simplest cases.
#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void nth(Call& call) {
  if (call.may_take_formula()) call.hide_rate();
  call.at_most_one({"--after", "--before"});
  const u64 n = call.numbers(1, 1)[0];
  if (const auto before = call.wide_number("--before"))
    return carry_out(call, wide::plan_nth_prime_before(n, *before, call.options()), "prime");
  if (const auto after = call.wide_number("--after"))
    return carry_out(call, wide::plan_nth_prime_after(n, *after, call.options()), "prime");
  carry_out(call, plan_nth_prime_after(n, 0, call.options()), "prime");
}

template <auto kNeighbour>
void neighbour(Call& call) {
  const u128 x = call.wide_numbers(1, 1)[0];
  carry_out(call, kNeighbour(1, x, call.options()), "prime");
}

}  // namespace

void add_nth(Commands& commands) {
  commands.push_back({"nth",
                      "N",
                      "Find the Nth prime",
                      "  sievekit nth 1e8\n"
                      "  sievekit nth 1000 --after 1e18",
                      nth,
                      {{"--after", "X", "Count upwards from X, not including it"},
                       {"--before", "X", "Count downwards from X, not including it"},
                       kDryRunFlag}});
  commands.push_back({"next",
                      "X",
                      "Find the least prime above X",
                      "  sievekit next 1e18",
                      neighbour<wide::plan_nth_prime_after>,
                      {kDryRunFlag},
                      Effort::none});
  commands.push_back({"prev",
                      "X",
                      "Find the greatest prime below X",
                      "  sievekit prev 1e18",
                      neighbour<wide::plan_nth_prime_before>,
                      {kDryRunFlag},
                      Effort::none});
}

}  // namespace sievekit::cli
