#include <numeric>

#include "sievekit/sg.hpp"

#include "base/named.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

struct Question {
  Extent last;
  Rule rule;
};

constexpr Flag kSgCheckpointFlag{"--checkpoint", "FILE",
                                 "Keep the values in this file, and go on from those it has"};

Rule rule_of(const Call& call, size_t operands) {
  const Rule rule = Rule(call.operands(operands, operands)[0], call.options()).with_play(play_of(call));
  const auto checkpoint = call.text("--checkpoint");
  if (checkpoint && checkpoint == call.text("--output"))
    detail::reject("the checkpoint and the output must be different files");
  return checkpoint ? rule.with_checkpoint(*checkpoint) : rule;
}

std::array<u64, 2> pair_in(const std::string& operand) {
  const std::vector<std::string_view> heaps = detail::split(operand, ':');
  if (heaps.size() != 2)
    detail::reject("{} is not a position of two heaps, such as 3:5", detail::quote(operand));
  return {detail::parse_number(heaps[0]), detail::parse_number(heaps[1])};
}

Question question_of(const Call& call) {
  const std::string& last = call.operands(2, 2)[1];
  if (last.find(':') == std::string::npos) return {call.numbers(1, 1, 1)[0], rule_of(call, 2)};
  const auto [a, b] = pair_in(last);
  return {{a, b}, rule_of(call, 2)};
}

void run_sg_table(Call& call) {
  const auto [last, rule] = question_of(call);
  carry_out(call, plan_write_sg_table(rule, last, call.output(), call.options()));
}

void run_sg_at(Call& call) {
  const Rule rule = rule_of(call, 2);
  auto job = plan_wide_sg_values(rule, positions_of(call, rule, 1), call.options());
  carry_out(call, job.plan(), [&](Report& report) {
    const u64 value = job.run().front();
    report.line(digits(value), [&] { return Json{{"value", json_number(value)}}; });
  });
}

void run_sg_period(Call& call) {
  const Rule rule = rule_of(call, 1);
  auto job = plan_sg_period(rule, call.number("--limit").value_or(kDefaultPeriodLimit), call.options());
  carry_out(call, job.plan(), [&](Report& report) {
    const Period found = job.run();
    report.line(formatted("{} {}", found.preperiod, found.period), [&] {
      return Json{{"preperiod", found.preperiod}, {"period", json_number(found.period)}};
    });
  });
}

void write_stats_as_text(Report& report, const SgStats& stats) {
  const std::string second = stats.max_at_second ? formatted(":{}", *stats.max_at_second) : "";
  report.line(formatted("max {} at {}{}", stats.max, stats.max_at, second));
  for (size_t value = 0; value < stats.counts.size(); ++value)
    report.line(formatted("{} {}", value, stats.counts[value]));
}

// There may be millions of counts. They are written into the object's one array as they come, and take no
// memory.
void write_stats_as_json(Report& report, const SgStats& stats) {
  Json json{{"max", stats.max}, {"at", json_number(stats.max_at)}, {"counts", Json::array()}};
  if (stats.max_at_second) json["at"] = {stats.max_at, *stats.max_at_second};
  if (const auto& rare = stats.rare) {
    json["mask"] = rare->mask;
    json["parity"] = rare->parity ? Json(*rare->parity) : Json();
    json["rare"] = json_number(rare->count);
    json["last_rare"] = rare->last ? json_number(*rare->last) : Json();
  }
  const std::string object = json_text(json);
  const size_t inside_array = object.find("[]") + 1;
  const u128 positions = std::reduce(stats.counts.begin(), stats.counts.end());
  report.write(object.substr(0, inside_array));
  for (size_t value = 0; value < stats.counts.size(); ++value)
    report.write((value == 0 ? "" : ",") + json_text(json_number(stats.counts[value], positions)));
  report.line(object.substr(inside_array));
}

void run_sg_stats(Call& call) {
  const Question question = question_of(call);
  auto job = plan_sg_stats(question.rule, question.last, call.options());
  carry_out(call, job.plan(), [&](Report& report) {
    const SgStats stats = job.run();
    report.is_json() ? write_stats_as_json(report, stats) : write_stats_as_text(report, stats);
  });
}

