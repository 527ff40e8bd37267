#pragma once

#include "console/command.hpp"

namespace sievekit::cli {

// Rejects wrong usage. After printing help or the version, it returns no command.
Arguments parse(const Command& program, std::span<const Command> commands,
                const std::vector<std::string>& words);

}  // namespace sievekit::cli
