#include <unistd.h>

#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "io/text/contest.hpp"
#include "io/text/text_input.hpp"
#include "services/services.hpp"

namespace sievekit::cli {
namespace {

using namespace detail;

constexpr Flag kMisere{"--misere", nullptr, "The player who moves last loses"};
constexpr Flag kMoves{"--moves", nullptr, "Print the heaps after every winning move"};
constexpr Flag kCountMoves{"--count-moves", nullptr, "Print only how many winning moves there are"};
constexpr Flag kJudge{"--judge", nullptr, "Read a contest's input; print A (first wins) or B for each game"};
constexpr Flag kLayout{"--layout", "NAME", "How that input is laid out: count (default), eof, zero or cases"};
constexpr Flag kAnswers{"--answers", "FIRST,SECOND", "Print these words in place of A and B"};

using Heaps = std::span<const u64>;

struct Game {
  bool pairs;
  std::function<Outcome(Heaps)> solve;
  std::function<void(Heaps, const MoveVisitor&)> each_move;
  std::function<uint128(Heaps)> count_moves{};  // if there is a quicker way than to visit them
  std::optional<Rule> rule{};
};

void report_outcome(const Call& call, Heaps heaps, const Game& game) {
  if (call.has("--count-moves")) {
    return report_number(call, "moves", [&] {
      uint128 count = game.count_moves ? game.count_moves(heaps) : 0;
      if (!game.count_moves) game.each_move(heaps, [&](Heaps /*after*/) { ++count; });
      return count;
    });
  }
  Report report(call, call.has("--moves") ? Results::rows : Results::one);
  bool has_moved = false;
  const auto print = [&](bool first_wins, Heaps after) {
    const std::string winner = first_wins ? "first" : "second";
    if (!std::exchange(has_moved, true) && !report.is_json()) report.line(winner);
    if (after.empty() && !report.is_json()) return;
    report.line(after.empty() ? "" : spaced(after).substr(1),
                [&](JsonLine json) { return json.text("winner", winner).bigs("after", after); });
  };
  if (call.has("--moves")) game.each_move(heaps, [&](Heaps after) { print(true, after); });
  if (!has_moved) {
    const Outcome outcome = game.solve(heaps);
    print(outcome.first_wins, outcome.after);
  }
  report.finish();
}

// Whether the first player wins each game of the input. The sums of a rule share one table.
std::vector<bool> judge_input(const Call& call, const Game& game) {
  const ContestLayout layout = contest_layout_named(call.text("--layout").value_or("count"), game.pairs);
  TextInput input(STDIN_FILENO, "standard input");
  std::vector<bool> first_wins;
  std::vector<u64> heaps;
  std::vector<size_t> ends;
  read_contest(input, layout, game.pairs, [&](Heaps given) {
    if (!game.rule) return first_wins.push_back(game.solve(given).first_wins);
    heaps.insert(heaps.end(), given.begin(), given.end());
    ends.push_back(heaps.size());
  });
  if (!game.rule) return first_wins;
  const std::vector<u64> values = wide_sg_values(*game.rule, heaps, call.options());
  size_t heap = 0;
  for (const size_t end : ends) {
    u64 total = 0;
    for (; heap < end; ++heap) total ^= values[heap];
    first_wins.push_back(total != 0);
  }
  return first_wins;
}

// Nothing is printed until all the input has been found good.
void judge(const Call& call, const Game& game) {
  const std::string words = call.text("--answers").value_or("A,B");
  const auto answers = split(words, ',');
  if (answers.size() != 2 || answers[0].empty() || answers[1].empty())
    reject("--answers takes two words with a comma between them, as in Yes,No");
  Report report(call, Results::rows);
  for (const bool first : judge_input(call, game))
    report.line(answers[first ? 0 : 1],
                [&](JsonLine json) { return json.text("winner", first ? "first" : "second"); });
  report.finish();
}

void play(const Call& call, const Game& game) {
  const size_t words = game.rule ? 1 : 0;
  call.at_most_one({"--judge", "--moves", "--count-moves"});
  if (call.has("--judge")) {
    call.operands(words, words);
    return judge(call, game);
  }
  if (call.has("--layout") || call.has("--answers")) reject("--layout and --answers go with --judge");
  report_outcome(call, game.pairs ? call.numbers(2, 2) : call.numbers(1, kMax64, words), game);
}

Play play_of(const Call& call) { return call.has("--misere") ? Play::misere : Play::normal; }

void game_bash(Call& call) {
  const auto solve = [how = play_of(call)](Heaps n) { return solve_bash(n[0], n[1], how); };
  play(call, {true, solve, [&](Heaps n, const MoveVisitor& visit) {
                if (const Outcome outcome = solve(n); !outcome.after.empty()) visit(outcome.after);
              }});
}

void game_wythoff(Call& call) {
  play(call, {true, [](Heaps n) { return solve_wythoff(n[0], n[1]); },
              [](Heaps n, const MoveVisitor& visit) { for_each_wythoff_move(n[0], n[1], visit); }});
}

void game_nim(Call& call) {
  const Play how = play_of(call);
  play(call, {false, [&](Heaps heaps) { return solve_nim(heaps, how); },
              [&](Heaps heaps, const MoveVisitor& visit) { for_each_nim_move(heaps, visit, how); }});
}

void game_sum(Call& call) {
  const Options& options = call.options();
  const Rule rule = services::rule_named(call.operands(call.has("--judge") ? 1 : 2, kMax64)[0], options);
  play(call, {false, [&](Heaps heaps) { return solve_sum(rule, heaps, options); },
              [&](Heaps heaps, const MoveVisitor& visit) { for_each_sum_move(rule, heaps, visit, options); },
              [&](Heaps heaps) { return count_sum_moves(rule, heaps, options); }, rule});
}

}  // namespace

void add_game(Commands& commands) {
  commands.push_back({"game", "GAME ...", "Say who wins an impartial game, and the heaps after a winning move",
                      "  sievekit game nim 3 4 5\n"
                      "  sievekit game sum .77 5 9",
                      nullptr});
  commands.push_back({"game bash",
                      "N M",
                      "One heap of N; a move takes 1 to M",
                      "  sievekit game bash 7 3\n"
                      "  echo 2 7 3 8 3 | sievekit game bash --judge",
                      game_bash,
                      {kMisere, kMoves, kCountMoves, kJudge, kLayout, kAnswers},
                      Work::none});
  commands.push_back({"game wythoff",
                      "A B",
                      "Two heaps; a move takes any amount from one, or the same from both",
                      "  sievekit game wythoff 1e18 2e18",
                      game_wythoff,
                      {kMoves, kCountMoves, kJudge, kLayout, kAnswers},
                      Work::none});
  commands.push_back({"game nim",
                      "HEAP...",
                      "A move takes any amount from one heap",
                      "  sievekit game nim 3 4 5\n"
                      "  sievekit game nim 1 1 1 --misere",
                      game_nim,
                      {kMisere, kMoves, kCountMoves, kJudge, kLayout, kAnswers},
                      Work::none});
  commands.push_back({"game sum",
                      "RULE HEAP...",
                      "A move is made in one of the heaps; see 'sievekit sg --help' for rules",
                      "  sievekit game sum 1,3,4 10 1e18",
                      game_sum,
                      {kMoves, kCountMoves, kJudge, kLayout, kAnswers, kDryRunFlag},
                      Work::game});
}

}  // namespace sievekit::cli
