#include "python/bridge.hpp"
#include "sievekit/sg.hpp"

namespace sievekit::python {
namespace {

std::pair<bool, std::vector<u64>> pair_of(Outcome outcome) {
  return {outcome.first_wins, std::move(outcome.after)};
}

Play play_of(bool misere) { return misere ? Play::misere : Play::normal; }

}  // namespace

void bind_games(nb::module_& module) {
  module.def("solve_bash",
             [](u64 heap, u64 most, bool misere) { return pair_of(solve_bash(heap, most, play_of(misere))); });
  module.def("solve_wythoff", [](u64 a, u64 b) { return pair_of(solve_wythoff(a, b)); });
  module.def("solve_nim", [](const std::vector<u64>& heaps, bool misere) {
    return pair_of(solve_nim(heaps, play_of(misere)));
  });

  nb::class_<Rule>(module, "Rule")
      .def_static(
          "parse",
          [](const nb::bytes& text) { return unlocked([rule = string_of(text)] { return Rule(rule); }); })
      .def_static("subtraction", [](const std::vector<u64>& moves) { return Rule::subtraction(moves); });
  module.attr("default_period_limit") = kDefaultPeriodLimit;
  module.def("sg_table", [](const Rule& rule, u64 last, const Options& options) {
    return adopt(unlocked([&] { return sg_table(rule, last, options); }));
  });
  module.def("sg_value", &sg_value, kUnlocked);
  module.def("sg_period", [](const Rule& rule, u64 limit, const Options& options) {
    const Period found = unlocked([&] { return sg_period(rule, limit, options); });
    return std::pair(found.preperiod, found.period);
  });
  module.def("solve_sum", [](const Rule& rule, const std::vector<u64>& heaps, const Options& options) {
    return pair_of(unlocked([&] { return solve_sum(rule, heaps, options); }));
  });
}

}  // namespace sievekit::python
