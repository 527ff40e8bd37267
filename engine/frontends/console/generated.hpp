#pragma once

#include "console/command.hpp"

namespace sievekit::cli {

// The man page, if `kind` is man, or the completions for bash, zsh or fish.
std::string generated(std::string_view kind, const Command& program, std::span<const Command> commands);

}  // namespace sievekit::cli
