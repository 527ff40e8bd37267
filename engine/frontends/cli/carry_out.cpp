#include "cli/carry_out.hpp"

#include "base/text.hpp"

namespace sievekit::cli {

using namespace detail;

void print_plan(const Call& call, const Plan& plan) {
  const std::string method = plan.methods.empty() ? "nothing to sieve" : joined(plan.methods, ", then ");
  if (call.has("--json")) {
    Json json{{"method", method},
              {"threads", plan.threads},
              {"tasks", plan.tasks},
              {"memory_bytes", plan.memory_bytes}};
    if (plan.file_bytes) json["file_bytes"] = *plan.file_bytes;
    return print(json_text(json) + "\n");
  }
  print(formatted("method   {}\nthreads  {}\ntasks    {}\nmemory   {}\n", method, plan.threads, plan.tasks,
                  size_text(plan.memory_bytes)));
  if (plan.file_bytes) print(formatted("file     {}\n", size_text(*plan.file_bytes)));
}

void carry_out(const Call& call, const Plan& plan, FunctionRef<void(Report&)> run, Results results) {
  if (call.is_dry_run()) {
    choose_format(call.output(), kReportFormats, "this result");  // what would be refused is refused
    return print_plan(call, plan);
  }
  Report report(call, results);
  run(report);
  report.finish();
}

void report_number(Report& report, const char* key, const WideSum& number) {
  report.line(to_string(number), [&] { return Json{{key, to_string(number)}}; });
}

void answer(const Call& call, const char* key, FunctionRef<WideSum()> question) {
  carry_out(call, {}, [&](Report& report) { report_number(report, key, question()); });
}

}  // namespace sievekit::cli
