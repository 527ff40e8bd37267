#include "machine/cpu_names.hpp"

#include <array>

#include "base/formatted.hpp"
#include "machine/system_files.hpp"

namespace sievekit::detail::inline machine_layer {

namespace {

struct ArmPart {
  std::string_view maker;
  std::string_view part;
  const char* name;
};

constexpr std::array kArmParts{ArmPart{"0x41", "0xd03", "Arm Cortex-A53"},
                               ArmPart{"0x41", "0xd05", "Arm Cortex-A55"},
                               ArmPart{"0x41", "0xd07", "Arm Cortex-A57"},
                               ArmPart{"0x41", "0xd08", "Arm Cortex-A72"},
                               ArmPart{"0x41", "0xd0b", "Arm Cortex-A76"},
                               ArmPart{"0x41", "0xd41", "Arm Cortex-A78"},
                               ArmPart{"0x41", "0xd0c", "Arm Neoverse N1"},
                               ArmPart{"0x41", "0xd49", "Arm Neoverse N2"},
                               ArmPart{"0x41", "0xd8e", "Arm Neoverse N3"},
                               ArmPart{"0x41", "0xd40", "Arm Neoverse V1"},
                               ArmPart{"0x41", "0xd4f", "Arm Neoverse V2"},
                               ArmPart{"0x41", "0xd84", "Arm Neoverse V3"},
                               ArmPart{"0x43", "0x0af", "Cavium ThunderX2"},
                               ArmPart{"0x46", "0x001", "Fujitsu A64FX"},
                               ArmPart{"0x48", "0xd01", "HiSilicon Kunpeng 920"},
                               ArmPart{"0xc0", "0xac3", "AmpereOne"},
                               ArmPart{"0xc0", "0xac4", "AmpereOne"}};

}  // namespace

std::string cpu_name_in(std::string_view cpuinfo) {
  const std::string_view maker = field(cpuinfo, "CPU implementer");
  const std::string_view part = field(cpuinfo, "CPU part");
  for (const ArmPart& known : kArmParts) {
    if (known.maker == maker && known.part == part) return known.name;
  }
  if (!part.empty())
    return formatted("{} (implementer {}, part {})", maker == "0x61" ? "Apple silicon" : "64-bit Arm", maker,
                     part);
  const std::string_view name = field(cpuinfo, "model name");
  return name.empty() ? "unknown" : std::string(name);
}

}  // namespace sievekit::detail::inline machine_layer
