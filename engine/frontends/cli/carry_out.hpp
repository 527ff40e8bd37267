// What becomes of a job once a command has planned it: --dry-run prints the plan, and otherwise it runs.
#pragma once

#include "cli/report.hpp"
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

// The number stands under `key` in JSON.
void report_number(Report& report, const char* key, const WideSum& number);

// For a job whose result is one number.
template <class Number>
void carry_out(const Call& call, Planned<Number> job, const char* key) {
  carry_out(call, job.plan(), [&](Report& report) { report_number(report, key, job.run()); });
}

// The same for a question that needs no plan.
void answer(const Call& call, const char* key, detail::FunctionRef<WideSum()> question);

}  // namespace sievekit::cli
