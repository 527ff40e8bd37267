#include "cli/commands/commands.hpp"

namespace sievekit::cli {

Commands basic_commands() {
  Commands commands;
  for (const auto add : {add_count, add_list, add_sum, add_nth, add_is_prime, add_factor, add_gaps, add_table,
                         add_file, add_game, add_sg, add_info})
    add(commands);
  return commands;
}

}  // namespace sievekit::cli
