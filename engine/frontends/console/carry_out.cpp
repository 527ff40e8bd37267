#include "console/carry_out.hpp"

#include "base/text.hpp"
#include "chunks/late_output.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

void print_forecast(const Forecast& forecast) {
  if (forecast.forbidding_prime != 0)
    return print(
        formatted("matches  next to none: the pattern is not admissible, since {} always divides a member\n",
                  forecast.forbidding_prime));
  const std::string matches =
      forecast.matches < 10 ? formatted("{:.2g}", forecast.matches) : formatted("{:.0f}", forecast.matches);
  print(formatted("matches  about {}\ntime     about {}\n", matches, duration_text(forecast.seconds)));
}

}  // namespace

void print_plan(const Call& call, const Plan& plan) {
  const std::string method = plan.methods.empty() ? "nothing to sieve" : joined(plan.methods, ", then ");
  const std::optional<Forecast> forecast = call.forecast();
  if (call.has("--json")) {
    Json json{{"method", method},
              {"threads", plan.threads},
              {"tasks", plan.tasks},
              {"memory_bytes", plan.memory_bytes}};
    if (plan.file_bytes) json["file_bytes"] = *plan.file_bytes;
    if (forecast) json.update({{"expected_matches", forecast->matches}, {"seconds", forecast->seconds}});
    if (forecast && forecast->forbidding_prime != 0)
      json["forbidding_prime"] = json_number(forecast->forbidding_prime);
    return print(json_text(json) + "\n");
  }
  print(formatted("method   {}\nthreads  {}\ntasks    {}\nmemory   {}\n", method, plan.threads, plan.tasks,
                  size_text(plan.memory_bytes)));
  if (plan.file_bytes) print(formatted("file     {}\n", size_text(*plan.file_bytes)));
  if (forecast) print_forecast(*forecast);
}

void carry_out(const Call& call, const Plan& plan, FunctionRef<void(Report&)> run, Results results) {
  if (call.is_dry_run()) {
    choose_form(call.output(), {}, "this result");  // what would be refused is refused
    return print_plan(call, plan);
  }
  Report report(call, results);
  run(report);
  report.finish();
}

void try_report(const Call& call, const std::string& journal_path) {
  const Output output = call.output();
  check_apart(output, journal_path);
  if (!is_written_in_place(output.path)) static_cast<void>(Report(call));
}

void report_number(Report& report, const char* key, const WideSum& number) {
  report.line(to_string(number), [&] { return Json{{key, json_number(number)}}; });
}

void answer(const Call& call, const char* key, FunctionRef<WideSum()> question) {
  carry_out(call, {}, [&](Report& report) { report_number(report, key, question()); });
}

}  // namespace sievekit::cli
