// What the sources for Windows share.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sievekit::detail::inline machine_layer::platform {

// Where the registry describes the processor.
inline constexpr const wchar_t* kProcessorKey = LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)";

std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

HANDLE handle_of(int descriptor);

// The names in a folder that fit the last part of a path, which may have wildcards.
std::optional<std::vector<std::string>> names_matching(const std::string& pattern);

// Calls the program's handler, if it has one. Windows has no signal for this.
void report_closed_pipe();

}  // namespace sievekit::detail::inline machine_layer::platform
