#include <algorithm>
#include <cmath>
#include <ctime>
#include <map>

#include "base/text.hpp"
#include "machine/host.hpp"
#include "machine/platform.hpp"
#include "machine/topology.hpp"
#include "machine_bench/modes.hpp"
#include "sievekit/info.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

#ifdef __clang__
constexpr std::string_view kCompiler = "clang " __clang_version__;
#else
constexpr std::string_view kCompiler = "g++ " __VERSION__;
#endif

std::string topology_text() {
  using Part = Topology::Group;
  const Topology& topology = Topology::detected();
  if (topology.empty()) return "unknown";
  const auto counted = [](size_t count, const char* what) {
    return formatted("{} {}{}", count, what, count == 1 ? "" : "s");
  };
  return formatted("{}, {}, {}, {}, SMT {}", counted(topology.count(Part::socket), "socket"),
                   counted(topology.nodes(), "NUMA node"), counted(topology.count(Part::l3), "L3 group"),
                   counted(topology.count(Part::core), "core"),
                   topology.cpus(false).size() > topology.count(Part::core) ? "on" : "off");
}

std::string date_text() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> date{};
  const std::tm* const utc =
      std::gmtime(&now);  // NOLINT(concurrency-mt-unsafe): no other thread asks for a date
  static_cast<void>(std::strftime(date.data(), date.size(), "%Y-%m-%d %H:%M UTC", utc));
  return date.data();
}

Value or_unknown(const std::string& text) { return text.empty() ? "unknown" : text; }
Value or_unknown(u64 count) { return count == 0 ? Value("unknown") : Value(count); }

}  // namespace

std::vector<Series> BenchPlan::series_of(const Workload& workload, unsigned thread_count,
                                         double sample_seconds) const {
  const double factor = size.value_or(1);
  const bool shares_job = is_shared || workload.needs_disk;
  const Trial task = workload.task(is_shared ? factor : std::min(factor, 1.0));
  const SampleLength length{static_cast<u64>(std::ceil(factor)), size ? 0 : sample_seconds};
  std::vector<Series> all;
  for (const auto& [name, summary, threaded] : workload.known()) {
    if (algorithms.empty() ? name != workload.algorithm : std::ranges::count(algorithms, name) == 0) continue;
    const unsigned count = threaded ? thread_count : 1;
    if (!threaded && thread_count != threads.front()) continue;
    Options own = options;
    own.threads = count;
    own.algorithm = name;
    own.progress = nullptr;
    all.push_back({&workload,
                   task,
                   own,
                   length,
                   {workload.name, task.command, name, count, shares_job, real(task.items)}});
  }
  return all;
}

std::vector<Fact> BenchPlan::facts(u64 rounds) const {
  const Machine here = machine();
  const Setup chosen = setup(options);
  const Host host = describe_host();
  const Topology& topology = Topology::detected();
  std::map<std::string, Value> values{
      {"cpu", here.cpu},
      {"physical_cores", or_unknown(topology.empty() ? 0 : topology.count(Topology::Group::core))},
      {"cores", u64{here.threads}},
      {"topology", topology_text()},
      {"clock_mhz", or_unknown(host.clock_mhz)},
      {"governor", or_unknown(host.governor)},
      {"memory_bytes", host.memory_bytes},
      {"huge_pages", or_unknown(host.huge_pages)},
      {"system", host.system},
      {"date", date_text()},
      {"l1_bytes", here.l1_bytes},
      {"l2_bytes", here.l2_bytes},
      {"l3_bytes", here.l3_bytes},
      {"tile_bytes", chosen.tile_bytes},
      {"block_bytes", chosen.block_bytes},
      {"isa", chosen.isa},
      {"compiler", std::string(trim(kCompiler))},
      {"version", sievekit::version()},
      {"workloads_version", kWorkloadsVersion},
      {"size", size.value_or(1)},
      {"pinning", pinning},
      {"rounds", rounds}};
  if (is_quick) values["quick"] = true;
  if (names_host) values["host"] = host.name;
  std::vector<Fact> facts;
  for (const Field& field : fact_fields()) {
    if (values.contains(field.key)) facts.push_back({field, values[field.key]});
  }
  return facts;
}

Options pinned_options(const Call& call) {
  Options options = call.options();
  const std::string where = call.text("--pin").value_or("none");
  if (where == "none") return options;
  if (where != "cores" && where != "threads")
    reject("unknown --pin {}; choose from cores, threads, none", quote(where));
  options.cpus = Topology::detected().cpus(where == "cores");
  if (options.cpus.empty() || !platform::run_on(platform::allowed_cpus()))
    fail(ErrorKind::not_found, "--pin needs a build with hwloc, and a system that can pin threads");
  return options;
}

}  // namespace sievekit::cli
