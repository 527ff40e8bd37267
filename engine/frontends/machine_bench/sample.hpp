// One timed sample of a series.
#pragma once

#include "machine/sensors.hpp"
#include "machine_bench/series.hpp"

namespace sievekit::cli {

struct Sample {
  double seconds;  // for each job done
  double cpu_seconds;
  double jobs_done;
  std::optional<double> clock_mhz{};  // read while the threads were still busy, and outside their timing
  std::optional<double> celsius{};
};

// Those of this machine, found once.
const detail::Sensors& sensors();

// Running it throws ErrorKind::bad_data if a job gives anything but `expected`.
Planned<Sample> plan_sample(const Series& series, u64 expected);

}  // namespace sievekit::cli
