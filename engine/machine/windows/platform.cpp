// Windows deals the hardware threads into groups of up to 64. Thread i of group g has the number 64 g + i, as
// in hwloc.
#include "machine/platform.hpp"

#include <malloc.h>
#include <algorithm>
#include <cstring>

#include "base/math.hpp"
#include "base/text.hpp"
#include "machine/windows/win32.hpp"

// It needs windows.h before it.
#include <psapi.h>

namespace sievekit::detail::inline machine_layer::platform {

namespace {

constexpr unsigned kGroupSize = 64;

void add_cpus(std::vector<unsigned>& cpus, unsigned group, u64 mask) {
  for (unsigned i = 0; i < kGroupSize; ++i) {
    if ((mask >> i & 1U) != 0) cpus.push_back(kGroupSize * group + i);
  }
}

u64 whole_group(WORD group) { return kMax64 >> (kGroupSize - GetActiveProcessorCount(group)); }

double seconds_of(FILETIME time) { return real(u64{time.dwHighDateTime} << 32 | time.dwLowDateTime) / 1e7; }

}  // namespace

// A thread has one group at a time. One that may use all of its own can move to any other, as oneTBB's do.
std::vector<unsigned> allowed_cpus() {
  std::vector<unsigned> cpus;
  GROUP_AFFINITY own{};
  if (GetThreadGroupAffinity(GetCurrentThread(), &own) == FALSE) return cpus;
  const bool is_confined = own.Mask != whole_group(own.Group);
  for (WORD group = 0; group < GetActiveProcessorGroupCount(); ++group) {
    if (group == own.Group || !is_confined)
      add_cpus(cpus, group, group == own.Group ? own.Mask : whole_group(group));
  }
  return cpus;
}

unsigned allowed_cpu_count() { return static_cast<unsigned>(allowed_cpus().size()); }

// Of several groups, the thread stays in the one that it has.
bool run_on(std::span<const unsigned> cpus) {
  if (cpus.empty()) return false;
  const unsigned own_group = current_cpu() / kGroupSize;
  const bool may_stay = std::ranges::any_of(cpus, [&](unsigned cpu) { return cpu / kGroupSize == own_group; });
  GROUP_AFFINITY wanted{};
  wanted.Group = static_cast<WORD>(may_stay ? own_group : cpus.front() / kGroupSize);
  for (const unsigned cpu : cpus) {
    if (cpu / kGroupSize == wanted.Group) wanted.Mask |= u64{1} << cpu % kGroupSize;
  }
  return SetThreadGroupAffinity(GetCurrentThread(), &wanted, nullptr) != FALSE;
}

unsigned current_cpu() {
  PROCESSOR_NUMBER number{};
  GetCurrentProcessorNumberEx(&number);
  return kGroupSize * number.Group + number.Number;
}

double cpu_seconds() {
  FILETIME created{};
  FILETIME ended{};
  FILETIME in_kernel{};
  FILETIME in_program{};
  GetProcessTimes(GetCurrentProcess(), &created, &ended, &in_kernel, &in_program);
  return seconds_of(in_kernel) + seconds_of(in_program);
}

std::array<u64, 2> cache_sizes() {
  DWORD bytes = 0;
  GetLogicalProcessorInformation(nullptr, &bytes);
  std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(bytes / sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
  std::array<u64, 2> sizes{};
  if (GetLogicalProcessorInformation(parts.data(), &bytes) == FALSE) return sizes;
  for (const auto& part : parts) {
    if (part.Relationship != RelationCache || part.Cache.Type == CacheInstruction) continue;
    const size_t level = part.Cache.Level - 1U;
    if (level < sizes.size() && sizes.at(level) == 0) sizes.at(level) = part.Cache.Size;
  }
  return sizes;
}

std::string cpu_name() {
  std::array<wchar_t, 256> name{};
  DWORD bytes = sizeof name;
  RegGetValueW(HKEY_LOCAL_MACHINE, kProcessorKey, L"ProcessorNameString", RRF_RT_REG_SZ, nullptr, name.data(),
               &bytes);
  return name[0] == 0 ? "unknown" : std::string(trim(to_utf8(name.data())));
}

// Windows promises no more than it has, so what it can still promise is a limit too.
u64 available_memory() {
  MEMORYSTATUSEX memory{};
  memory.dwLength = sizeof memory;
  GlobalMemoryStatusEx(&memory);
  return std::min(memory.ullAvailPhys, memory.ullAvailPageFile);
}

// Containers and schedulers set their limits on a job object.
u64 free_address_space() {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job, nullptr);
  const DWORD limits = job.BasicLimitInformation.LimitFlags;
  u64 limit = kMax64;
  if ((limits & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0) limit = job.ProcessMemoryLimit;
  if ((limits & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0) limit = std::min<u64>(limit, job.JobMemoryLimit);
  PROCESS_MEMORY_COUNTERS used{};
  GetProcessMemoryInfo(GetCurrentProcess(), &used, sizeof used);
  return saturating_sub(limit, used.PagefileUsage);
}

u64 surely_free_threads() { return kMax64; }

bool is_forked_child() { return false; }

u64 process_id() { return GetCurrentProcessId(); }

bool has_process_ended(u64 id) {
  if (id == 0 || id > kMax32) return false;
  HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(id));
  if (process == nullptr) return GetLastError() == ERROR_INVALID_PARAMETER;
  const bool has_ended = WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
  CloseHandle(process);
  return has_ended;
}

// Huge pages take a privilege that few users have, so there is no use in aligning to one.
void* allocate_aligned(size_t alignment, size_t bytes) {
  constexpr size_t kPageBytes = 4096;
  return _aligned_malloc(bytes, std::min(alignment, kPageBytes));
}

// _aligned_realloc would need the block's old alignment.
void* resize_block(void* memory, size_t kept, size_t bytes) {
  void* const resized = allocate_aligned(alignof(std::max_align_t), bytes);
  if (resized == nullptr) return nullptr;
  if (kept != 0) std::memcpy(resized, memory, kept);
  free_block(memory);
  return resized;
}

void free_block(void* memory) { _aligned_free(memory); }

void ask_for_huge_pages(void* /*memory*/, size_t /*bytes*/) {}

void discard_pages(void* /*memory*/, size_t /*bytes*/) {}

}  // namespace sievekit::detail::inline machine_layer::platform
