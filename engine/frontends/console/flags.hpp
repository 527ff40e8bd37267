// The options and members of a command, from which the parser, the man page and the completions are made.
#pragma once

#include "console/command.hpp"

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

}  // namespace sievekit::cli
