#include <set>

#include "base/errors.hpp"
#include "base/named.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "machine_bench/commands.hpp"
#include "machine_bench/modes.hpp"
#include "machine_bench/publisher.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

std::vector<std::string> names_in(const std::string& list) {
  std::vector<std::string> names;
  for (const std::string_view name : split(list, ',')) {
    if (std::ranges::count(names, trim(name)) == 0) names.emplace_back(trim(name));
  }
  return names;
}

std::vector<unsigned> bench_threads(const Call& call) {
  std::set<unsigned> counts;
  if (const auto listed = call.parsed("--threads", parse_number_list)) {
    for (const u64 count : *listed) counts.insert(checked_threads(count));
  } else {
    counts.insert(1);
    for (unsigned count = 2; count < worker_count() && !call.has("--quick"); count *= 2) counts.insert(count);
    counts.insert(worker_count());
  }
  return {counts.begin(), counts.end()};
}

double parse_scale(const std::string& text) {
  char* end = nullptr;
  const double size = std::strtod(text.c_str(), &end);
  if (*end != 0 || !(size >= 0.001 && size <= 1000))
    reject("{} is not a factor from 0.001 to 1000", quote(text));
  return size;
}

BenchPlan bench_plan(const Call& call) {
  call.at_most_one({"--duration", "--repeats", "--quick"});
  BenchPlan plan{.workloads = {},
                 .algorithms = call.parsed("--algorithm", names_in).value_or(std::vector<std::string>()),
                 .threads = bench_threads(call),
                 .size = call.parsed("--size", parse_scale),
                 .seconds = real(call.parsed("--duration", parse_duration).value_or(60)),
                 .repeats = call.number("--repeats"),
                 .is_quick = call.has("--quick"),
                 .is_shared = call.has("--shared"),
                 .scores_cores = call.has("--per-core"),
                 .options = call.options(),
                 .stated = stated_facts(call, "none")};
  plan.options.cpus = cpus_to_pin(call.text("--pin").value_or("none"));
  for (const char* flag : {"--tune", "--workload", "--algorithm", "--shared"})
    call.at_most_one({"--per-core", flag});
  if (plan.is_shared && !plan.size) plan.size = real(plan.threads.back());  // enough work to share
  if (plan.repeats == 0) reject("--repeats must be at least 1");
  if (call.has("--workload") || call.has("--tune")) {
    for (const std::string& name : names_in(call.text("--workload").value_or("l1,l2")))
      plan.workloads.push_back(&find_named(workloads(), name, "workload"));
  } else {
    for (const Workload& workload : workloads()) {
      if (!plan.is_quick || !workload.needs_disk) plan.workloads.push_back(&workload);
    }
  }
  std::vector<Contender> known;
  for (const Workload* workload : plan.workloads) {
    for (const Contender& contender : workload->known()) {
      if (std::ranges::count(known, contender.name, &Contender::name) == 0) known.push_back(contender);
    }
  }
  for (const std::string& name : plan.algorithms) find_named(known, name, "algorithm");

  return plan;
}

Planned<Document> plan_bench(const Call& call) {
  if (call.has("--compare")) {
    for (const char* flag :
         {"--tune", "--workload", "--algorithm", "--threads", "--size", "--duration", "--repeats", "--dry-run",
          "--pin", "--host", "--quick", "--shared", "--label", "--per-core"})
      call.at_most_one({"--compare", flag});
    return {{}, [paths = call.paths()] { return compare_runs(paths); }};
  }
  call.operands(0, 0);
  return call.has("--tune") ? plan_tuning(bench_plan(call)) : plan_score(bench_plan(call));
}

void bench(Call& call) {
  call.hide_rate();
  const ThreadLimit limit(std::max(bench_threads(call).back(), worker_count()));
  Planned<Document> job = plan_bench(call);
  if (call.is_dry_run()) return print_plan(call, job.plan());

  Publisher publisher(call);
  publisher.publish(job.run());
}

}  // namespace

void add_bench(Commands& commands) {
  commands.push_back(
      {"bench",
       "[--tune | --compare RUN.json...]",
       "Score this machine on checked workloads, as text, json or csv",
       "  sievekit bench\n"
       "  sievekit bench --quick\n"
       "  sievekit bench -o before.json --report before.html\n"
       "  sievekit bench --compare before.json after.json\n"
       "  sievekit bench --pin cores --workload l1,memory -t 1,64,128\n"
       "  sievekit bench --tune",
       bench,
       {{"--quick", nullptr, "Give the first two scores in about ten seconds"},
        {"--workload", "NAMES", "Any of l1,l2,memory,linear,table,output,sg,file (default: all)"},
        {"--algorithm", "NAMES", "Run these in place of each workload's own"},
        {"-t,--threads", "LIST", "Such as 1,8,64 (default: 1, 2, 4, ... and all)"},
        {"--size", "FACTOR",
         "The jobs that each thread does in a sample, from 0.001 to 1000 (default: half a second's worth)"},
        {"--shared", nullptr, "Have the threads share one job of that size; this gives no score"},
        {"--per-core", nullptr, "Also score each core alone"},
        {"--duration", "TIME",
         "Repeat for this long, and up to three times as long while a score is noisy (default: 1m)"},
        {"--repeats", "N", "Repeat this often instead"},
        kReportFlag,
        kLabelFlag,
        {"--pin", "WHERE", "Keep each worker on one of the cores or hardware threads, or none (default)"},
        kHostFlag,
        {"--tune", nullptr, "Find the best --tile and --block"},
        {"--compare", nullptr, "Set runs saved as JSON side by side, or draw one again"},
        kDryRunFlag}});
}

}  // namespace sievekit::cli
