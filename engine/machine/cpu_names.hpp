#pragma once

#include <string>
#include <string_view>

namespace sievekit::detail::inline machine_layer {

// The name in the text of Linux's /proc/cpuinfo, which for 64-bit Arm has only the codes of a maker and a part.
std::string cpu_name_in(std::string_view cpuinfo);

}  // namespace sievekit::detail::inline machine_layer
