#include <sys/utsname.h>

#include <ctime>

#include "base/text.hpp"
#include "machine/system_files.hpp"
#include "machine/topology.hpp"
#include "machine_bench/modes.hpp"
#include "sievekit/info.hpp"

namespace sievekit::cli {
namespace {

#ifdef __clang__
constexpr std::string_view kCompiler = "clang " __clang_version__;
#else
constexpr std::string_view kCompiler = "g++ " __VERSION__;
#endif

std::string topology_text() {
  using Group = detail::Topology::Group;
  const detail::Topology& topology = detail::Topology::detected();
  if (topology.empty()) return "unknown";
  const auto counted = [](size_t count, const char* what) {
    return formatted("{} {}{}", count, what, count == 1 ? "" : "s");
  };
  return formatted("{}, {}, {}, {}, SMT {}", counted(topology.count(Group::socket), "socket"),
                   counted(topology.nodes(), "NUMA node"), counted(topology.count(Group::l3), "L3 group"),
                   counted(topology.count(Group::core), "core"),
                   topology.cpus(false).size() > topology.count(Group::core) ? "on" : "off");
}

}  // namespace

std::vector<Series> BenchPlan::series_of(const Workload& workload) const {
  std::vector<Series> all;
  for (const auto& [name, summary, threaded] : workload.known()) {
    if (algorithms.empty() ? name != workload.algorithm : std::ranges::count(algorithms, name) == 0) continue;
    for (const unsigned count : threaded ? threads : std::vector{1U}) {
      Options own = options;
      own.threads = count;
      own.algorithm = name;
      own.progress = nullptr;
      all.push_back({&workload, workload.task(size), own});
    }
  }
  return all;
}

std::vector<Fact> BenchPlan::facts() const {
  const Machine here = machine();
  const Setup chosen = setup(options);
  utsname system{};
  uname(&system);
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> date{};
  static_cast<void>(std::strftime(date.data(), date.size(), "%Y-%m-%d %H:%M UTC", gmtime_r(&now, &utc)));
  const std::string governor(
      detail::trim(detail::read_system_file("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")));
  std::vector<Fact> facts{
      {{"cpu", "CPU"}, here.cpu},
      {{"cores", "Threads"}, u64{here.threads}},
      {{"topology", "Topology"}, topology_text()},
      {{"governor", "Governor"}, governor.empty() ? "unknown" : governor},
      {{"system", "System"},
       formatted("{} {} on {}", &system.sysname[0], &system.release[0], &system.machine[0])},
      {{"date", "Date"}, date.data()},
      {{"l1_bytes", "L1 cache", Field::bytes}, here.l1_bytes},
      {{"l2_bytes", "L2 cache", Field::bytes}, here.l2_bytes},
      {{"l3_bytes", "L3 cache", Field::bytes}, here.l3_bytes},
      {{"tile_bytes", "Tile", Field::bytes}, chosen.tile_bytes},
      {{"block_bytes", "Block", Field::bytes}, chosen.block_bytes},
      {{"isa", "Kernels"}, chosen.isa},
      {{"compiler", "Compiler"}, std::string(detail::trim(kCompiler))},
      {{"version", "Version"}, sievekit::version()},
      {{"workloads_version", "Workload set"}, kWorkloadsVersion},
      {{"size", "Size"}, size},
      {{"pinning", "Pinning"}, pinning}};
  if (names_host) facts.push_back({{"host", "Host"}, &system.nodename[0]});
  return facts;
}

}  // namespace sievekit::cli
