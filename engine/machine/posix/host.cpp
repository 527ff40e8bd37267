#include "machine/host.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include "base/formatted.hpp"
#include "base/text.hpp"
#include "machine/system_files.hpp"

namespace sievekit::detail::inline machine_layer {
namespace {

std::string_view text_between(std::string_view text, char open, char close) {
  const size_t before = text.find(open);
  if (before == std::string_view::npos) return {};
  text.remove_prefix(before + 1);
  return text.substr(0, text.find(close));
}

std::string frequency_file(const char* name) {
  return read_system_file(formatted("/sys/devices/system/cpu/cpu0/cpufreq/{}", name));
}

u64 clock_mhz() {
  if (const auto khz = leading_number(frequency_file("cpuinfo_max_freq"))) return *khz / 1000;
  return leading_number(field(read_system_file("/proc/cpuinfo"), "cpu MHz")).value_or(0);
}

}  // namespace

Host describe_host() {
  utsname names{};
  uname(&names);
  const std::string kernel = formatted("{} {} on {}", &names.sysname[0], &names.release[0], &names.machine[0]);
  const std::string distribution(
      text_between(field(read_system_file("/etc/os-release"), "PRETTY_NAME"), '"', '"'));
  const std::string page_modes = read_system_file("/sys/kernel/mm/transparent_hugepage/enabled");
  return {.name = &names.nodename[0],
          .system = distribution.empty() ? kernel : formatted("{}, {}", distribution, kernel),
          .governor = std::string(trim(frequency_file("scaling_governor"))),
          .huge_pages = std::string(text_between(page_modes, '[', ']')),
          .clock_mhz = clock_mhz(),
          .memory_bytes = static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * static_cast<u64>(sysconf(_SC_PAGESIZE))};
}

}  // namespace sievekit::detail::inline machine_layer
