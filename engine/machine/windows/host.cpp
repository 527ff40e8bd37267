#include "machine/host.hpp"

#include <array>

#include "base/formatted.hpp"
#include "machine/windows/win32.hpp"

namespace sievekit::detail::inline machine_layer {

namespace {

// GetVersionEx gives an old version to a program that has no manifest.
std::string system_name() {
  std::array<wchar_t, 64> build{};
  DWORD bytes = sizeof build;
  RegGetValueW(HKEY_LOCAL_MACHINE, LR"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)", L"CurrentBuildNumber",
               RRF_RT_REG_SZ, nullptr, build.data(), &bytes);
  const bool is_wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
  return formatted("Windows, build {}{}", platform::to_utf8(build.data()), is_wine ? ", under Wine" : "");
}

}  // namespace

Host describe_host() {
  std::array<wchar_t, MAX_COMPUTERNAME_LENGTH + 1> name{};
  auto letters = static_cast<DWORD>(name.size());
  GetComputerNameW(name.data(), &letters);

  DWORD mhz = 0;
  DWORD bytes = sizeof mhz;
  RegGetValueW(HKEY_LOCAL_MACHINE, platform::kProcessorKey, L"~MHz", RRF_RT_REG_DWORD, nullptr, &mhz, &bytes);

  MEMORYSTATUSEX memory{};
  memory.dwLength = sizeof memory;
  GlobalMemoryStatusEx(&memory);
  return {.name = platform::to_utf8(name.data()),
          .system = system_name(),
          .governor = "",
          .huge_pages = "never",
          .clock_mhz = mhz,
          .memory_bytes = memory.ullTotalPhys};
}

}  // namespace sievekit::detail::inline machine_layer
