#define FMT_HEADER_ONLY
#include "base/formatted.hpp"

#include <fmt/format.h>

namespace sievekit::detail {

std::string format_arguments(fmt::string_view format, fmt::format_args arguments) {
  return fmt::vformat(format, arguments);
}

}  // namespace sievekit::detail
