#include "machine/processor.hpp"

#include "base/math.hpp"

namespace sievekit::detail::inline machine_layer {
namespace {

// Zen 3's prices are measured, and Zen 4 and Zen 5 borrow them. On Zen 5 a tile of 32 KiB is about 9% faster at
// 1e16 than one that fills its 48 KiB of L1.
constexpr Processor kZen3{"Zen 3 or Zen 4", 32 * kKiB, 512 * kKiB, 32 * kMiB, 8, {0.43, 0.9, 1.3}, 4.3};
constexpr Processor kZen5{"Zen 5", 32 * kKiB, 512 * kKiB, 32 * kMiB, 8, {0.43, 0.9, 1.3}, 4.3};

// A multiple in L3 moves a cache line in and another out, and one core of a Xeon gets about a third of the L3
// bandwidth that one of an EPYC does. So Xeons turn to buckets sooner, and count on no more L3 than one core's
// part. These prices were checked on whole jobs on both kinds. On Ice Lake, an L3 price of 4 loses about 9% at
// 1e16, and one of 2.2 over 10%; a tile that fills its L1 is about 7% faster at 1e10 than one of 32 KiB.
constexpr Processor kIceLake{"Ice Lake", 48 * kKiB, 512 * kKiB, 2 * kMiB, 1, {0.43, 1.0, 3.0}, 5.0};
constexpr Processor kSkylake{"Skylake", 32 * kKiB, 512 * kKiB, 2 * kMiB, 1, {0.55, 1.2, 4.0}, 5.6};

// These were measured on Emerald Rapids, with the kernels that gather. A block of half its L2 is about 7%
// faster at 1e14 and 1e15 than one of 512 KiB.
constexpr Processor kSapphireRapids{
    "Sapphire Rapids or later", 48 * kKiB, kMiB, 32 * kMiB, 16, {0.4, 0.8, 1.5}, 4.0};

// These two borrow the prices of their nearest relatives. Four cores of Zen 2 share an L3.
constexpr Processor kZen2{"Zen or Zen 2",       32 * kKiB, 512 * kKiB, 16 * kMiB, 4, kZen3.cross_off,
                          kZen3.bucket_multiple};
constexpr Processor kIntelAvx2{"Intel without AVX-512", 48 * kKiB, 512 * kKiB, 2 * kMiB, 1, kSkylake.cross_off,
                               kSkylake.bucket_multiple};
// These are estimates, not measurements.
constexpr Processor kUnknown{"unknown", 64 * kKiB, 512 * kKiB, 2 * kMiB, 1, {0.43, 1.0, 2.5}, 5.0};

}  // namespace

const Processor& Processor::identify(std::string_view vendor, unsigned family, CpuId::Level level) {
  using enum CpuId::Level;
  constexpr unsigned kZenToZen2Family = 0x17;
  constexpr unsigned kZen5Family = 0x1A;
  if (vendor == "HygonGenuine") return kZen2;  // its cores descend from the first Zen
  if (vendor == "AuthenticAMD" && family >= kZen5Family) return kZen5;
  if (vendor == "AuthenticAMD" && family >= kZenToZen2Family) return family == kZenToZen2Family ? kZen2 : kZen3;
  if (vendor != "GenuineIntel") return kUnknown;
  if (level == avx512bf16) return kSapphireRapids;
  if (level == avx512vbmi2) return kIceLake;
  return level == avx512 ? kSkylake : kIntelAvx2;
}

const Processor& Processor::detected() {
#if defined(__x86_64__)
  const CpuId& cpu = CpuId::detected();
  static const Processor& found = identify(cpu.vendor(), cpu.family, cpu.level);
  return found;
#else
  return kUnknown;
#endif
}

}  // namespace sievekit::detail::inline machine_layer
