#include "c/bridge.hpp"
#include "sievekit/sg.hpp"

using namespace sievekit;
using namespace sievekit::c;

struct sievekit_rule {
  Rule game;
};

namespace {

Play play_numbered(int play) {
  if (play != SIEVEKIT_NORMAL && play != SIEVEKIT_MISERE)
    detail::reject("play is SIEVEKIT_NORMAL or SIEVEKIT_MISERE");
  return play == SIEVEKIT_MISERE ? Play::misere : Play::normal;
}

template <class Solve>
sievekit_status solved(sievekit_outcome* result, const Solve& solve) {
  return guarded([&] {
    sievekit_outcome& outcome = required(result, "outcome");
    const Outcome found = solve();
    outcome.first_wins = found.first_wins ? 1 : 0;
    outcome.count = found.after.size();
    if (outcome.after == nullptr) return;
    std::span<u64> room(outcome.after, outcome.capacity);
    append(found.after, room);
  });
}

}  // namespace

sievekit_status sievekit_solve_bash(u64 heap, u64 most, sievekit_play play, sievekit_outcome* outcome) {
  return solved(outcome, [&] { return solve_bash(heap, most, play_numbered(play)); });
}

sievekit_status sievekit_solve_wythoff(u64 a, u64 b, sievekit_outcome* outcome) {
  return solved(outcome, [&] { return solve_wythoff(a, b); });
}

sievekit_status sievekit_solve_misere_wythoff(u64 a, u64 b, sievekit_outcome* outcome) {
  return solved(outcome, [&] { return solve_wythoff(a, b, Play::misere); });
}

sievekit_status sievekit_solve_nim(const u64* heaps, size_t count, sievekit_play play,
                                   sievekit_outcome* outcome) {
  return solved(outcome, [&] { return solve_nim(span_of(heaps, count, "heaps"), play_numbered(play)); });
}

sievekit_status sievekit_rule_new(const char* text, sievekit_rule** rule) {
  return answer(rule, "rule", [&] { return new sievekit_rule{Rule(text_of(text, "text"))}; });
}

void sievekit_rule_free(sievekit_rule* rule) { delete rule; }

sievekit_status sievekit_rule_set_play(sievekit_rule* rule, sievekit_play play) {
  return guarded(
      [&] { required(rule, "rule").game = required(rule, "rule").game.with_play(play_numbered(play)); });
}

sievekit_status sievekit_fill_sg_board(const sievekit_rule* rule, u32* out, size_t rows, size_t columns,
                                       const sievekit_options* options) {
  return guarded([&] {
    const Rule& game = required(rule, "rule").game;
    const std::span<u32> table = span_of(out, rows * columns, "out");
    if (rows != 0 && columns != 0)
      std::ranges::copy(sg_table(game, {rows - 1, columns - 1}, options_of(options)), table.begin());
  });
}

sievekit_status sievekit_sg_board_value(const sievekit_rule* rule, u64 a, u64 b, u32* value,
                                        const sievekit_options* options) {
  return answer(value, "value", [&] {
    return sg_value(required(rule, "rule").game, {a, b}, options_of(options));
  });
}

sievekit_status sievekit_fill_sg_table(const sievekit_rule* rule, u32* out, size_t count,
                                       const sievekit_options* options) {
  return guarded([&] {
    const Rule& game = required(rule, "rule").game;
    if (game.heaps() != 1) detail::reject("a game of two heaps takes sievekit_fill_sg_board");
    const std::span<u32> table = span_of(out, count, "out");
    const auto keep = [&](u64 first, std::span<const u32> values) { std::ranges::copy(values, &table[first]); };
    if (count != 0) for_each_sg_block(game, count - 1, keep, options_of(options));
  });
}

sievekit_status sievekit_sg_value(const sievekit_rule* rule, u64 heap, u32* value,
                                  const sievekit_options* options) {
  return answer(value, "value",
                [&] { return sg_value(required(rule, "rule").game, heap, options_of(options)); });
}

sievekit_status sievekit_sg_period(const sievekit_rule* rule, u64 limit, u64* preperiod, u64* period,
                                   const sievekit_options* options) {
  return answer(period, "period", [&] {
    u64& before = required(preperiod, "preperiod");
    const Period found = sg_period(required(rule, "rule").game, limit, options_of(options));
    before = found.preperiod;
    return found.period;
  });
}

sievekit_status sievekit_solve_sum(const sievekit_rule* rule, const u64* heaps, size_t count,
                                   sievekit_outcome* outcome, const sievekit_options* options) {
  return solved(outcome, [&] {
    return solve_sum(required(rule, "rule").game, span_of(heaps, count, "heaps"), options_of(options));
  });
}
