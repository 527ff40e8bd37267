#include "machine/sensors.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/formatted.hpp"
#include "base/math.hpp"
#include "base/text.hpp"
#include "machine/cgroup.hpp"
#include "machine/platform.hpp"
#include "machine/system_files.hpp"

namespace sievekit::detail::inline machine_layer {

namespace {

// The numbers of devices can have gaps.
constexpr unsigned kMaxSensorDevices = 64;

// The drivers whose first temperature is that of a processor's package.
constexpr std::array<std::string_view, 4> kThermometers{"coretemp", "k10temp", "zenpower", "cpu_thermal"};

std::optional<u64> reading_in(const std::string& path) { return leading_number(read_system_file(path)); }

std::vector<u64> readings_of(std::span<const unsigned> cpus, const char* name) {
  std::vector<u64> readings;
  for (const unsigned cpu : cpus) {
    if (const auto reading = reading_in(formatted("/sys/devices/system/cpu/cpu{}/{}", cpu, name)))
      readings.push_back(*reading);
  }
  return readings;
}

}  // namespace

Sensors::Sensors() : cpus_(platform::allowed_cpus()) {
  for (unsigned device = 0; device < kMaxSensorDevices; ++device) {
    const std::string monitor = formatted("/sys/class/hwmon/hwmon{}/", device);
    const std::string driver(trim(read_system_file(monitor + "name")));
    if (std::ranges::count(kThermometers, driver) != 0 && reading_in(monitor + "temp1_input")) {
      thermometers_.push_back(monitor + "temp1_input");
      thermometer_name_ = trim(formatted("{} {}", driver, trim(read_system_file(monitor + "temp1_label"))));
    }
    // AMD's processors have this driver too. Many systems let only root read it.
    const std::string zone = formatted("/sys/class/powercap/intel-rapl:{}/", device);
    if (read_system_file(zone + "name").starts_with("package") && reading_in(zone + "energy_uj"))
      packages_.push_back({zone + "energy_uj", reading_in(zone + "max_energy_range_uj").value_or(0)});
  }
}

std::optional<double> Sensors::clock_mhz(unsigned busy_threads) const {
  std::vector<u64> khz = readings_of(cpus_, "cpufreq/scaling_cur_freq");
  if (khz.empty()) return std::nullopt;
  std::ranges::sort(khz, std::greater());
  khz.resize(std::min<size_t>(khz.size(), busy_threads));
  return real(std::reduce(khz.begin(), khz.end())) / real(khz.size()) / 1000;
}

std::optional<double> Sensors::celsius() const {
  std::optional<u64> thousandths;
  for (const std::string& path : thermometers_) thousandths = std::max(thousandths, reading_in(path));
  return thousandths ? std::optional(real(*thousandths) / 1000) : std::nullopt;
}

Sensors::Energy Sensors::energy() const {
  Energy counters;
  for (const Package& package : packages_) {
    const std::optional<u64> microjoules = reading_in(package.counter);
    if (!microjoules) return {};
    counters.push_back(*microjoules);
  }
  return counters;
}

std::optional<double> Sensors::joules_since(const Energy& before) const {
  const Energy now = energy();
  if (now.empty() || before.empty()) return std::nullopt;
  u64 microjoules = 0;
  for (size_t i = 0; i < now.size(); ++i)
    microjoules += saturating_sub(now[i] + (now[i] < before[i] ? packages_[i].range : 0), before[i]);
  return real(microjoules) / 1e6;
}

std::optional<u64> Sensors::throttle_events() const {
  const std::vector<u64> counts = readings_of(cpus_, "thermal_throttle/core_throttle_count");
  return counts.empty() ? std::nullopt : std::optional(std::reduce(counts.begin(), counts.end()));
}

DeniedTime DeniedTime::now() {
  // The columns of /proc/stat.
  enum : size_t { kUser, kNice, kSystem, kIdle, kWaiting, kInterrupts, kSoftInterrupts, kStolen, kColumns };
  const std::string stat = read_system_file("/proc/stat");
  std::vector<u64> ticks;
  for (const std::string_view word : split(field(stat, "cpu "), ' '))
    ticks.push_back(leading_number(word).value_or(0));
  ticks.resize(kColumns);
  const auto [periods, throttled] = cgroup_quota_periods();
  return {std::reduce(ticks.begin(), ticks.end()) - ticks[kIdle] - ticks[kWaiting], ticks[kStolen], periods,
          throttled};
}

}  // namespace sievekit::detail::inline machine_layer
