#include "python/bridge.hpp"
#include "sievekit/sg.hpp"
#include "sievekit/sg_search.hpp"

namespace sievekit::python {
namespace {

std::pair<bool, std::vector<u64>> pair_of(Outcome outcome) {
  return {outcome.first_wins, std::move(outcome.after)};
}

// Calls search(visit) without the GIL, and returns the moves that it visits.
template <class Search>
std::vector<std::vector<u64>> moves_from(const Search& search) {
  std::vector<std::vector<u64>> moves;
  const auto keep = [&](std::span<const u64> after) {
    if (moves.size() == moves.capacity())
      require_memory(moves.size() * 128 * (after.size() + 2), "these moves");
    moves.emplace_back(after.begin(), after.end());
  };
  unlocked([&] { search(keep); });
  return moves;
}

auto stats_as_tuple(const Rule& rule, Extent last, const Options& options) {
  const SgStats stats = unlocked([&] { return sg_stats(rule, last, options); });
  const auto& rare = stats.rare;
  nb::list counts;
  for (const uint128 count : stats.counts) counts.append(count);
  const nb::object heaps =
      rare ? nb::make_tuple(rare->mask, rare->parity, rare->count, rare->last) : nb::object(nb::none());
  const nb::object at =
      stats.max_at_second ? nb::make_tuple(stats.max_at, *stats.max_at_second) : nb::cast(stats.max_at);
  return nb::make_tuple(stats.max, at, counts, heaps);
}

Play play_of(bool misere) { return misere ? Play::misere : Play::normal; }

// Any hashable Python object.
struct Position {
  nb::object object;

  bool operator==(const Position& other) const { return object.equal(other.object); }
};
struct PositionHash {
  size_t operator()(const Position& position) const { return static_cast<size_t>(nb::hash(position.object)); }
};
using GameSearch = SgSearch<Position, PositionHash>;

// The search only borrows `moves` and the type of Parts, which its Python owner keeps.
void start_search(GameSearch* place, nb::handle moves, nb::handle parts_type, bool misere) {
  const auto list = [moves, parts_type](const Position& from, GameSearch::Moves& found) {
    bool has_parts = false;
    for (const nb::handle next : moves(from.object)) {
      if (next.type().is(parts_type)) {
        has_parts = true;
        for (const nb::handle part : next) found.options.push_back({nb::borrow(part)});
      } else {
        found.options.push_back({nb::borrow(next)});
      }
      found.ends.push_back(found.options.size());
    }
    if (!has_parts) found.ends.clear();
  };
  new (place) GameSearch(play_of(misere), list, [](const Position& position) {
    return std::string(nb::repr(position.object).c_str());
  });
}

}  // namespace

void bind_games(nb::module_& module) {
  nb::class_<GameSearch>(module, "Search")
      .def("__init__", start_search)
      .def(
          "value", [](GameSearch& search, nb::handle position) { return search.value({nb::borrow(position)}); },
          nb::arg().none());

  module.def("solve_bash",
             [](u64 heap, u64 most, bool misere) { return pair_of(solve_bash(heap, most, play_of(misere))); });
  module.def("solve_wythoff",
             [](u64 a, u64 b, bool misere) { return pair_of(solve_wythoff(a, b, play_of(misere))); });
  module.def("solve_nim", [](const std::vector<u64>& heaps, bool misere) {
    return pair_of(solve_nim(heaps, play_of(misere)));
  });

  nb::class_<Extent>(module, "Extent").def(nb::init<u64>()).def(nb::init<u64, u64>());
  nb::class_<Rule>(module, "Rule")
      .def("heaps", &Rule::heaps)
      .def("misere", [](const Rule& rule) { return rule.with_play(Play::misere); })
      .def_static("parse",
                  [](const nb::bytes& text, const Options& options) {
                    return unlocked([&, rule = string_of(text)] { return Rule(rule, options); });
                  })
      .def("with_checkpoint",
           [](const Rule& rule, const nb::bytes& path) { return rule.with_checkpoint(string_of(path)); })
      .def_static("subtraction", [](const std::vector<u64>& moves) { return Rule::subtraction(moves); });
  module.attr("default_period_limit") = kDefaultPeriodLimit;
  module.def("sg_table", [](const Rule& rule, Extent last, const Options& options) {
    return adopt(unlocked([&] { return sg_table(rule, last, options); }));
  });
  module.def(
      "sg_value",
      [](const Rule& rule, const std::vector<u64>& heaps, const Options& options) {
        return wide_sg_values(rule, heaps, options).at(0);
      },
      kUnlocked);
  bind_planner(module, "plan_write_sg_table", plan_write_sg_table);
  module.def("sg_stats", &stats_as_tuple);
  module.def("cold_heaps", [](const Rule& rule, Extent last, const Options& options) {
    // Their number grows at least as the square root does, if it goes on growing at all.
    const auto share_of = [&](std::span<const u64> found) {
      return std::sqrt(detail::real(found[found.size() - rule.heaps()] + 1) / (detail::real(last.first) + 1));
    };
    GrowingResult heaps("the cold heaps", sizeof(u64), share_of);
    unlocked([&] {
      for_each_cold_block(
          rule, last, [&](std::span<const u64> block) { heaps.append(block); }, options);
    });
    return adopt(heaps.take());
  });
  bind_planner(module, "plan_count_cold_heaps", plan_count_cold_heaps);
  module.def("wythoff_moves", [](u64 a, u64 b, bool misere) {
    return moves_from([&](const auto& keep) { for_each_wythoff_move(a, b, keep, play_of(misere)); });
  });
  module.def("nim_moves", [](const std::vector<u64>& heaps, bool misere) {
    return moves_from([&](const auto& keep) { for_each_nim_move(heaps, keep, play_of(misere)); });
  });
  module.def("sum_moves", [](const Rule& rule, const std::vector<u64>& heaps, const Options& options) {
    return moves_from([&](const auto& keep) { for_each_sum_move(rule, heaps, keep, options); });
  });
  module.def("count_sum_moves", [](const Rule& rule, const std::vector<u64>& heaps, const Options& options) {
    return unlocked([&] { return count_sum_moves(rule, heaps, options); });
  });
  module.def("sg_period", [](const Rule& rule, u64 limit, const Options& options) {
    const Period found = unlocked([&] { return sg_period(rule, limit, options); });
    return std::pair(found.preperiod, found.period);
  });
  module.def("solve_sum", [](const Rule& rule, const std::vector<u64>& heaps, const Options& options) {
    return pair_of(unlocked([&] { return solve_sum(rule, heaps, options); }));
  });
}

}  // namespace sievekit::python
