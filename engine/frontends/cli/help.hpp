// Help, a man page and shell completions, all made from the commands' own descriptions.
#pragma once

#include "cli/command.hpp"

namespace sievekit::cli {

struct FlagGroup {
  const char* title;
  std::vector<Flag> flags;
};

// A command's own options, and then the shared ones: all that it accepts, or only those that apply to it.
std::vector<FlagGroup> flag_groups(const Command& command, bool all);

// "-t" and "--threads" for "-t,--threads".
std::vector<std::string> names_of(const Flag& flag);

// The commands whose names are `prefix` and one more word.
std::vector<const Command*> members_of(std::span<const Command> commands, std::string_view prefix);

// `prefix` is empty for the program itself, and otherwise the command's name and a space.
std::string help_text(const Command& program, std::span<const Command> commands, const Command& command,
                      std::string_view prefix);

// `kind` is man, bash, zsh or fish.
std::string generated(std::string_view kind, const Command& program, std::span<const Command> commands);

}  // namespace sievekit::cli
