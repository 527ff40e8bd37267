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

void require_pinning(const char* flag) {
  if (!can_pin())
    fail(ErrorKind::not_found, "{} needs a build with hwloc, and a system that can pin threads", flag);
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

std::vector<Fact> BenchPlan::facts(u64 rounds, FactValues more) const {
  more.insert(stated.begin(), stated.end());
  more.insert({{"workloads_version", kWorkloadsVersion}, {"size", size.value_or(1)}, {"rounds", rounds}});
  if (is_quick) more["quick"] = true;
  return facts_with(options, std::move(more));
}

FactValues stated_facts(const Call& call, const char* default_pinning) {
  FactValues values{{"pinning", call.text("--pin").value_or(default_pinning)}};
  if (const auto label = call.text("--label")) values["label"] = *label;
  if (call.has("--host")) values["host"] = describe_host().name;
  return values;
}

std::vector<Fact> facts_with(const Options& options, FactValues values) {
  const Machine here = machine();
  const Setup chosen = setup(options);
  const Host host = describe_host();
  const Topology& topology = Topology::detected();
  values.insert({{"cpu", here.cpu},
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
                 {"version", sievekit::version()}});
  std::vector<Fact> facts;
  for (const Field& field : fact_fields()) {
    if (values.contains(field.key)) facts.push_back({field, values[field.key]});
  }
  return facts;
}

std::vector<unsigned> cpus_to_pin(const std::string& where) {
  if (where == "none") return {};
  if (where != "cores" && where != "threads")
    reject("unknown --pin {}; choose from cores, threads, none", quote(where));
  require_pinning("--pin");
  return Topology::detected().cpus(where == "cores");
}

std::vector<unsigned> one_cpu_of_each_core(const char* flag) {
  require_pinning(flag);
  std::vector<unsigned> cpus = Topology::detected().cpus(true);
  cpus.resize(Topology::detected().count(Topology::Group::core));
  return cpus;
}

bool can_pin() { return !Topology::detected().empty() && platform::run_on(platform::allowed_cpus()); }

}  // namespace sievekit::cli
