// The only file that knows CLI11. Every value is taken as a string: CLI11 would read -1 as 2^64 - 1 and 010
// as 8.
#include "cli/parser.hpp"

#include <CLI/CLI.hpp>

#include "base/buffer.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "sievekit/info.hpp"

namespace sievekit::cli {
namespace {

using detail::reject;

constexpr std::array kCommonFlags{
    Flag{"-t,--threads", "N", "Threads to use (default: every core that is allowed)"},
    Flag{"--algorithm", "NAME", "See 'sievekit info' (default: auto)"},
    Flag{"--isa", "NAME", "Instruction set, such as portable (default: the fastest)"},
    Flag{"--memory", "SIZE", "Cap on memory, such as 512M (default: what is free)"},
    Flag{"--tile", "SIZE", "Bytes sieved at a time in L1 (default: from the CPU)"},
    Flag{"--block", "SIZE", "Bytes sieved at a time in L2 (default: from the CPU)"},
    Flag{"-o,--output", "FILE", "Write the results to a file"},
    Flag{"--force", nullptr, "Replace that file if it exists"},
    Flag{"--format", "NAME", "Format of the results (default: by FILE's extension, or text)"},
    Flag{"--json", nullptr, "The same as --format json"},
    Flag{"--time", nullptr, "Print the time taken to standard error"},
    Flag{"-q,--quiet", nullptr, "Show no progress"},
};

// Shows a command's operands in its usage line.
class Formatter final : public CLI::Formatter {
 public:
  explicit Formatter(std::string operands) : operands_(std::move(operands)) { column_width(26); }

  std::string make_usage(const CLI::App* /*app*/, std::string name) const override {
    return formatted("\nUsage: {}{} [OPTIONS]\n", name, operands_.empty() ? "" : formatted(" {}", operands_));
  }
  std::string make_positionals(const CLI::App* /*app*/) const override { return {}; }

 private:
  std::string operands_;
};

void describe(CLI::App& app, const Command& command) {
  app.formatter(std::make_shared<Formatter>(command.operands));
  app.footer(std::string("Examples:\n") + command.examples);
  app.allow_extras();
}

void add_flags(CLI::App& app, std::span<const Flag> flags, const char* group) {
  for (const Flag& flag : flags) {
    CLI::Option* option =
        flag.value == nullptr
            ? app.add_flag(flag.names)->disable_flag_override()
            : app.add_option(flag.names)
                  ->expected(std::string_view(flag.value).find(' ') == std::string_view::npos ? 1 : 2)
                  ->type_name(flag.value);
    option->description(flag.help)->group(group);
  }
}

bool looks_like_flag(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && !detail::is_digit(word[1]) && word[1] != '.' && word[1] != '(';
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
  const std::string name(detail::trim(formatted("{} {}", program.name, prefix)));
  CLI::App app(command->summary, name);
  describe(app, *command);
  app.set_help_flag("-h,--help", "Print this help");
  std::string members;
  if (command->run != nullptr) {
    add_flags(app, command->flags, "Options");
    for (const Flag& flag : kCommonFlags) {
      if (!command->lists(flag.names)) add_flags(app, {&flag, 1}, "Common options");
    }
  } else {
    app.set_version_flag("--version", formatted("{} {}", program.name, version()), "Print the version");
    for (const Command& member : commands) {
      const std::string_view full = member.name;
      if (!full.starts_with(prefix) || full.find(' ', prefix.size()) != std::string_view::npos) continue;
      app.add_subcommand(member.name + prefix.size(), member.summary)->group("Commands");
      members.append(members.empty() ? "" : ", ").append(member.name + prefix.size());
    }
    if (words.empty()) reject("name a command: {}; '{} --help' says more", members, name);
    if (!looks_like_flag(words[0]))
      reject("unknown command {}; choose from {}", detail::quote(words[0]), members);
    if (words[0] != "-h" && words[0] != "--help" && words[0] != "--version") {
      reject("options come after the command; choose one from {}", members);
    }
    words.resize(1);
  }

  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::CallForVersion& request) {
    print(request.what() + std::string("\n"));
    return {};
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return {};
  } catch (const CLI::ParseError& error) {
    reject("{}; see '{} --help'", error.what(), name);
  }

  Arguments arguments{command, {}, {}};
  bool literal = false;
  for (const std::string& word : app.remaining()) {
    if (word == "--" && !std::exchange(literal, true)) continue;
    if (!literal && looks_like_flag(word))
      reject("unknown option {}; see '{} --help'", detail::quote(word), name);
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
