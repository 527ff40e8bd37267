
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/contest.hpp"
#include "io/text/text_input.hpp"
#include "machine/buffer.hpp"
#include "machine/files.hpp"
#include "sievekit/sg.hpp"

namespace sievekit::cli {
namespace {

using namespace detail;

constexpr Flag kMoves{"--moves", nullptr, "Print the heaps after every winning move"};
constexpr Flag kCountMoves{"--count-moves", nullptr, "Print only how many winning moves there are"};
constexpr Flag kJudge{"--judge", nullptr, "Read a contest's input; print A (first wins) or B for each game"};
constexpr Flag kLayout{"--layout", "NAME", "How that input is laid out: count (default), eof, zero or cases"};
constexpr Flag kAnswers{"--answers", "FIRST,SECOND", "Print these words in place of A and B"};

using Heaps = std::span<const u64>;

// How to print positions, each of which is a number, a pair of them, or a name.
struct Spelling {
  size_t heaps_each;
  std::function<std::string(Heaps position)> text;
  std::function<Json(Heaps position)> json;
};

// No heap is above `largest`.
Spelling as_numbers(u64 largest) {
  return {1, [](Heaps heap) { return digits(heap[0]); },
          [largest](Heaps heap) { return json_number(heap[0], largest); }};
}

Spelling as_pairs() {
  return {2, [](Heaps pair) { return formatted("{}:{}", pair[0], pair[1]); },
          [](Heaps pair) {
            return Json::array({pair[0], pair[1]});
          }};
}

Spelling as_vertices(const GameGraph& graph) {
  if (!graph.has_names()) return as_numbers(graph.last_vertex());
  return {1, [graph](Heaps vertex) { return quoted_if_spaced(graph.name_of(vertex[0])); },
          [graph](Heaps vertex) { return Json(graph.name_of(vertex[0])); }};
}

// A game whose positions are solved at once.
struct ClassicGame {
  bool pairs;
  std::function<Outcome(Heaps)> solve;
  std::function<void(Heaps, const MoveVisitor&)> each_move;
};

const char* winner(bool first_wins) { return first_wins ? "first" : "second"; }

// As text: the winner, and then a line for each move. As JSON: an object for each move, or one without a move.
class MoveReport {
 public:
  explicit MoveReport(Spelling spell) : spell_(std::move(spell)) {}

  void add(Report& report, bool first_wins, Heaps after) {
    const size_t step = spell_.heaps_each;
    if (report.is_json()) {
      Json positions = Json::array();
      for (size_t i = 0; i < after.size(); i += step) positions.push_back(spell_.json(after.subspan(i, step)));
      report.line(json_text({{"winner", winner(first_wins)}, {"after", std::move(positions)}}));
    } else {
      if (is_empty_) report.line(winner(first_wins));
      std::vector<std::string> words;
      for (size_t i = 0; i < after.size(); i += step) words.push_back(spell_.text(after.subspan(i, step)));
      if (!after.empty()) report.line(joined(words, " "));
    }
    is_empty_ = false;
  }

  [[nodiscard]] bool is_empty() const { return is_empty_; }

 private:
  Spelling spell_;
  bool is_empty_ = true;
};

// The answers to a contest's input. Nothing is printed until all of it has been found good.
class Judge {
 public:
  Judge(const Call& call, bool pairs)
      : pairs_(pairs),
        layout_(contest_layout_named(call.text("--layout").value_or("count"), pairs)),
        words_(call.text("--answers").value_or("A,B")),
        answers_(split(words_, ',')),
        account_(MemoryAccount::for_budget(call.options().memory)) {
    if (answers_.size() != 2 || answers_[0].empty() || answers_[1].empty())
      reject("--answers takes two words with a comma between them, as in Yes,No");
  }

  void read(HeapsVisitor visit) const {
    TextInput input(kStandardInput, "standard input");
    read_contest(input, layout_, pairs_, visit);
  }

  void add(bool first_wins) { first_wins_.push_back(first_wins); }

  void write(Report& report) const {
    for (const bool first_wins : first_wins_.span())
      report.line(answers_[first_wins ? 0 : 1], [&] { return Json{{"winner", winner(first_wins)}}; });
  }

