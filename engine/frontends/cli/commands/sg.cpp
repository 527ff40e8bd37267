#include "sievekit/sg.hpp"

#include "base/formatted.hpp"
#include "cli/commands/commands.hpp"
#include "services/services.hpp"

namespace sievekit::cli {
namespace {

struct Question {
  u64 heap;
  Rule rule;
};

constexpr Flag kCheckpointFlag{"--checkpoint", "FILE",
                               "Keep the values in this file, and go on from those it has"};

Rule rule_of(const Call& call, size_t operands) {
  const Rule rule = services::rule_named(call.operands(operands, operands)[0], call.options());
  const auto checkpoint = call.text("--checkpoint");
  if (checkpoint && checkpoint == call.text("--output"))
    detail::reject("the checkpoint and the output must be different files");
  return checkpoint ? rule.with_checkpoint(*checkpoint) : rule;
}

Question question_of(const Call& call) { return {call.numbers(1, 1, 1)[0], rule_of(call, 2)}; }

void run_sg_table(Call& call) {
  const auto [last, rule] = question_of(call);
  write_sg_table(rule, last, call.output(), call.options());
}

void run_sg_at(Call& call) {
  const auto [heap, rule] = question_of(call);
  Report report(call);
  const u64 value = wide_sg_values(rule, std::array{heap}, call.options())[0];
  report.line(std::to_string(value), [&](JsonLine json) {
    return value >> 53 == 0 ? json.small("value", value) : json.big("value", value);
  });
  report.finish();
}

void run_sg_period(Call& call) {
  const Rule rule = rule_of(call, 1);
  const u64 limit = call.number("--limit").value_or(kDefaultPeriodLimit);
  Report report(call);
  const Period found = sg_period(rule, limit, call.options());
  report.line(formatted("{} {}", found.preperiod, found.period), [&](JsonLine json) {
    json.small("preperiod", found.preperiod);
    return found.period >> 53 == 0 ? json.small("period", found.period) : json.big("period", found.period);
  });
  report.finish();
}

void run_sg_stats(Call& call) {
  const auto [last, rule] = question_of(call);
  Report report(call);
  const SgSurvey survey = sg_survey(rule, last, call.options());
  const SgStats& found = survey.stats;
  std::string text = formatted("max {} at {}", found.max, found.max_at);
  std::vector<std::string> counts;
  for (const uint128 count : found.counts) {
    text += formatted("\n{} {}", counts.size(), to_string(count));
    counts.push_back(to_string(count));
  }
  report.line(text, [&](JsonLine json) {
    json.small("max", found.max).big("at", found.max_at).texts("counts", counts);
    if (const auto& rare = survey.rare) {
      json.small("mask", rare->mask).raw("parity", rare->parity ? std::to_string(*rare->parity) : "null");
      json.text("rare", to_string(rare->count));
      rare->last ? json.big("last_rare", *rare->last) : json.raw("last_rare", "null");
    }
    return json;
  });
  report.finish();
}

void run_sg_cold(Call& call) {
  const Question asked = question_of(call);
  if (call.has("--count"))
    return report_number(call, "count",
                         [&] { return count_cold_heaps(asked.rule, asked.heap, call.options()); });
  using enum detail::Format;
  Report report(call, Results::rows, {text, csv, json, jsonl, bfile});
  if (report.format() == csv) report.line("heap");
  u64 index = 0;
  const auto print = [&](std::span<const u64> heaps) {
    for (const u64 heap : heaps) {
      report.line(report.format() == bfile ? formatted("{} {}", ++index, heap) : std::to_string(heap),
                  [&](JsonLine line) { return line.big("heap", heap); });
    }
    report.flush();
  };
  for_each_cold_block(asked.rule, asked.heap, print, call.options());
  report.finish();
}

}  // namespace

void add_sg(Commands& commands) {
  commands.push_back(
      {"sg", "COMMAND RULE ...", "Sprague-Grundy values of a heap game",
       "  sievekit sg table 1,3,4 20\n"
       "  sievekit sg period .77\n\n"
       "A RULE is a set of moves (1,3,4 or 1..100 or @file), a named set (squares, cubes, primes,\n"
       "fibonacci, factorials, powers:2), an octal code (.77, 0.137, 4.07), or a named game\n"
       "(grundy, kayles, dawson, dawsons-kayles, officers, treblecross).",
       nullptr});
  commands.push_back({"sg table",
                      "RULE N",
                      "HEAP VALUE for heaps 0 to N",
                      "  sievekit sg table squares 30\n"
                      "  sievekit sg table .6 1e5 -o officers.npy",
                      run_sg_table,
                      {kResumeFlag, kCheckpointFlag, kDryRunFlag},
                      Work::game});
  commands.push_back({"sg at",
                      "RULE N",
                      "The value of heap N",
                      "  sievekit sg at 1,3,4 1e18",
                      run_sg_at,
                      {kDryRunFlag},
                      Work::game});
  commands.push_back(
      {"sg period",
       "RULE",
       "PREPERIOD PERIOD, both least and proved",
       "  sievekit sg period .77",
       run_sg_period,
       {{"--limit", "N", "The most heaps to work out (default: 2e6)"}, kCheckpointFlag, kDryRunFlag},
       Work::game});
  commands.push_back({"sg stats",
                      "RULE N",
                      "The largest value up to heap N, and how often each occurs",
                      "  sievekit sg stats primes 1e5",
                      run_sg_stats,
                      {kCheckpointFlag, kDryRunFlag},
                      Work::game});
  commands.push_back({"sg cold",
                      "RULE N",
                      "The heaps up to N that have the value 0",
                      "  sievekit sg cold squares 50\n"
                      "  sievekit sg cold squares 1e6 --count",
                      run_sg_cold,
                      {{"--count", nullptr, "Print only how many they are"}, kDryRunFlag},
                      Work::game});
}

}  // namespace sievekit::cli
