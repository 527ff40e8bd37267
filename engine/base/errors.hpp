#pragma once

#include <string>
#include <string_view>

#include "sievekit/error.hpp"

namespace sievekit::detail {

[[noreturn]] void fail(ErrorKind kind, const std::string& message);
[[noreturn]] void reject(const std::string& message);  // ErrorKind::invalid_argument

// Throws ErrorKind::io with the system's words for errno.
[[noreturn]] void fail_system(const std::string& action);

// A message advises --force and --resume; this puts another interface's words for them.
std::string reworded(std::string message, std::string_view force, std::string_view resume);

// Text from outside, with every byte that is not printable ASCII escaped.
std::string printable(std::string_view text);

// The same, in quotes and cut short.
std::string quote(std::string_view text);

}  // namespace sievekit::detail
