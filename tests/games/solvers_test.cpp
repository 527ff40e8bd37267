// The solvers against a search of the whole game tree.
#include <map>
#include <set>

#include "sievekit/sg.hpp"
#include "sievekit/sg_search.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

using Heaps = std::vector<u64>;
using Moves = std::function<std::set<Heaps>(const Heaps&)>;

class BruteForce {
 public:
  BruteForce(Moves moves, Play play) : moves_(std::move(moves)), play_(play) {}

  Outcome solve(const Heaps& heaps) {
    if (const auto known = memo_.find(heaps); known != memo_.end()) return known->second;
    const std::set<Heaps> options = moves_(heaps);
    for (const Heaps& option : options) {
      if (!solve(option).first_wins) return memo_[heaps] = {true, option};
    }
    return memo_[heaps] = {options.empty() && play_ == Play::misere, {}};
  }

  std::vector<Heaps> winning_moves(const Heaps& heaps) {
    std::vector<Heaps> winning;
    for (const Heaps& option : moves_(heaps)) {
      if (!solve(option).first_wins) winning.push_back(option);
    }
    return winning;
  }

 private:
  Moves moves_;
  Play play_;
  std::map<Heaps, Outcome> memo_;
};

std::vector<Heaps> visited(const std::function<void(const MoveVisitor&)>& search) {
  std::vector<Heaps> moves;
  search([&](std::span<const u64> after) { moves.emplace_back(after.begin(), after.end()); });
  return moves;
}

// A move in one heap: leave(heap) lists what may be left of it.
Moves in_one_heap(const std::function<std::vector<Heaps>(u64)>& leave) {
  return [leave](const Heaps& heaps) {
    std::set<Heaps> options;
    for (auto heap = heaps.begin(); heap != heaps.end(); ++heap) {
      for (Heaps option : leave(*heap)) {
        option.insert(option.begin(), heaps.begin(), heap);
        option.insert(option.end(), heap + 1, heaps.end());
        options.insert(option);
      }
    }
    return options;
  };
}

Moves taking_up_to(u64 most) {
  return in_one_heap([most](u64 heap) {
    std::vector<Heaps> left;
    for (u64 take = 1; take <= std::min(most, heap); ++take) left.push_back({heap - take});
    return left;
  });
}

TEST(Solvers, BashAndNim) {
  for (const Play play : {Play::normal, Play::misere}) {
    for (u64 most = 1; most <= 7; ++most) {
      BruteForce bash(taking_up_to(most), play);
      for (u64 heap = 0; heap <= 40; ++heap) ASSERT_EQ(solve_bash(heap, most, play), bash.solve({heap}));
    }
    BruteForce nim(taking_up_to(kMax64), play);
    for (u64 code = 0; code < u64{6} * 6 * 6 * 6; ++code) {
      const Heaps heaps{code % 6, code / 6 % 6, code / 36 % 6, code / 216};
      ASSERT_EQ(solve_nim(heaps, play), nim.solve(heaps));
      ASSERT_EQ(visited([&](const auto& visit) { for_each_nim_move(heaps, visit, play); }),
                nim.winning_moves(heaps));
    }
  }
  EXPECT_EQ(solve_bash(kMax64, kMax64), (Outcome{true, {0}}));
  EXPECT_EQ(solve_bash(kMax64, kMax64 - 1), (Outcome{false, {}}));
  EXPECT_EQ(solve_bash(kMax64, kMax64, Play::misere), (Outcome{true, {1}}));
}

TEST(Solvers, Wythoff) {
  const auto moves = [](const Heaps& heaps) {
    std::set<Heaps> options = taking_up_to(kMax64)(heaps);
    for (u64 take = 1; take <= std::min(heaps[0], heaps[1]); ++take)
      options.insert({heaps[0] - take, heaps[1] - take});
    return options;
  };
  BruteForce wythoff(moves, Play::normal);
  for (u64 a = 0; a <= 50; ++a) {
    for (u64 b = 0; b <= 50; ++b) {
      ASSERT_EQ(solve_wythoff(a, b), wythoff.solve({a, b}));
      ASSERT_EQ(visited([&](const auto& visit) { for_each_wythoff_move(a, b, visit); }),
                wythoff.winning_moves({a, b}));
    }
  }
}

// In Zeckendorf's notation, a lost position is a heap that ends in an even number of zeros, and that heap
// shifted.
bool is_lost_in_wythoff(u64 a, u64 b) {
  std::vector<u128> fibonacci{1, 2};
  while (fibonacci.size() < 95) fibonacci.push_back(fibonacci.back() + fibonacci[fibonacci.size() - 2]);
  u128 rest = std::min(a, b);
  u128 shifted = 0;
  size_t lowest = 0;
  for (size_t i = 94; i-- > 0;) {
    if (fibonacci[i] > rest) continue;
    rest -= fibonacci[i];
    shifted += fibonacci[i + 1];
    lowest = i;
  }
  return lowest % 2 == 0 && shifted == std::max(a, b);
}

