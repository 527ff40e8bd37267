// nth, and its two simplest cases.
#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void nth(Call& call) {
  if (call.may_take_formula()) call.hide_rate();
  call.at_most_one({"--after", "--before"});
  const u64 n = call.numbers(1, 1)[0];
  const auto before = call.number("--before");
  const u64 after = call.number("--after").value_or(0);
  carry_out(call,
            before ? plan_nth_prime_before(n, *before, call.options())
                   : plan_nth_prime_after(n, after, call.options()),
            "prime");
}

template <Planned<u64> (*kNeighbour)(u64, u64, const Options&)>
void neighbour(Call& call) {
  const u64 x = call.numbers(1, 1)[0];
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
                      neighbour<plan_nth_prime_after>,
                      {kDryRunFlag},
                      Effort::none});
  commands.push_back({"prev",
                      "X",
                      "Find the greatest prime below X",
                      "  sievekit prev 2^64-1",
                      neighbour<plan_nth_prime_before>,
                      {kDryRunFlag},
                      Effort::none});
}

}  // namespace sievekit::cli
