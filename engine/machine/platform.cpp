#include "machine/platform.hpp"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <thread>

#include "base/formatted.hpp"
#include "base/text.hpp"
#include "machine/system_files.hpp"

#if defined(__linux__)
#include <sys/syscall.h>
#else
#include <sys/sysctl.h>
#include <ctime>
#endif

namespace sievekit::detail::platform {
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

#if defined(__linux__)
using CpuSets = std::array<cpu_set_t, 8>;  // 8192 hardware threads
#else
template <class T>
T system_value(const char* name) {
  T value{};
  size_t size = sizeof value;
  return sysctlbyname(name, &value, &size, nullptr, 0) == 0 ? value : T{};
}
#endif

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

#if defined(__linux__)

std::vector<unsigned> allowed_cpus() {
  CpuSets sets{};
  std::vector<unsigned> cpus;
  if (sched_getaffinity(0, sizeof sets, sets.data()) != 0) return cpus;
  for (unsigned cpu = 0; cpu < 8 * sizeof sets; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof sets, sets.data())) cpus.push_back(cpu);
  }
  return cpus;
}

unsigned allowed_cpu_count() {
  CpuSets sets{};
  if (sched_getaffinity(0, sizeof sets, sets.data()) != 0) return std::thread::hardware_concurrency();
  return static_cast<unsigned>(CPU_COUNT_S(sizeof sets, sets.data()));
}

bool run_on(std::span<const unsigned> cpus) {
  CpuSets sets{};
  for (const unsigned cpu : cpus) CPU_SET_S(cpu, sizeof sets, sets.data());
  return sched_setaffinity(0, sizeof sets, sets.data()) == 0;
}

unsigned current_cpu() { return static_cast<unsigned>(std::max(sched_getcpu(), 0)); }

std::array<u64, 2> cache_sizes() {
  std::array<u64, 2> sizes{};
#ifdef _SC_LEVEL1_DCACHE_SIZE
  sizes = {static_cast<u64>(std::max(sysconf(_SC_LEVEL1_DCACHE_SIZE), 0L)),
           static_cast<u64>(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 0L))};
#endif
  for (size_t level = 0; level < 2; ++level) {  // musl has no such call, and glibc on Arm gives 0
    if (sizes[level] != 0) continue;
    const std::string path = formatted("/sys/devices/system/cpu/cpu0/cache/index{}/size", 2 * level);
    sizes[level] = 1024 * leading_number(read_system_file(path)).value_or(0);
  }
  return sizes;
}

std::string cpu_name() { return cpu_name_in(read_system_file("/proc/cpuinfo")); }

// A refusal of either of these two only costs speed.

void widen_pipe(int descriptor) {
  constexpr int kMaxPipeBytes = 1 << 20;  // the most that is allowed by default
  fcntl(descriptor, F_SETPIPE_SZ, kMaxPipeBytes);
}

void start_writeback(int descriptor, u64 offset, u64 size) {
  if (size != 0)
    sync_file_range(descriptor, static_cast<off_t>(offset), static_cast<off_t>(size), SYNC_FILE_RANGE_WRITE);
}

bool rename_if_free(const std::string& from, const std::string& to) {
  constexpr unsigned kNoReplace = 1;  // musl has neither this constant nor a wrapper
  return syscall(SYS_renameat2, AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), kNoReplace) == 0;
}

#else

unsigned allowed_cpu_count() { return std::thread::hardware_concurrency(); }

std::vector<unsigned> allowed_cpus() {
  std::vector<unsigned> cpus(allowed_cpu_count());
  std::iota(cpus.begin(), cpus.end(), 0U);
  return cpus;
}

bool run_on(std::span<const unsigned> /*cpus*/) { return false; }
unsigned current_cpu() { return 0; }

std::array<u64, 2> cache_sizes() {
  return {system_value<u64>("hw.l1dcachesize"), system_value<u64>("hw.l2cachesize")};
}

std::string cpu_name() {
  for (const char* key : {"machdep.cpu.brand_string", "hw.model"}) {
    if (const auto name = system_value<std::array<char, 256> >(key); name[0] != 0) return name.data();
  }
  return "unknown";
}

void widen_pipe(int /*descriptor*/) {}
void start_writeback(int /*descriptor*/, u64 /*offset*/, u64 /*size*/) {}

bool rename_if_free([[maybe_unused]] const std::string& from, [[maybe_unused]] const std::string& to) {
#ifdef __APPLE__
  return renamex_np(from.c_str(), to.c_str(), RENAME_EXCL) == 0;
#else
  return false;
#endif
}

#endif

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

u64 available_memory() {
  const u64 kib = leading_number(field(read_system_file("/proc/meminfo"), "MemAvailable")).value_or(0);
  return kib != 0 ? 1024 * kib
                  : static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * static_cast<u64>(sysconf(_SC_PAGESIZE));
}

#ifdef __APPLE__

int sync_to_disk(int descriptor) { return fcntl(descriptor, F_FULLFSYNC) == 0 ? 0 : fsync(descriptor); }
std::array<i64, 2> modified_at(const struct stat& status) {
  return {status.st_mtimespec.tv_sec, status.st_mtimespec.tv_nsec};
}

#else

int sync_to_disk(int descriptor) { return fsync(descriptor); }
std::array<i64, 2> modified_at(const struct stat& status) {
  return {status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

#endif

}  // namespace sievekit::detail::platform
