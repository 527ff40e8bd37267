// Text from a format string and its arguments, by the fmt library.
//
// Only formatted.cpp compiles fmt's implementation. So there is no library to link or to load at start-up, and
// the other files stay quick to compile.
#pragma once

#include <fmt/core.h>

#include <span>
#include <string>

namespace sievekit::detail::inline base_layer {

std::string format_arguments(fmt::string_view format, fmt::format_args arguments);

// The words, with the separator between them.
std::string joined(std::span<const std::string> words, std::string_view separator = ", ");

template <class... Arguments>
std::string formatted(fmt::format_string<const Arguments&...> format, const Arguments&... arguments) {
#if FMT_VERSION >= 100000
  return format_arguments(format.get(), fmt::make_format_args(arguments...));
#else
  return format_arguments(format, fmt::make_format_args(arguments...));
#endif
}

}  // namespace sievekit::detail::inline base_layer
