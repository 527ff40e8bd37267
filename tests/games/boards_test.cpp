// Games of two heaps, and misere play, against their definitions.
#include <map>
#include <set>

#include "base/formatted.hpp"
#include "sievekit/graph.hpp"
#include "sievekit/sg.hpp"
#include "sievekit/sg_search.hpp"
#include "support/games.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

using Cell = std::array<u64, 2>;

struct RandomBoardRule {
  explicit RandomBoardRule(Random& random) {
    for (u64 more = random.between(1, 4); more != 0; --more) {
      const auto amount = [&] { return random.pick<u64>({0, 0, 1, 1, 1, 2, 3, random.between(1, 140)}); };
      Cell move{amount(), amount()};
      if (move == Cell{}) move.at(random.between(0, 1)) = 1;
      const bool repeats = random.between(0, 2) != 0;
      moves.emplace_back(move, repeats);
      text += formatted("{}{}:{}{}", text.empty() ? "" : ",", move[0], move[1], repeats ? "+" : "");
    }
  }

  [[nodiscard]] std::set<Cell> options(Cell cell) const {
    std::set<Cell> found;
    for (const auto& [move, repeats] : moves) {
      for (Cell next = cell; next[0] >= move[0] && next[1] >= move[1] && (repeats || next == cell);) {
        next = {next[0] - move[0], next[1] - move[1]};
        found.insert(next);
      }
    }
    return found;
  }

  std::vector<std::pair<Cell, bool>> moves;
  std::string text;
};

TEST(Boards, WythoffHasThePublishedValues) {
  const std::vector<u32> expected{0, 1, 2, 3, 4, 1, 2, 0, 4, 5, 2, 0, 1, 5, 3, 3, 4, 5, 6, 2};
  for (const char* algorithm : {"auto", "baseline", "dfs"})
    EXPECT_EQ(sg_table(Rule("wythoff"), {3, 4}, {.algorithm = algorithm}), expected);
}

TEST(Boards, EveryMethodAgreesWithTheClassicTable) {
  const ThreadLimit limit(5);
  Random random(421);
  for (int round = 0; round < rounds(150); ++round) {
    const std::string text = round % 5 == 0 ? random.pick({"wythoff", "1:0+,0:1+", "1:0+,0:1+,1:2+,2:1+,3:3+"})
                                            : RandomBoardRule(random).text;
    const auto side = [&] {
      return random.pick<u64>({random.magnitude(200), random.between(62, 65), random.between(127, 128)});
    };
    const Cell last =
        round % 15 == 0 ? Cell{random.between(400, 700), random.between(500, 1100)} : Cell{side(), side()};
    const Extent extent{last[0], last[1]};
    const Rule rule(text);
    const std::vector<u32> expected = sg_table(rule, extent, {.algorithm = "baseline"});
    const Options options = random_setting(random, round % 7 == 1 ? "dfs" : "auto").options;
    SCOPED_TRACE(formatted("{} {}:{}", text, last[0], last[1]));
    ASSERT_TRUE(sg_table(rule, extent, options) == expected);
    ASSERT_EQ(sg_value(rule, last, options), expected.back());

    const SgStats stats = sg_stats(rule, extent, options);
    const auto largest = std::ranges::max_element(expected);
    ASSERT_EQ(stats.max, *largest);
    ASSERT_EQ(stats.max_at * (last[1] + 1) + stats.max_at_second.value_or(0),
              static_cast<u64>(largest - expected.begin()));
    std::vector<u128> counts(*largest + 1);
    for (const u32 value : expected) ++counts[value];
    ASSERT_TRUE(stats.counts == counts);
    ASSERT_TRUE(count_cold_heaps(rule, extent, options) == counts[0]);
    for (const Rule& played : {rule, rule.with_play(Play::misere)})
      ASSERT_EQ(cold_up_to(played, extent, options), cold_up_to(played, extent, {.algorithm = "baseline"}));
  }
}

TEST(Boards, TheClassicTableAndTheMovesFollowTheRule) {
  Random random(422);
  for (int round = 0; round < rounds(60); ++round) {
    const RandomBoardRule game(random);
    const Rule rule(game.text);
    const Cell last{random.between(0, 20), random.between(0, 20)};
    const auto listed = [&](u64 cell) {
      std::vector<u64> options;
      for (const auto [a, b] : game.options({cell / 32, cell % 32})) options.push_back(32 * a + b);
      return options;
    };
    SCOPED_TRACE(formatted("{} {}:{}", game.text, last[0], last[1]));
    SgSearch<u64> normal(listed);
    SgSearch<u64> misere(listed, {}, Play::misere);
    const Cell other{random.between(0, 20), random.between(0, 20)};
    const u32 other_value = normal.value(32 * other[0] + other[1]);
    ASSERT_EQ(sg_value(rule, other, {.algorithm = "baseline"}), other_value);

    std::vector<std::vector<u64>> misere_moves;
    std::vector<std::vector<u64>> moves_in_first;
    for (const auto [a, b] : game.options(last)) {
      if (misere.value(32 * a + b) == 0) misere_moves.push_back({a, b});
      if (normal.value(32 * a + b) == other_value) moves_in_first.push_back({a, b, other[0], other[1]});
    }
    ASSERT_EQ(winning_moves(rule.with_play(Play::misere), {last[0], last[1]}), misere_moves);
    ASSERT_EQ(solve_sum(rule.with_play(Play::misere), last).first_wins,
              misere.value(32 * last[0] + last[1]) != 0);
    auto moves = winning_moves(rule, {last[0], last[1], other[0], other[1]});
    ASSERT_EQ(moves.empty(), normal.value(32 * last[0] + last[1]) == other_value);
    std::erase_if(moves, [&](const auto& after) { return Cell{after[0], after[1]} == last; });
    ASSERT_EQ(moves, moves_in_first);
  }
}

