// The small text files through which Linux describes the machine. Any of them may be missing.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernels/types.hpp"

namespace sievekit::detail::inline machine_layer {

// The first 8 KiB of a file, or nothing.
std::string read_system_file(const std::string& path);

// What follows `key` on the first line that starts with it, less any colon and white space.
std::string_view field(std::string_view text, std::string_view key);

std::optional<u64> leading_number(std::string_view text);

}  // namespace sievekit::detail::inline machine_layer
