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

Question question_of(const Call& call) {
  return {call.numbers(1, 1, 1)[0], services::rule_named(call.operands(2, 2)[0], call.options())};
}

void run_sg_table(Call& call) {
  const auto [last, rule] = question_of(call);
  write_sg_table(rule, last, call.output(), call.options());
}

void run_sg_at(Call& call) {
  const auto [heap, rule] = question_of(call);
  Report report(call);
  const u64 value = sg_value(rule, heap, call.options());
  report.line(std::to_string(value), [&](JsonLine json) { return json.small("value", value); });
  report.finish();
}

void run_sg_period(Call& call) {
  const Rule rule(call.operands(1, 1)[0]);
  const u64 limit = call.number("--limit").value_or(kDefaultPeriodLimit);
  Report report(call);
  const Period found = sg_period(rule, limit, call.options());
  report.line(formatted("{} {}", found.preperiod, found.period), [&](JsonLine json) {
    return json.small("preperiod", found.preperiod).small("period", found.period);
  });
  report.finish();
}

void run_sg_stats(Call& call) {
  const auto [last, rule] = question_of(call);
  Report report(call);
  const SgStats found = sg_stats(rule, last, call.options());
  std::string text = formatted("max {} at {}", found.max, found.max_at);
  std::vector<std::string> counts;
  for (const uint128 count : found.counts) {
    text += formatted("\n{} {}", counts.size(), to_string(count));
    counts.push_back(to_string(count));
  }
  report.line(text, [&](JsonLine json) {
    return json.small("max", found.max).big("at", found.max_at).texts("counts", counts);
  });
  report.finish();
}

}  // namespace

void add_sg(Commands& commands) {
  commands.push_back(
      {"sg", "COMMAND RULE ...", "Sprague-Grundy values of a heap game",
       "  sievekit sg table 1,3,4 20\n"
       "  sievekit sg period .77\n\n"
       "A RULE is a set of moves (1,3,4 or 1..100 or @file), a named set (squares, cubes, primes,\n"
       "fibonacci, factorials, powers:2), an octal code (.77, 0.137, 4.07), or grundy.",
       nullptr});
  commands.push_back({"sg table",
                      "RULE N",
                      "HEAP VALUE for heaps 0 to N",
                      "  sievekit sg table squares 30\n"
                      "  sievekit sg table .6 1e5 -o officers.npy",
                      run_sg_table,
                      {kResumeFlag, kDryRunFlag}});
  commands.push_back(
      {"sg at", "RULE N", "The value of heap N", "  sievekit sg at 1,3,4 1e18", run_sg_at, {kDryRunFlag}});
  commands.push_back({"sg period",
                      "RULE",
                      "PREPERIOD PERIOD, both least and proved",
                      "  sievekit sg period .77",
                      run_sg_period,
                      {{"--limit", "N", "The most heaps to work out (default: 2e6)"}, kDryRunFlag}});
  commands.push_back({"sg stats",
                      "RULE N",
                      "The largest value up to heap N, and how often each occurs",
                      "  sievekit sg stats primes 1e5",
                      run_sg_stats,
                      {kDryRunFlag}});
}

}  // namespace sievekit::cli
