#include "cli/dry_run.hpp"

#include "base/formatted.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/report.hpp"
#include "parallel/dry_run.hpp"
#include "parallel/plan.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

DryRun plan_of(const Command& command, Call& call) {
  try {
    command.run(call);
  } catch (const DryRun& plan) {
    return plan;
  }
  return {};  // the answer needed no sieve
}

}  // namespace

void print_dry_run(const Command& command, Call& call) {
  const DryRun plan = plan_of(command, call);
  std::string method = plan.methods.empty() ? "nothing to sieve" : "";
  for (const std::string& stage : plan.methods)
    method += formatted("{}{}", method.empty() ? "" : ", then ", stage);
  const u64 memory = std::max(plan.memory_bytes, Footprint().total(1));
  if (call.has("--json")) {
    JsonLine json;
    json.text("method", method)
        .small("threads", plan.threads)
        .small("tasks", plan.tasks)
        .small("memory_bytes", memory);
    if (plan.file_bytes) json.small("file_bytes", *plan.file_bytes);
    return print(json.str() + "\n");
  }
  print(formatted("method   {}\nthreads  {}\ntasks    {}\nmemory   {}\n", method, plan.threads, plan.tasks,
                  size_text(memory)));
  if (plan.file_bytes) print(formatted("file     {}\n", size_text(*plan.file_bytes)));
}

}  // namespace sievekit::cli
