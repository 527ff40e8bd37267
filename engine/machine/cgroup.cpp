#include "machine/cgroup.hpp"

#include <algorithm>
#include <vector>

#include "base/formatted.hpp"
#include "base/math.hpp"
#include "base/text.hpp"
#include "machine/system_files.hpp"

namespace sievekit::detail::inline machine_layer {
namespace {

struct Group {
  std::string folder;
  bool unified;  // version 2
};

// This process's groups for a controller, and all their ancestors.
std::vector<Group> groups(const std::string& root, std::string_view controller) {
  std::vector<Group> found;
  const std::string memberships = read_system_file(root + "/proc/self/cgroup");
  for (const std::string_view line : split(memberships, '\n')) {
    const auto parts = split(line, ':');  // id:controllers:path
    if (parts.size() < 3) continue;
    const bool unified = parts[1].empty();
    if (!unified && std::ranges::count(split(parts[1], ','), controller) == 0) continue;
    const std::string mount =
        formatted("{}/sys/fs/cgroup{}", root, unified ? "" : "/" + std::string(controller));
    std::string path(line.substr(parts[0].size() + parts[1].size() + 2));
    for (; path.size() > 1 && path[0] == '/'; path.resize(path.rfind('/')))
      found.push_back({mount + path, unified});
    found.push_back({mount, unified});
  }
  return found;
}

u64 limit_in(const std::string& path) { return leading_number(read_system_file(path)).value_or(kMax64); }

}  // namespace

u64 cgroup_cores(const std::string& root) {
  u64 cores = kMax64;
  for (const auto& [folder, unified] : groups(root, "cpu")) {
    const std::string text = read_system_file(folder + (unified ? "/cpu.max" : "/cpu.cfs_quota_us"));
    const auto quota = leading_number(text);  // "max" and -1 mean no quota
    if (!quota) continue;
    const auto period = leading_number(unified ? text.substr(text.find(' ') + 1)
                                               : read_system_file(folder + "/cpu.cfs_period_us"));
    if (period.value_or(0) != 0) cores = std::min(cores, std::max<u64>(ceil_div(*quota, *period), 1));
  }
  return cores;
}

std::pair<u64, u64> cgroup_quota_periods() {
  std::pair<u64, u64> periods;
  for (const Group& group : groups("", "cpu")) {
    const std::string stat = read_system_file(group.folder + "/cpu.stat");
    periods.first += leading_number(field(stat, "nr_periods ")).value_or(0);
    periods.second += leading_number(field(stat, "nr_throttled ")).value_or(0);
  }
  return periods;
}

u64 cgroup_free_memory(const std::string& root) {
  u64 free = kMax64;
  for (const auto& [folder, unified] : groups(root, "memory")) {
    // Above memory.high a process is not killed, but it is slowed to a crawl.
    const u64 limit = unified ? std::min(limit_in(folder + "/memory.max"), limit_in(folder + "/memory.high"))
                              : limit_in(folder + "/memory.limit_in_bytes");
    if (limit == kMax64) continue;
    const auto used =
        leading_number(read_system_file(folder + (unified ? "/memory.current" : "/memory.usage_in_bytes")));
    const std::string stat = read_system_file(folder + "/memory.stat");
    const std::string prefix = unified ? "" : "total_";
    const u64 cache = leading_number(field(stat, formatted("{}inactive_file ", prefix))).value_or(0) +
                      leading_number(field(stat, formatted("{}active_file ", prefix))).value_or(0);
    free = std::min(free, saturating_sub(limit, saturating_sub(used.value_or(0), cache)));  // cache gives way
  }
  return free;
}

u64 cgroup_free_tasks(const std::string& root) {
  u64 free = kMax64;
  for (const Group& group : groups(root, "pids")) {
    if (const u64 limit = limit_in(group.folder + "/pids.max"); limit != kMax64)
      free = std::min(free, saturating_sub(limit, limit_in(group.folder + "/pids.current")));
  }
  return free;
}

}  // namespace sievekit::detail::inline machine_layer
