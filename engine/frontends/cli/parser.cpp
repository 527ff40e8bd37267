// The only file that knows CLI11. Every value is taken as a string: CLI11 would read -1 as 2^64 - 1 and 010
// as 8.
#include "cli/parser.hpp"

#include <CLI/CLI.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/suggestions.hpp"
#include "sievekit/info.hpp"

namespace sievekit::cli {
namespace {

using detail::reject;

void add_flag(CLI::App& app, const Flag& flag) {
  if (flag.value == nullptr) {
    app.add_flag(flag.names)->disable_flag_override();
  } else {
    app.add_option(flag.names)
        ->expected(std::string_view(flag.value).find(' ') == std::string_view::npos ? 1 : 2)
        ->type_name(flag.value);
  }
}

bool looks_like_flag(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && !detail::is_digit(word[1]) && word[1] != '.' && word[1] != '(';
}

// What the program itself, or a family of commands, answers when no member is named.
std::string answer_of_family(const Command& program, std::span<const Command> commands, const Command& family,
                             const std::string& prefix, std::span<const std::string> words) {
  const std::string first = words.empty() ? "" : words[0];
  if (first == "-h" || first == "--help") return help_text(program, commands, family, prefix);
  if (first == "--version") return formatted("{} {}\n", program.name, version());
  if (first == "--generate") return generated(words.size() == 2 ? words[1] : "", program, commands);
  std::vector<std::string> names;
  std::string members;
  for (const Command* member : members_of(commands, prefix))
    members.append(members.empty() ? "" : ", ").append(names.emplace_back(member->name + prefix.size()));
  if (words.empty()) reject("name a command: {}; '{} {}--help' says more", members, program.name, prefix);
  if (const std::string meant = prefix.empty() ? from_primesieve(words) : ""; !meant.empty())
    reject("a command comes first; did you mean '{} {}'?", program.name, meant);
  if (prefix.empty() && !first.empty() && detail::is_digit(first[0]))
    reject("a command comes first, as in '{} count {}'; choose one from {}", program.name,
           detail::printable(first), members);
  if (looks_like_flag(first)) reject("options come after the command; choose one from {}", members);
  const std::string hint = did_you_mean(first, names);
  reject("unknown command {}{}", detail::quote(first), hint.empty() ? "; choose from " + members : hint);
}

}  // namespace

Arguments parse(const Command& program, std::span<const Command> commands, int argc, const char* const* argv) {
  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }

  // Only the command that is named gets its options set up, which keeps start-up short.
  const Command* command = &program;
  std::string prefix;
  while (command->run == nullptr && !words.empty()) {
    const auto found =
        std::ranges::find_if(commands, [&](const Command& c) { return c.name == prefix + words.front(); });
    if (found == commands.end()) break;
    command = &*found;
    prefix += formatted("{} ", words.front());
    words.erase(words.begin());
  }
  if (command->run == nullptr) {
    print(answer_of_family(program, commands, *command, prefix, words));
    return {};
  }
  const std::string name = formatted("{} {}", program.name, command->name);
  CLI::App app;
  app.allow_extras();
  std::vector<std::string> known{"--help"};
  for (const FlagGroup& group : flag_groups(*command, true)) {
    for (const Flag& flag : group.flags) {
      add_flag(app, flag);
      known.push_back(names_of(flag).back());
    }
  }

  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    print(help_text(program, commands, *command, prefix));
    return {};
  } catch (const CLI::ParseError& error) {
    reject("{}; see '{} --help'", error.what(), name);
  }

  Arguments arguments{command, {}, {}};
  bool literal = false;
  for (const std::string& word : app.remaining()) {
    if (word == "--" && !std::exchange(literal, true)) continue;
    if (!literal && looks_like_flag(word)) {
      const std::string hint = did_you_mean(word, known);
      reject("unknown option {}{}", detail::quote(word),
             hint.empty() ? formatted("; see '{} --help'", name) : hint);
    }
    arguments.operands.push_back(word);
  }
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& value : option->results()) {
      const auto [joined, is_first] = arguments.flags.try_emplace(option->get_name());
      joined->second.append(is_first ? "" : "\n").append(value);
    }
  }
  return arguments;
}

}  // namespace sievekit::cli
