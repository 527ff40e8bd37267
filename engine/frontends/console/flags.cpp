#include "console/flags.hpp"

#include "base/text.hpp"

namespace sievekit::cli {
namespace {

constexpr std::array kCommonFlags{
    Flag{"-o,--output", "FILE", "Write the results to a file"},
    Flag{"--force", nullptr, "Replace that file if it exists"},
    Flag{"--format", "NAME", "Format of the results (default: by FILE's extension, or text)"},
    Flag{"--json", nullptr, "Write JSON Lines; --format json gives one JSON document"},
    Flag{"-t,--threads", "N", "Threads to use (default: every core that is allowed)", Effort::parallel},
    Flag{"--time", nullptr, "Print the time taken to standard error"},
    Flag{"--progress", nullptr, "Print a line of progress every few seconds, also into a log",
         Effort::parallel},
    Flag{"-q,--quiet", nullptr, "Show no progress", Effort::parallel},
};

constexpr std::array kTuningFlags{
    Flag{"--memory", "SIZE", "Cap on memory, such as 512M (default: what is free)", Effort::parallel},
    Flag{"--algorithm", "NAME", "One that 'sievekit info' lists (default: auto; count and stress take a sieve)",
         Effort::game},
    Flag{"--isa", "NAME", "Instruction set, such as portable (default: the fastest)", Effort::game},
    Flag{"--tile", "SIZE", "Bytes sieved at a time in L1 (default: from the CPU)", Effort::sieve},
    Flag{"--block", "SIZE", "Bytes sieved at a time in L2 (default: from the CPU)", Effort::sieve},
};

}  // namespace

std::vector<FlagGroup> flag_groups(const Command& command, bool all) {
  const auto shared = [&](std::span<const Flag> flags) {
    std::vector<Flag> kept;
    for (const Flag& flag : flags) {
      if (!command.lists(flag.names) && (all || command.effort >= flag.least)) kept.push_back(flag);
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

}  // namespace sievekit::cli