 private:
  bool pairs_;
  ContestLayout layout_;
  std::string words_;
  std::vector<std::string_view> answers_;
  MemoryAccount::Scope account_;  // what is kept of the input counts against --memory
  Appender<bool> first_wins_;
};

// All that decides a game of Nim, in normal or misere play, is the XOR of its heaps and whether one is above 1.
class NimDigest {
 public:
  void add(Heaps heaps) {
    for (const u64 heap : heaps) {
      total_ ^= heap;
      has_large_heap_ = has_large_heap_ || heap > 1;
    }
  }

  // A few heaps with the same winner.
  [[nodiscard]] std::vector<u64> heaps() const {
    return has_large_heap_ ? std::vector<u64>{2, 2, total_} : std::vector<u64>{total_};
  }

 private:
  u64 total_ = 0;
  bool has_large_heap_ = false;
};

void judge_classic(const Call& call, const ClassicGame& game) {
  Judge judge(call, game.pairs);
  Report report(call, Results::rows);
  NimDigest nim;
  judge.read([&](Heaps heaps, bool ends_game) {
    if (game.pairs) return judge.add(game.solve(heaps).first_wins);
    nim.add(heaps);
    if (!ends_game) return;
    judge.add(game.solve(nim.heaps()).first_wins);
    nim = {};
  });
  judge.write(report);
  report.finish();
}

// The games share one table, so all their heaps are read first.
void judge_sums(const Call& call, const Rule& rule) {
  call.at_most_one({"--judge", "--misere"});
  if (rule.heaps() != 1) reject("--judge is for games of one heap");
  Judge judge(call, false);
  Appender<u64> heaps;
  Appender<u64> ends;
  Charge values_charge;
  judge.read([&](Heaps part, bool ends_game) {
    heaps.append(part);
    values_charge.raise_to(heaps.span().size_bytes());
    if (ends_game) ends.push_back(heaps.size());
  });
  Options options = call.options();
  if (options.memory != 0) options.memory -= 2 * heaps.span().size_bytes() + ends.span().size_bytes();

  auto job = plan_wide_sg_values(rule, heaps.span(), options);
  const auto run = [&](Report& report) {
    const std::vector<u64> values = job.run();
    size_t heap = 0;
    for (const size_t end : ends.span()) {
      u64 total = 0;
      for (; heap < end; ++heap) total ^= values[heap];
      judge.add(total != 0);
    }
    judge.write(report);
  };
  carry_out(call, job.plan(), run, Results::rows);
}

// Rejects flags that do not go together, and returns whether the games come from standard input.
bool is_judged(const Call& call) {
  call.at_most_one({"--judge", "--moves", "--count-moves"});
  if (call.has("--judge")) return true;
  if (call.has("--layout") || call.has("--answers")) reject("--layout and --answers go with --judge");
  return false;
}

void play_position(const Call& call, const ClassicGame& game, Heaps heaps, const Spelling& spell) {
  if (call.has("--count-moves")) {
    return answer(call, "moves", [&] {
      u64 count = 0;
      game.each_move(heaps, [&](Heaps /*after*/) { ++count; });
      return count;
    });
  }
  Report report(call, call.has("--moves") ? Results::rows : Results::one);
  MoveReport moves(spell);
  if (call.has("--moves")) game.each_move(heaps, [&](Heaps after) { moves.add(report, true, after); });
  if (moves.is_empty()) {
    const Outcome outcome = game.solve(heaps);
    moves.add(report, outcome.first_wins, outcome.after);
  }
  report.finish();
}

void play(const Call& call, const ClassicGame& game) {
  if (is_judged(call)) {
    call.operands(0, 0);
    return judge_classic(call, game);
  }
  const std::vector<u64> heaps = game.pairs ? call.numbers(2, 2) : call.numbers(1, kMax64);
  play_position(call, game, heaps, as_numbers(std::ranges::max(heaps)));
}

void game_bash(Call& call) {
  const auto solve = [how = play_of(call)](Heaps n) { return solve_bash(n[0], n[1], how); };
  const auto each_move = [&](Heaps n, const MoveVisitor& visit) {
    if (const Outcome outcome = solve(n); !outcome.after.empty()) visit(outcome.after);
  };
  play(call, {true, solve, each_move});
}

void game_wythoff(Call& call) {
  const Play how = play_of(call);
  play(call, {true, [&](Heaps n) { return solve_wythoff(n[0], n[1], how); },
              [&](Heaps n, const MoveVisitor& visit) { for_each_wythoff_move(n[0], n[1], visit, how); }});
}

void game_nim(Call& call) {
  const Play how = play_of(call);
  play(call, {false, [&](Heaps heaps) { return solve_nim(heaps, how); },
              [&](Heaps heaps, const MoveVisitor& visit) { for_each_nim_move(heaps, visit, how); }});
}

void game_graph(Call& call) {
  call.at_most_one({"--moves", "--count-moves"});
  const std::vector<std::string>& operands = call.operands(2, kMax64);
  const GameGraph graph = graph_of(call, operands[0]);
  std::vector<u64> tokens;
  for (const std::string& name : std::span(operands).subspan(1)) tokens.push_back(graph.vertex_named(name));
  play_position(
      call,
      {false, [&](Heaps vertices) { return graph.solve(vertices); },
       [&](Heaps vertices, const MoveVisitor& visit) { graph.for_each_winning_move(vertices, visit); }},
      tokens, as_vertices(graph));
}

Spelling spelling_of(const Rule& rule, Heaps heaps) {
  return rule.heaps() == 2 ? as_pairs() : as_numbers(std::ranges::max(heaps));
}

void list_sum_moves(const Call& call, const Rule& rule, Heaps heaps) {
  Report* open_report = nullptr;
  MoveReport moves(spelling_of(rule, heaps));
  auto job = plan_for_each_sum_move(
      rule, heaps, [&](Heaps after) { moves.add(*open_report, true, after); }, call.options());
  const auto run = [&](Report& report) {
    open_report = &report;
    job.run();
    // In misere play, one who has no move has won.
    if (moves.is_empty())
      moves.add(report, call.has("--misere") && solve_sum(rule, heaps, call.options()).first_wins, {});
  };
  carry_out(call, job.plan(), run, Results::rows);
}

void game_sum(Call& call) {
  if (is_judged(call)) return judge_sums(call, Rule(call.operands(1, 1)[0], call.options()));
  const Rule rule = Rule(call.operands(2, kMax64)[0], call.options()).with_play(play_of(call));
  const std::vector<u64> heaps = positions_of(call, rule, kMax64);
  if (call.has("--count-moves"))
    return carry_out(call, plan_count_sum_moves(rule, heaps, call.options()), "moves");
  if (call.has("--moves")) return list_sum_moves(call, rule, heaps);
  auto job = plan_solve_sum(rule, heaps, call.options());
  carry_out(call, job.plan(), [&](Report& report) {
    const Outcome outcome = job.run();
    MoveReport(spelling_of(rule, heaps)).add(report, outcome.first_wins, outcome.after);
  });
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
                      {kMisereFlag, kMoves, kCountMoves, kJudge, kLayout, kAnswers},
                      Effort::none});
  commands.push_back({"game wythoff",
                      "A B",
                      "Two heaps; a move takes any amount from one, or the same from both",
                      "  sievekit game wythoff 1e18 2e18",
                      game_wythoff,
                      {kMisereFlag, kMoves, kCountMoves, kJudge, kLayout, kAnswers},
                      Effort::none});
  commands.push_back({"game nim",
                      "HEAP...",
                      "A move takes any amount from one heap",
                      "  sievekit game nim 3 4 5\n"
                      "  sievekit game nim 1 1 1 --misere",
                      game_nim,
                      {kMisereFlag, kMoves, kCountMoves, kJudge, kLayout, kAnswers},
                      Effort::none});
  commands.push_back({"game sum",
                      "RULE HEAP...",
                      "A move is made in one of the heaps; see 'sievekit sg --help' for rules",
                      "  sievekit game sum 1,3,4 10 1e18\n"
                      "  sievekit game sum wythoff 3:5 2:7",
                      game_sum,
                      {kMisereFlag, kMoves, kCountMoves, kJudge, kLayout, kAnswers, kDryRunFlag},
                      Effort::game});
  commands.push_back({"game graph",
                      "FILE VERTEX...",
                      "A move takes one token along an edge of an acyclic graph, whose lines are FROM TO",
                      "  printf '0 1\\n0 2\\n1 2\\n' | sievekit game graph - 0 1",
                      game_graph,
                      {kMisereFlag, kMoves, kCountMoves, kHeaderFlag},
                      Effort::parallel});
}

}  // namespace sievekit::cli
