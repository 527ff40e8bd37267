// Rules as people write them.

#include <set>

#include "base/errors.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "games/rule.hpp"
#include "io/file.hpp"
#include "io/text/text_input.hpp"
#include "io/words.hpp"
#include "parallel/job.hpp"

namespace sievekit {

using namespace detail;

namespace {

constexpr size_t kMaxOctalDigits = 100;
constexpr size_t kLongestName = 200;

// The set 1, then next(last, the one before, index) for index 2, 3, ...
NamedSet sequence(std::function<u128(u128 last, u128 before, u128 index)> next) {
  return [next = std::move(next)](u64 most, std::vector<u64>& moves) {
    for (u128 move = 1, before = 1, index = 2; move <= most; ++index) {
      moves.push_back(static_cast<u64>(move));
      const u128 following = next(move, before, index);
      before = move;
      move = following;
    }
  };
}

NamedSet named_set(std::string_view name) {
  if (name == "squares") return sequence([](u128, u128, u128 k) { return k * k; });
  if (name == "cubes") return sequence([](u128, u128, u128 k) { return k * k * k; });
  if (name == "fibonacci") return sequence([](u128 last, u128 before, u128) { return last + before; });
  if (name == "factorials") return sequence([](u128 last, u128, u128 k) { return last * k; });
  if (name == "primes")
    return [](u64 most, std::vector<u64>& moves) { moves = primes(0, most, {.threads = 1}); };
  reject(
      "unknown rule {}; give moves (1,3,4 or 1..100 or @file), moves of two heaps (1:0,1:1+), an octal code "
      "(.77), or one of wythoff, squares, cubes, "
      "primes, fibonacci, factorials, powers:BASE, grundy, kayles, dawson, dawsons-kayles, officers and "
      "treblecross",
      quote(name));
}

// Sorts the runs, and joins those that touch.
void join_runs(std::vector<Range>& runs) {
  std::ranges::sort(runs, {}, &Range::first);
  size_t kept = 0;
  for (const Range run : runs) {
    if (kept == 0 || saturating_sub(run.first, 1) > runs[kept - 1].last) runs[kept++] = run;
    runs[kept - 1].last = std::max(runs[kept - 1].last, run.last);
  }
  runs.resize(kept);
}

RuleData finite_set(std::vector<Range> runs) {
  if (runs.empty()) reject("the rule has no moves");
  join_runs(runs);
  if (runs.front().first == 0) reject("a move of 0 would let play go on for ever");
  RuleData data;
  RunningChecksum sum;
  for (const Range run : runs) {
    const std::string item = (data.name.empty() ? "" : ",") + std::to_string(run.first) +
                             (run.size() > 1 ? ".." + std::to_string(run.last) : "");
    sum.add(item);
    if (data.name.size() <= kLongestName) data.name += item;
  }
  if (data.name.size() > kLongestName) data.name = formatted("moves with checksum {}", sum.value());
  data.finite = std::move(runs);
  return data;
}

// Every power of B is 1 or B modulo B + 1, and the game with those two moves has the period B + 1 from the
// start. So the higher powers reach no other values.
RuleData powers(u64 base) {
  if (base < 2) reject("the base of powers must be at least 2");
  RuleData data;
  data.name = "powers:" + std::to_string(base);
  data.named = sequence([base](u128 last, u128, u128) { return last * base; });
  data.equivalent = std::make_shared<RuleData>(finite_set({{1, 1}, {base, base}}));
  return data;
}

// Makes room for one more run. While the array grows there are two copies of it.
void make_room(std::vector<Range>& runs, Job& job, const std::string& path) {
  if (runs.size() < runs.capacity()) return;
  join_runs(runs);
  if (runs.size() < runs.capacity() / 2) return;
  const size_t capacity = 2 * runs.capacity() + 1024;
  if (!job.allowance().fits(Footprint{capacity * sizeof(Range)}.total(1)))
    fail(ErrorKind::memory,
         "{} has over {} separate moves, which is more than the memory budget of {} can hold", path,
         runs.size(), size_text(job.allowance().budget()));
  runs.reserve(capacity);
}

Range run_of(std::string_view item) {
  const size_t dots = item.find("..");
  if (dots != std::string_view::npos && item.substr(dots + 2).starts_with('.'))
    reject("{} has too many dots; write 1..100", quote(item));
  const u64 first = parse_number(item.substr(0, dots));
  const Range run{first, dots == std::string_view::npos ? first : parse_number(item.substr(dots + 2))};
  if (run.empty()) reject("the moves {} run backwards", quote(item));
  return run;
}

std::vector<Range> runs_in_list(std::string_view text) {
  std::vector<Range> runs;
  for (const std::string_view item : split(text, ',')) {
    if (trim(item).empty()) reject("the rule {} has an empty move", quote(text));
    runs.push_back(run_of(item));
  }
  return runs;
}

// Moves stand apart by commas, semicolons, white space or lines, perhaps in brackets or quotes. # begins a
// comment.
std::vector<Range> runs_in_file(const std::string& path, const Options& options) {
  Job job(options);
  const File file(path, OpenMode::read);
  TextInput input(file.descriptor(), path);
  const auto separates = [](char c) {
    return is_space(c) || std::string_view(",;{}[]\"#").find(c) != std::string_view::npos;
  };
  std::vector<Range> runs;
  std::string item;
  u64 line = 0;
  const auto finish_item = [&] {
    if (!item.empty()) make_room(runs, job, path);
    try {
      if (!item.empty()) runs.push_back(run_of(item));
      if (!item.empty() && runs.back().first == 0)
        reject("a move of 0 would let play go on for ever (a comma always separates moves)");
    } catch (const Error& error) {
      input.refuse_at(line, error.what());
    }
    item.clear();
  };
  for (int c = input.peek(); c != TextInput::kEnd; c = input.peek()) {
    if (c == '#') {
      input.skip_comment();
    } else if (separates(static_cast<char>(c))) {
      if (c != ' ' && c != '\t') finish_item();
      input.skip();
    } else if (const std::string word(input.take_until(separates)); word.starts_with("//")) {
      input.skip_line();
    } else {
      if (item.size() > 100 || (!item.ends_with("..") && !word.starts_with("..")))
        finish_item();  // "1 .. 5" is one item
      item += word;
      line = input.line();
    }
  }
  finish_item();
  if (runs.empty()) fail(ErrorKind::bad_data, "{} lists no moves", path);
  return runs;
}

RuleData octal(std::string_view text) {
  const size_t dot = text.find('.');
  const std::string_view lead = text.substr(0, dot);
  std::string digits = (lead.empty() ? "0" : std::string(lead)) + std::string(text.substr(dot + 1));
  if (text == ".") reject("an octal code needs digits, as in .77");
  if (!lead.empty() && lead != "0" && lead != "4")
    reject("only 0 or 4 can stand before the dot of an octal code, as in 4.07; got {}", quote(text));
  if (digits.find_first_not_of("01234567") != std::string::npos)
    reject("the octal code {} must have only the digits 0 to 7", quote(text));
  while (digits.size() > 1 && digits.back() == '0') digits.pop_back();
  if (digits.size() > kMaxOctalDigits + 1) reject("an octal code has at most {} digits", kMaxOctalDigits);
  RuleData data;
  data.name = formatted("{}.{}", digits.substr(0, 1), digits.substr(1));
  for (u32 take = 0; take < digits.size(); ++take) {
    if ((digits[take] & 1) != 0) data.emptying.push_back(take);
    if ((digits[take] & 2) != 0) data.reducing.push_back(take);
    if ((digits[take] & 4) != 0) data.splitting.push_back(take);
  }
  return data;
}

BoardMove board_move(std::string_view item) {
  const bool repeats = item.ends_with('+');
  const std::vector<std::string_view> amounts = split(item.substr(0, item.size() - (repeats ? 1 : 0)), ':');
  if (amounts.size() != 2)
    reject("{} is no move of two heaps, as the others are; write A:B or A:B+", quote(item));
  const BoardMove move{parse_number(trim(amounts[0])), parse_number(trim(amounts[1])), repeats};
  if (move.down == 0 && move.across == 0) reject("a move of 0:0 would let play go on for ever");
  return move;
}

RuleData board_rule(std::string_view text) {
  std::set<BoardMove> moves;
  for (const std::string_view item : split(text, ',')) moves.insert(board_move(trim(item)));
  RuleData data;
  data.board = {moves.begin(), moves.end()};
  RunningChecksum sum;
  for (const auto [down, across, repeats] : moves)
    data.name += formatted("{}{}:{}{}", data.name.empty() ? "" : ",", down, across, repeats ? "+" : "");
  sum.add(data.name);
  if (data.name.size() > kLongestName)
    data.name = formatted("moves of two heaps with checksum {}", sum.value());
  return data;
}

RuleData parse_rule(std::string_view text, const Options& options) {
  if (text.starts_with('@')) return finite_set(runs_in_file(std::string(text.substr(1)), options));
  if (text.starts_with("powers:")) return powers(parse_number(text.substr(7)));
  if (text.empty()) reject("the rule is empty");
  if (text == "wythoff") return board_rule("1:0+,0:1+,1:1+");
  if (text.find(':') != std::string_view::npos && is_digit(text[0])) return board_rule(text);
  if (std::ranges::count(text, '.') == 1 && text.find_first_not_of(".0123456789") == std::string_view::npos)
    return octal(text);
  if ((text[0] | ' ') < 'a' || (text[0] | ' ') > 'z') return finite_set(runs_in_list(text));
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kOctalNames{{{"kayles", ".77"},
                                                                                      {"dawson", ".137"},
                                                                                      {"dawsons-kayles", ".07"},
                                                                                      {"officers", ".6"},
                                                                                      {"treblecross", ".007"}}};
  for (const auto& [name, code] : kOctalNames) {
    if (text == name) return octal(code);
  }
  RuleData data;
  data.name = text;
  if (text == "grundy") {
    data.splitting = {0};
    data.unequal_parts = true;
  } else {
    data.named = named_set(text);
  }
  return data;
}

}  // namespace

Rule::Rule(std::string_view text, const Options& options)
    : data_(std::make_shared<RuleData>(parse_rule(trim(text), options))) {}

Rule Rule::with_checkpoint(std::string path) const {
  if (path.empty()) reject("the checkpoint needs a name");
  if (data_->is_board()) reject("a game of two heaps has no checkpoint");
  const auto data = std::make_shared<RuleData>(*data_);
  data->checkpoint = std::move(path);
  Rule rule;
  rule.data_ = data;
  return rule;
}

Rule Rule::with_play(Play play) const {
  if (play == data_->play) return *this;
  if (play == Play::misere && !data_->splitting.empty())
    reject("{} splits heaps, so it has no misere play here: misere values do not add", data_->name);
  const auto data = std::make_shared<RuleData>(*data_);
  data->play = play;
  Rule rule;
  rule.data_ = data;
  return rule;
}

size_t Rule::heaps() const { return data_->is_board() ? 2 : 1; }

Rule Rule::subtraction(std::span<const u64> moves) {
  std::vector<Range> runs;
  for (const u64 move : moves) runs.push_back({move, move});
  Rule rule;
  rule.data_ = std::make_shared<RuleData>(finite_set(std::move(runs)));
  return rule;
}

}  // namespace sievekit
