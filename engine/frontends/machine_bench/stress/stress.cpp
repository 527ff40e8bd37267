// The command `stress`, and its report.
#include "base/errors.hpp"
#include "base/named.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "console/console.hpp"
#include "machine/topology.hpp"
#include "machine_bench/commands.hpp"
#include "machine_bench/modes.hpp"
#include "machine_bench/publisher.hpp"
#include "machine_bench/stress/load.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

Value group_of(unsigned cpu, Topology::Group group) {
  const std::optional<unsigned> number = Topology::detected().group_of(cpu, group);
  return number ? Value(u64{*number}) : Value();
}

std::string place_text(unsigned cpu) {
  const std::string core = shown(group_of(cpu, Topology::Group::core));
  return core.empty() ? formatted("CPU {}", cpu) : formatted("core {} (CPU {})", core, cpu);
}

// A thread that is not pinned may have done the work elsewhere.
std::string fault_text(const StressResult::Fault& fault, bool is_pinned) {
  return formatted("wrong result {} {} after {} s: {}", is_pinned ? "on" : "of a thread that was last on",
                   place_text(fault.cpu), saturating_cast(fault.seconds), fault.what);
}

void add_cpus(Document& document, const StressResult& result) {
  Table table{"cpus",
              "Each core",
              {{"core", "Core"},
               {"cpu_number", "CPU"},
               {"l3_group", "L3 group"},
               {"right", "Right results"},
               {"wrong", "Wrong"}}};
  for (const auto& [cpu, tally] : result.by_cpu) {
    table.rows.push_back({group_of(cpu, Topology::Group::core), u64{cpu}, group_of(cpu, Topology::Group::l3),
                          tally.right, tally.wrong});
  }
  document.add(table);
}

Document stress_report(const StressPlan& plan, const StressResult& result, u64 threads,
                       std::vector<Fact> facts) {
  u64 checks = 0;
  for (const auto& [cpu, tally] : result.by_cpu) checks += tally.right;
  const u64 seconds = saturating_cast(result.seconds);
  const char* const ending = result.fault ? "failed" : was_interrupted() ? "interrupted" : "ok";
  Document document{
      .title = formatted("{}: {} results were right, in {} s on {}", ending, checks, seconds,
                         plan.cycled_cpus.empty() ? formatted("{} thread{}", threads, threads == 1 ? "" : "s")
                                                  : "each core in turn"),
      .facts = {{{"ok", ""}, !result.fault},
                {{"interrupted", ""}, was_interrupted()},
                {{"mode", "Mode"}, plan.mode->name},
                {{"checks", ""}, checks},
                {{"seconds", ""}, seconds},
                {{"threads", ""}, threads}}};
  if (plan.mode->fills_memory) {
    document.facts.push_back({{"filled_bytes", ""}, result.filled_bytes});
    document.facts.push_back({{"checked_bytes", ""}, result.checked_bytes});
    document.notes.push_back(
        formatted("Beside its sieves, the run filled {} of memory with primes, and its checks read {}.",
                  size_text(result.filled_bytes), size_text(result.checked_bytes)));
  }
  if (result.fault) document.facts.push_back({{"faulty_cpu", ""}, u64{result.fault->cpu}});
  document.facts.insert(document.facts.end(), facts.begin(), facts.end());
  add_cpus(document, result);
  return document;
}

void stress(Call& call) {
  call.operands(0, 0);
  for (const char* flag : {"--threads", "--pin"}) call.at_most_one({"--cycle", flag});
  const bool is_cycled = call.has("--cycle");
  const StressPlan plan{&find_named(stress_modes(), call.text("--mode").value_or("cpu"), "mode"),
                        real(call.parsed("--duration", parse_duration).value_or(60)),
                        is_cycled ? one_cpu_of_each_core("--cycle") : std::vector<unsigned>()};
  plan_count_matches({}, 0, 0, call.options());  // rejects an unknown algorithm
  if (call.may_take_formula())
    reject("stress loads the sieves; name one, such as sieve or eratosthenes-blocked");
  call.hide_rate();
  const char* const default_pinning = can_pin() ? "cores" : "none";
  Options options = call.options();
  if (!is_cycled) options.cpus = cpus_to_pin(call.text("--pin").value_or(default_pinning));
  Planned<StressResult> job = plan_stress(plan, options);
  const unsigned threads = job.plan().threads;
  if (call.is_dry_run()) return print_plan(call, job.plan());

  Publisher publisher(call);
  if (!is_cycled && threads < worker_count(options))
    tell(formatted("There is memory for only {} of the threads.", threads));
  const std::vector<Fact> facts = facts_with(options, stated_facts(call, default_pinning));
  defer_interrupts();
  const StressResult result = job.run();
  Document document = stress_report(plan, result, threads, facts);
  const std::string fault = result.fault ? fault_text(*result.fault, is_cycled || !options.cpus.empty()) : "";
  if (result.fault) document.summary.push_back(fault);
  publisher.publish(document);
  if (result.fault) fail(ErrorKind::bad_data, "{}", fault);
  end_if_interrupted();
}

}  // namespace

void add_stress(Commands& commands) {
  commands.push_back(
      {"stress",
       "",
       "Load every core, check each result, and name the core that gives a wrong one",
       "  sievekit stress --duration 10m\n"
       "  sievekit stress --duration 1h --cycle --report cores.html\n"
       "  sievekit stress --duration 2h --mode memory --memory 24G",
       stress,
       {{"--duration", "TIME", "Such as 90s, 10m, 2h or 1d (default: 1m)"},
        {"--mode", "NAME", "cpu, within the caches, or memory, which fills --memory (default: cpu)"},
        {"--cycle", nullptr, "Load one core at a time, so that each reaches its highest clock"},
        {"--pin", "WHERE", "Keep each worker on one of the cores (default) or hardware threads, or none"},
        kReportFlag,
        kLabelFlag,
        kHostFlag,
        kDryRunFlag},
       Effort::sieve,
       "eratosthenes-blocked"});
}

}  // namespace sievekit::cli
