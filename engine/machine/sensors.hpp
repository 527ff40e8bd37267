// What Linux tells of the processor's clock, temperature and power, and of the time that a process is denied.
// A reading that the system does not give is empty.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/types.hpp"

namespace sievekit::detail::inline machine_layer {

class Sensors {
 public:
  // Finds them, which takes a few milliseconds.
  Sensors();

  // The mean of the fastest clocks, which are those of the busy threads.
  [[nodiscard]] std::optional<double> clock_mhz(unsigned busy_threads) const;

  // Of the hottest package.
  [[nodiscard]] std::optional<double> celsius() const;
  [[nodiscard]] const std::string& thermometer_name() const { return thermometer_name_; }

  // Each package's counter of energy. It wraps after some minutes at the least.
  using Energy = std::vector<u64>;
  [[nodiscard]] Energy energy() const;
  [[nodiscard]] std::optional<double> joules_since(const Energy& before) const;

  // How often the processor has slowed down because of its heat. Only Intel's count that.
  [[nodiscard]] std::optional<u64> throttle_events() const;

 private:
  struct Package {
    std::string counter;
    u64 range;
  };

  std::vector<unsigned> cpus_;
  std::vector<std::string> thermometers_;
  std::string thermometer_name_;
  std::vector<Package> packages_;
};

// Counters that only grow.
struct DeniedTime {
  u64 busy_ticks = 0;    // of the whole machine, with those that are stolen
  u64 stolen_ticks = 0;  // in which the hypervisor ran something else
  u64 quota_periods = 0;
  u64 throttled_periods = 0;  // in which the quota ran out

  static DeniedTime now();
};

}  // namespace sievekit::detail::inline machine_layer