TEST(Boards, WythoffsClosedFormsAgreeWithTheSieve) {
  for (const Play play : {Play::normal, Play::misere}) {
    const Rule rule = Rule("wythoff").with_play(play);
    for (u64 cell = 0; cell < 256; ++cell) {
      const Cell heaps{cell / 16, cell % 16};
      std::vector<std::vector<u64>> moves;
      for_each_wythoff_move(
          heaps[0], heaps[1],
          [&](std::span<const u64> after) { moves.emplace_back(after.begin(), after.end()); }, play);
      ASSERT_EQ(moves, winning_moves(rule, {heaps[0], heaps[1]})) << cell;
      ASSERT_TRUE(solve_wythoff(heaps[0], heaps[1], play) == solve_sum(rule, heaps)) << cell;
    }
    const std::vector<u64> cold = cold_up_to(rule, 100'000);
    EXPECT_EQ(cold.size() / 2, 76'393U);
    for (size_t i = 0; i < cold.size(); i += 2)
      ASSERT_FALSE(solve_wythoff(cold[i], cold[i + 1], play).first_wins);
  }
}

TEST(Misere, OneHeapFollowsTheDefinition) {
  constexpr u64 kLast = 300;
  const std::map<std::string, std::function<bool(u64 heap, u64 take)>> games{
      {"3,4,9", [](u64, u64 take) { return take == 3 || take == 4 || take == 9; }},
      {"5..70", [](u64, u64 take) { return take >= 5 && take <= 70; }},
      {"400", [](u64, u64) { return false; }},
      {"primes", [](u64, u64 take) { return is_prime(take); }},
      {"powers:3", [](u64, u64 take) { return 243 % take == 0; }},
      {".1023", [](u64 heap, u64 take) { return take == 4 || take == (heap == take ? 1 : 3); }},
      {".01", [](u64 heap, u64 take) { return heap == 2 && take == 2; }}};
  for (const auto& [text, may_take] : games) {
    const Rule rule = Rule(text).with_play(Play::misere);
    std::vector<u64> cold;
    for (u64 heap = 0; heap <= kLast; ++heap) {
      bool has_move = false;
      std::vector<std::vector<u64>> moves;
      for (u64 take = heap; take != 0; --take) {
        has_move = has_move || may_take(heap, take);
        if (may_take(heap, take) && std::ranges::binary_search(cold, heap - take))
          moves.push_back({heap - take});
      }
      if (has_move && moves.empty()) cold.push_back(heap);
      ASSERT_EQ(winning_moves(rule, {heap}), moves) << text << " " << heap;
      ASSERT_EQ(solve_sum(rule, std::array{heap}).first_wins, !has_move || !moves.empty())
          << text << " " << heap;
    }
    EXPECT_EQ(cold_up_to(rule, kLast), cold) << text;
    EXPECT_TRUE(count_cold_heaps(rule, kLast) == cold.size()) << text;
  }
}

TEST(Misere, ItsValuesAreRefused) {
  const auto refuses = [](const std::function<void()>& call) {
    return fails(ErrorKind::invalid_argument, "add", call);
  };
  EXPECT_TRUE(refuses([] { static_cast<void>(Rule("kayles").with_play(Play::misere)); }));
  for (const char* text : {"1,2", "wythoff"}) {
    const Rule rule = Rule(text).with_play(Play::misere);
    EXPECT_TRUE(refuses([&] { sg_table(rule, 5); }));
    EXPECT_TRUE(refuses([&] { sg_stats(rule, 5); }));
    EXPECT_TRUE(refuses([&] { solve_sum(rule, std::array<u64, 4>{}); }));
  }
  const GameGraph graph({{0, 1}}, Play::misere, {});
  EXPECT_TRUE(graph.solve(std::array<u64, 1>{1}).first_wins);
  EXPECT_TRUE(refuses([&] { static_cast<void>(graph.solve(std::array<u64, 2>{})); }));
}

TEST(SgSearch, AddsTheValuesOfParts) {
  SgSearch<int> kayles([](int pins) {
    std::vector<Parts<int>> moves;
    for (const int take : {1, 2}) {
      for (int left = 0; left <= pins - take; ++left) moves.push_back({{left, pins - take - left}});
    }
    return moves;
  });
  for (int pins = 100; pins >= 0; --pins) ASSERT_EQ(kayles.value(pins), sg_value(Rule("kayles"), pins));
}

}  // namespace
}  // namespace sievekit::test
