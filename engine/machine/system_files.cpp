#include "machine/system_files.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "machine/files.hpp"

namespace sievekit::detail::inline machine_layer {

std::string read_system_file(const std::string& path) {
  const int file = platform::open_file(path, OpenMode::read);
  if (file < 0) return {};
  std::string text(8192, '\0');
  const i64 length = platform::read_some(file, text);
  platform::close_file(file);
  text.resize(static_cast<size_t>(std::max<i64>(length, 0)));
  return text;
}

std::string_view field(std::string_view text, std::string_view key) {
  for (const std::string_view line : split(text, '\n')) {
    if (!line.starts_with(key)) continue;
    const std::string_view value = trim(line.substr(key.size()));
    return value.starts_with(':') ? trim(value.substr(1)) : value;
  }
  return {};
}

std::optional<u64> leading_number(std::string_view text) {
  u64 value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) return std::nullopt;
  return value;
}

}  // namespace sievekit::detail::inline machine_layer
