#include "machine/cgroup.hpp"
#include "machine/cpu_names.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Cgroup, Version2TakesTheTightestAncestor) {
  const Scratch root;
  root.write("proc/self/cgroup", "0::/jobs/one\n");
  EXPECT_EQ(cgroup_cores(root.path("")), kMax64);
  root.write("sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/jobs/one/memory.max", "max\n");
  root.write("sys/fs/cgroup/jobs/memory.max", "1000\n");
  root.write("sys/fs/cgroup/jobs/memory.current", "700\n");
  root.write("sys/fs/cgroup/jobs/memory.stat", "anon 400\ninactive_file 200\nactive_file 100\n");
  EXPECT_EQ(cgroup_cores(root.path("")), 3U);
  EXPECT_EQ(cgroup_free_memory(root.path("")), 600U);
  root.write("sys/fs/cgroup/jobs/memory.high", "900\n");
  EXPECT_EQ(cgroup_free_memory(root.path("")), 500U);
  root.write("sys/fs/cgroup/jobs/one/pids.max", "max\n");
  root.write("sys/fs/cgroup/jobs/pids.max", "20\n");
  root.write("sys/fs/cgroup/jobs/pids.current", "17\n");
  EXPECT_EQ(cgroup_free_tasks(root.path("")), 3U);
}

TEST(Cgroup, Version1) {
  const Scratch root;
  root.write("proc/self/cgroup", "4:cpu,cpuacct:/docker/a\n3:memory:/docker/a\n");
  root.write("sys/fs/cgroup/cpu/docker/cpu.cfs_quota_us", "-1\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  EXPECT_EQ(cgroup_cores(root.path("")), 1U);
  EXPECT_EQ(cgroup_free_memory(root.path("")), 4096U);
}

TEST(Platform, NamesProcessorsFromTheirCodes) {
  const auto arm = [](const std::string& part) {
    return cpu_name_in("processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: " + part + "\n");
  };
  EXPECT_EQ(arm("0xd40"), "Arm Neoverse V1");
  EXPECT_EQ(arm("0xfff"), "64-bit Arm (implementer 0x41, part 0xfff)");
  EXPECT_EQ(cpu_name_in("model\t: 17\nmodel name\t: AMD EPYC\n"), "AMD EPYC");
  EXPECT_EQ(cpu_name_in(""), "unknown");
}

}  // namespace
}  // namespace sievekit::test