void run_sg_cold(Call& call) {
  const auto [last, rule] = question_of(call);
  if (call.has("--count")) return carry_out(call, plan_count_cold_heaps(rule, last, call.options()), "count");
  carry_out(call, plan_write_cold_heaps(rule, last, call.output(), call.options()));
}

void run_sg_graph(Call& call) {
  const Output output = call.output();
  graph_of(call, call.operands(1, 1)[0]).write_values(output, call.options());
}

}  // namespace

std::vector<u64> positions_of(const Call& call, const Rule& rule, size_t most) {
  if (rule.heaps() == 1) return call.numbers(1, most, 1);
  std::vector<u64> heaps;
  for (const std::string& operand : std::span(call.operands(2, detail::saturating_add(most, 1))).subspan(1))
    std::ranges::copy(pair_in(operand), std::back_inserter(heaps));
  return heaps;
}

GameGraph graph_of(const Call& call, const std::string& operand) {
  struct NamedHeader {
    const char* name;
    GraphHeader header;
  };
  static constexpr std::array kHeaders{NamedHeader{"counts", GraphHeader::counts},
                                       NamedHeader{"columns", GraphHeader::columns},
                                       NamedHeader{"none", GraphHeader::none}};
  const auto header = call.parsed(
      "--header", [](std::string_view name) { return detail::find_named(kHeaders, name, "header").header; });
  return GameGraph::read(input_path(operand), header.value_or(GraphHeader::detected), play_of(call),
                         call.options());
}

void add_sg(Commands& commands) {
  commands.push_back(
      {"sg", "COMMAND RULE ...", "Sprague-Grundy values of a heap game",
       "  sievekit sg table 1,3,4 20\n"
       "  sievekit sg period .77\n\n"
       "A RULE is a set of moves (1,3,4 or 1..100 or @file), a named set (squares, cubes, primes,\n"
       "fibonacci, factorials, powers:2), an octal code (.77, 0.137, 4.07), or a named game\n"
       "(grundy, kayles, dawson, dawsons-kayles, officers, treblecross).\n\n"
       "A game of two heaps has moves A:B, or A:B+ for any multiple of that: wythoff is 1:0+,0:1+,1:1+.\n"
       "Its positions are A:B too, and as the size of a table N means N:N.",
       nullptr});
  commands.push_back({"sg table",
                      "RULE N",
                      "HEAP VALUE for heaps 0 to N, or A B VALUE",
                      "  sievekit sg table squares 30\n"
                      "  sievekit sg table .6 1e5 -o officers.npy\n"
                      "  sievekit sg table wythoff 1000 -o wythoff.png",
                      run_sg_table,
                      {kResumeFlag, kSgCheckpointFlag, kDryRunFlag},
                      Effort::game});
  commands.push_back({"sg at",
                      "RULE N",
                      "The value of heap N",
                      "  sievekit sg at 1,3,4 1e18",
                      run_sg_at,
                      {kDryRunFlag},
                      Effort::game});
  commands.push_back(
      {"sg period",
       "RULE",
       "PREPERIOD PERIOD, both least and proved",
       "  sievekit sg period .77",
       run_sg_period,
       {{"--limit", "N", "The most heaps to work out (default: 2e6)"}, kSgCheckpointFlag, kDryRunFlag},
       Effort::game});
  commands.push_back({"sg stats",
                      "RULE N",
                      "The largest value up to heap N, and how often each occurs",
                      "  sievekit sg stats primes 1e5",
                      run_sg_stats,
                      {kSgCheckpointFlag, kDryRunFlag},
                      Effort::game});
  commands.push_back(
      {"sg cold",
       "RULE N",
       "The heaps up to N that have the value 0",
       "  sievekit sg cold squares 50\n"
       "  sievekit sg cold squares 1e6 --count",
       run_sg_cold,
       {{"--count", nullptr, "Print only how many they are"}, kMisereFlag, kResumeFlag, kDryRunFlag},
       Effort::game});
  commands.push_back({"sg graph",
                      "FILE",
                      "VERTEX VALUE for an acyclic graph, whose lines are FROM TO",
                      "  printf '0 1\\n0 2\\n1 2\\n' | sievekit sg graph -",
                      run_sg_graph,
                      {kHeaderFlag},
                      Effort::parallel});
}

}  // namespace sievekit::cli
