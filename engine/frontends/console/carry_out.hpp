// What becomes of a job once a command has planned it: --dry-run prints the plan, and otherwise it runs.
#pragma once

#include "console/report.hpp"
#include "sievekit/plan.hpp"

namespace sievekit::cli {

void print_plan(const Call& call, const Plan& plan);

// For a job that writes its own output.
inline void carry_out(const Call& call, Planned<void> job) {
  call.is_dry_run() ? print_plan(call, job.plan()) : job.run();
}

// For any other. run(report) runs it and reports its result.
void carry_out(const Call& call, const Plan& plan, detail::FunctionRef<void(Report&)> run,
               Results results = Results::one);

// A report of a job in chunks is opened only at the end, so that a kill leaves nothing of it. This tries it
// beforehand.
void try_report(const Call& call, const std::string& journal_path);

// For a job that may have a checkpoint. write(report, result) reports its result.
template <class Result, class Write>
void report_result(const Call& call, Planned<Result> job, const Write& write) {
  const std::optional<std::string> checkpoint = call.text("--checkpoint");
  if (!checkpoint || call.is_dry_run())
    return carry_out(call, job.plan(), [&](Report& report) { write(report, job.run()); });
  try_report(call, *checkpoint);
  const Result result = job.run();
  carry_out(call, {}, [&](Report& report) { write(report, result); });
}

// The number stands under `key` in JSON.
void report_number(Report& report, const char* key, const WideSum& number);

// For a job whose result is one number.
template <class Number>
void carry_out(const Call& call, Planned<Number> job, const char* key) {
  report_result(call, std::move(job),
                [key](Report& report, const Number& number) { report_number(report, key, number); });
}

// The same for a question that needs no plan.
void answer(const Call& call, const char* key, detail::FunctionRef<WideSum()> question);

}  // namespace sievekit::cli
