#include "machine/windows/win32.hpp"

#include <io.h>

namespace sievekit::detail::inline machine_layer::platform {

std::wstring to_utf16(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(static_cast<size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
  return wide;
}

std::string to_utf8(std::wstring_view text) {
  constexpr int kMaxBytesPerUnit = 3;
  const auto size = static_cast<int>(text.size());
  std::string narrow(kMaxBytesPerUnit * text.size(), '\0');
  narrow.resize(static_cast<size_t>(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, narrow.data(),
                                                        kMaxBytesPerUnit * size, nullptr, nullptr)));
  return narrow;
}

HANDLE handle_of(int descriptor) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the call's own contract
  return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
}

}  // namespace sievekit::detail::inline machine_layer::platform
