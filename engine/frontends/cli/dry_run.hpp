// --dry-run. The command runs as usual, until the library has a plan and throws it.
#pragma once

#include "cli/call.hpp"

namespace sievekit::cli {

void print_dry_run(const Command& command, Call& call);

}  // namespace sievekit::cli