TEST(Solvers, WythoffOnHugeHeaps) {
  std::vector<std::pair<u64, u64>> positions{{kMax64, kMax64}, {1, kMax64}};
  for (u64 a = 1, b = 2; b > a; a = std::exchange(b, a + b)) {  // Fibonacci numbers come closest to the ratio
    for (const u64 i : {0, 1, 2, 3, 4, 5, 6, 7, 8}) positions.emplace_back(a + i % 3 - 1, b + i / 3 - 1);
  }
  Random random(17);
  for (int round = 0; round < 5000; ++round)
    positions.emplace_back(random.magnitude(kMax64), random.between(0, kMax64));
  for (const auto& [a, b] : positions) {
    const Outcome outcome = solve_wythoff(a, b);
    ASSERT_NE(outcome.first_wins, is_lost_in_wythoff(a, b)) << a << " " << b;
    if (!outcome.first_wins) continue;
    const u64 x = outcome.after.at(0);
    const u64 y = outcome.after.at(1);
    ASSERT_TRUE(x <= a && y <= b && (x == a || y == b || a - x == b - y) && is_lost_in_wythoff(x, y))
        << a << " " << b;
    ASSERT_FALSE(solve_wythoff(x, y).first_wins);
  }
}

TEST(Solvers, SumsOfOctalHeaps) {
  Random random(18);
  for (int round = 0; round < rounds(60); ++round) {
    const bool grundy = round == 0;
    const Heaps digits{grundy ? 4 : 4 * random.between(0, 1), grundy ? 0 : random.between(0, 7),
                       grundy ? 0 : random.between(0, 7)};
    const Rule rule(grundy ? "grundy"
                           : std::to_string(digits[0]) + "." + std::to_string(digits[1]) +
                                 std::to_string(digits[2]));
    const auto leave = [&](u64 heap) {
      std::vector<Heaps> left;
      for (u64 take = 0; take < digits.size() && take <= heap; ++take) {
        const u64 rest = heap - take;
        if ((digits[take] & (rest == 0 ? 1U : 2U)) != 0) left.push_back({rest});
        for (u64 part = 1; (digits[take] & 4U) != 0 && 2 * part + (grundy ? 1 : 0) <= rest; ++part)
          left.push_back({part, rest - part});
      }
      return left;
    };
    BruteForce sum(in_one_heap(leave), Play::normal);
    for (int position = 0; position < 20; ++position) {
      const Heaps heaps{random.between(0, 6), random.between(0, 5)};
      ASSERT_EQ(solve_sum(rule, heaps), sum.solve(heaps))
          << ::testing::PrintToString(digits) << ::testing::PrintToString(heaps);
      const std::vector<Heaps> winning = sum.winning_moves(heaps);
      ASSERT_EQ(visited([&](const auto& visit) { for_each_sum_move(rule, heaps, visit); }), winning);
      ASSERT_TRUE(count_sum_moves(rule, heaps) == winning.size());
    }
  }
}

// Beyond the table, the moves are counted by whole periods.
TEST(Solvers, MovesAreCountedAsTheyAreListed) {
  for (const char* text : {"kayles", "dawson", "1,3,4", "1..7", "1..1e18", "powers:4"}) {
    for (const u64 heap : {5000, 100'001, 100'002}) {
      const Rule rule(text);
      const Heaps heaps{heap, 12};
      const auto moves = visited([&](const auto& visit) { for_each_sum_move(rule, heaps, visit); });
      ASSERT_TRUE(count_sum_moves(rule, heaps) == moves.size()) << text << " " << heap;
      ASSERT_TRUE(std::ranges::is_sorted(moves));
    }
  }
}

TEST(Solvers, SumsOfSubtractionHeapsAndHugeOnes) {
  BruteForce sum(taking_up_to(3), Play::normal);
  for (u64 code = 0; code < 400; ++code)
    ASSERT_EQ(solve_sum(Rule("1..3"), Heaps{code % 20, code / 20}), sum.solve({code % 20, code / 20}));
  for (const char* rule : {".77", "1,3,4", ".137"}) {
    for (u64 heap = kMax64 - 40; heap != 0; ++heap) {
      const Outcome outcome = solve_sum(Rule(rule), Heaps{heap, 1000});
      ASSERT_TRUE(!outcome.first_wins || !solve_sum(Rule(rule), outcome.after).first_wins);
    }
  }
}

TEST(Search, AUsersGameAtAnyDepth) {
  SgSearch<u64> search([](u64 heap) { return heap < 2 ? Heaps(heap) : Heaps{heap - 1, heap - 2}; });
  EXPECT_EQ(search.value(500'000), 500'000U % 3);
  SgSearch<std::string> words([](const std::string& word) {
    std::vector<std::string> shorter;
    for (size_t size = 0; size < word.size(); ++size) shorter.push_back(word.substr(0, size));
    return shorter;
  });
  EXPECT_EQ(words.value(std::string(100, 'x')), 100U);
}

TEST(Search, ACycleIsAnErrorThatSpoilsNothing) {
  SgSearch<int> search([](int n) {
    return n == 0 ? std::vector<int>{} : n == 5 ? std::vector{4, 7} : std::vector{n - 1};
  });
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "cycle", [&] { search.value(9); }));
  EXPECT_EQ(search.value(3), 1U);
}

}  // namespace
}  // namespace sievekit::test
