// What people type: numbers, rules and contest input.

#include "base/text.hpp"
#include "base/number.hpp"
#include "cli/contest.hpp"
#include "fuzz/fuzz.hpp"
#include "games/rule.hpp"

namespace sievekit::fuzz {

void numbers(std::string_view input) {
  const u64 kind = take(input, 1) % 4;
  if (kind == 3) return require(parse_duration(input) > 0);
  if (kind == 1) return require(!parse_number_list(input).empty());
  const auto parse = kind == 0 ? parse_number : parse_size;
  const u64 value = parse(input);
  require(parse(std::to_string(value)) == value);
}

void rules(std::string_view input) {
  // After an @ comes the file itself, so that no other file is ever named.
  const bool in_file = trim(input).starts_with('@');
  const Rule rule(in_file ? "@" + file_of("moves", trim(input).substr(1)) : std::string(input));
  const auto table = sg_table(rule, 40, {.threads = 1});
  require(table == sg_table(rule, 40, {.algorithm = "baseline"}));
}

void judge(std::string_view input) {
  const auto choice = take(input, 1);
  const bool pairs = choice % 2 != 0;
  const File file(file_of("contest", input), detail::OpenMode::read);
  TextInput text(file.descriptor(), file.path());
  cli::read_contest(
      text, static_cast<cli::ContestLayout>(choice / 2 % (pairs ? 3 : 4)), pairs,
      [pairs](std::span<const u64> game, bool /*ends_game*/) { require(!pairs || game.size() == 2); });
}

}  // namespace sievekit::fuzz
