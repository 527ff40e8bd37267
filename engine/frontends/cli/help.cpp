#include "cli/help.hpp"

#include "base/text.hpp"

namespace sievekit::cli {
namespace {

constexpr std::array kCommonFlags{
    Flag{"-o,--output", "FILE", "Write the results to a file"},
    Flag{"--force", nullptr, "Replace that file if it exists"},
    Flag{"--format", "NAME", "Format of the results (default: by FILE's extension, or text)"},
    Flag{"--json", nullptr, "Write JSON Lines; --format json gives one JSON document"},
    Flag{"-t,--threads", "N", "Threads to use (default: every core that is allowed)", Work::parallel},
    Flag{"--time", nullptr, "Print the time taken to standard error"},
    Flag{"--progress", nullptr, "Print a line of progress every few seconds, also into a log", Work::parallel},
    Flag{"-q,--quiet", nullptr, "Show no progress", Work::parallel},
};

constexpr std::array kTuningFlags{
    Flag{"--memory", "SIZE", "Cap on memory, such as 512M (default: what is free)", Work::parallel},
    Flag{"--algorithm", "NAME", "One that 'sievekit info' lists (default: auto; count and stress take a sieve)",
         Work::game},
    Flag{"--isa", "NAME", "Instruction set, such as portable (default: the fastest)", Work::game},
    Flag{"--tile", "SIZE", "Bytes sieved at a time in L1 (default: from the CPU)", Work::sieve},
    Flag{"--block", "SIZE", "Bytes sieved at a time in L2 (default: from the CPU)", Work::sieve},
};

std::string help_line(std::string_view left, std::string_view right) {
  return formatted("  {}{}\n", detail::padded(std::string(left), 26), right);
}

}  // namespace

std::vector<FlagGroup> flag_groups(const Command& command, bool all) {
  const auto shared = [&](std::span<const Flag> flags) {
    std::vector<Flag> kept;
    for (const Flag& flag : flags) {
      if (!command.lists(flag.names) && (all || command.work >= flag.least)) kept.push_back(flag);
    }
    return kept;
  };
  std::vector<FlagGroup> groups{{"Options", command.flags},
                                {"Common options", shared(kCommonFlags)},
                                {"Tuning options", shared(kTuningFlags)}};
  std::erase_if(groups, [](const FlagGroup& group) { return group.flags.empty(); });
  return groups;
}

std::vector<std::string> names_of(const Flag& flag) {
  const auto names = detail::split(flag.names, ',');
  return {names.begin(), names.end()};
}

std::vector<const Command*> members_of(std::span<const Command> commands, std::string_view prefix) {
  std::vector<const Command*> members;
  for (const Command& command : commands) {
    const std::string_view name = command.name;
    if (name.starts_with(prefix) && name.find(' ', prefix.size()) == std::string_view::npos)
      members.push_back(&command);
  }
  return members;
}

std::string help_text(const Command& program, std::span<const Command> commands, const Command& command,
                      std::string_view prefix) {
  const std::string usage = formatted("{} {}{}", program.name, prefix, command.operands);
  std::string text = formatted("{}\n\nUsage: {} [OPTIONS]\n", command.summary, detail::trim(usage));
  if (command.run == nullptr) {
    text += "\nCommands:\n";
    for (const Command* member : members_of(commands, prefix))
      text += help_line(member->name + prefix.size(), member->summary);
    text += "\nOptions:\n" + help_line("-h, --help", "Print this help, or after a command that command's");
    if (prefix.empty()) {
      text += help_line("--version", "Print the version");
      text += help_line("--generate KIND", "Print the man page (man), or completions for bash, zsh or fish");
    }
  } else {
    for (const auto& [title, flags] : flag_groups(command, false)) {
      text += formatted("\n{}:\n", title);
      for (const Flag& flag : flags) {
        const auto names = names_of(flag);
        text += help_line(formatted("{}{} {}", names.size() > 1 ? names[0] + ", " : "", names.back(),
                                    flag.value != nullptr ? flag.value : ""),
                          flag.help);
      }
    }
  }
  return formatted("{}\nExamples:\n{}\n", text, command.examples);
}

}  // namespace sievekit::cli
