#include <unistd.h>

#include "base/formatted.hpp"
#include "cli/commands/commands.hpp"
#include "formats/input/judge.hpp"
#include "formats/input/text_input.hpp"
#include "sievekit/sg.hpp"

namespace sievekit::cli {
namespace {

using namespace detail;

constexpr Flag kMisere{"--misere", nullptr, "The player who moves last loses"};
constexpr Flag kJudge{"--judge", nullptr, "Read a contest's input; print A (first wins) or B for each game"};

using Solve = std::function<Outcome(std::span<const u64>)>;

void report_outcome(const Call& call, const std::vector<u64>& heaps, const Solve& solve) {
  Report report(call);
  const Outcome outcome = solve(heaps);
  const std::string winner = outcome.first_wins ? "first" : "second";
  report.line(outcome.after.empty() ? winner : formatted("{}\n{}", winner, spaced(outcome.after).substr(1)),
              [&](JsonLine json) { return json.text("winner", winner).bigs("after", outcome.after); });
  report.finish();
}

// Nothing is printed until all the input has been found good.
void judge(const Call& call, bool pairs, const Solve& solve) {
  call.operands(0, 0);
  Report report(call);
  TextInput input(STDIN_FILENO, "standard input");
  std::vector<bool> first_wins;
  std::vector<u64> heaps;
  read_contest(input, pairs ? 2 : 1, pairs ? "game" : "heap", [&](std::span<const u64> item) {
    pairs ? first_wins.push_back(solve(item).first_wins) : heaps.push_back(item[0]);
  });
  if (!pairs) first_wins.push_back(solve(heaps).first_wins);
  for (const bool first : first_wins) {
    report.line(first ? "A" : "B",
                [&](JsonLine json) { return json.text("winner", first ? "first" : "second"); });
  }
  report.finish();
}

void play(const Call& call, bool pairs, const Solve& solve) {
  if (call.has("--judge")) return judge(call, pairs, solve);
  report_outcome(call, pairs ? call.numbers(2, 2) : call.numbers(1, kMax64), solve);
}

Play play_of(const Call& call) { return call.has("--misere") ? Play::misere : Play::normal; }

void game_bash(Call& call) {
  play(call, true, [how = play_of(call)](std::span<const u64> n) { return solve_bash(n[0], n[1], how); });
}

void game_wythoff(Call& call) {
  play(call, true, [](std::span<const u64> n) { return solve_wythoff(n[0], n[1]); });
}

void game_nim(Call& call) {
  play(call, false, [how = play_of(call)](std::span<const u64> heaps) { return solve_nim(heaps, how); });
}

void game_sum(Call& call) {
  const std::vector<u64> heaps = call.numbers(1, kMax64, 1);
  const Rule rule(call.operands(2, kMax64)[0]);
  report_outcome(call, heaps,
                 [&](std::span<const u64> given) { return solve_sum(rule, given, call.options()); });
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
                      {kMisere, kJudge}});
  commands.push_back({"game wythoff",
                      "A B",
                      "Two heaps; a move takes any amount from one, or the same from both",
                      "  sievekit game wythoff 1e18 2e18",
                      game_wythoff,
                      {kJudge}});
  commands.push_back({"game nim",
                      "HEAP...",
                      "A move takes any amount from one heap",
                      "  sievekit game nim 3 4 5\n"
                      "  sievekit game nim 1 1 1 --misere",
                      game_nim,
                      {kMisere, kJudge}});
  commands.push_back({"game sum",
                      "RULE HEAP...",
                      "A move is made in one of the heaps; see 'sievekit sg --help' for rules",
                      "  sievekit game sum 1,3,4 10 1e18",
                      game_sum,
                      {kDryRunFlag}});
}

}  // namespace sievekit::cli
