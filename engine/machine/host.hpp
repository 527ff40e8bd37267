// What a review states of a machine, beside its processor. What the system does not tell is empty, or 0.
#pragma once

#include <string>

#include "kernels/types.hpp"

namespace sievekit::detail::inline machine_layer {

struct Host {
  std::string name;
  std::string system;
  std::string governor;    // what sets the clock
  std::string huge_pages;  // when a process gets them
  u64 clock_mhz = 0;       // the highest, or else the present one
  u64 memory_bytes = 0;
};

Host describe_host();

}  // namespace sievekit::detail::inline machine_layer
