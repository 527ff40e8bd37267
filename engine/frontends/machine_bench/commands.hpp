// The commands that score and stress a machine.
#pragma once

#include "cli/commands/commands.hpp"

namespace sievekit::cli {

void add_bench(Commands& commands);
void add_stress(Commands& commands);

// Those of the program sievekit.
inline Commands all_commands() {
  Commands commands = basic_commands();
  add_bench(commands);
  add_stress(commands);
  return commands;
}

}  // namespace sievekit::cli
