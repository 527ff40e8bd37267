#define FMT_HEADER_ONLY
#include "base/formatted.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sievekit::detail::inline base_layer {

std::string format_arguments(fmt::string_view format, fmt::format_args arguments) {
  return fmt::vformat(format, arguments);
}

std::string joined(std::span<const std::string> words, std::string_view separator) {
  return fmt::to_string(fmt::join(words, separator));
}

}  // namespace sievekit::detail::inline base_layer
