// Paths are held as text, which is UTF-8 on Windows. There std::filesystem would read plain chars in a code
// page.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sievekit::detail::inline machine_layer {

inline std::filesystem::path native_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

inline std::string path_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace sievekit::detail::inline machine_layer
