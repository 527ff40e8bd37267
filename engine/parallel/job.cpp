#include "parallel/job.hpp"

#include "base/errors.hpp"

namespace sievekit::detail::inline parallel_layer {
namespace {

thread_local Job* current_job = nullptr;

}  // namespace

Job::Residence::Residence(Job& job) : account_(job.account_), outer_job_(std::exchange(current_job, &job)) {}

Job::Residence::~Residence() { current_job = outer_job_; }

Job::Job(const Context& context, u64 work)
    : context_(context),
      account_(MemoryAccount::for_budget(context.options.memory)),
      allowance_(context_),
      meter_(context.options, work) {
  if (!options().checkpoint.empty())
    reject("only counts, sums and gaps take a checkpoint, and no running totals do");
  enter_thread();
}

void Job::enter_thread() {
  residence_.emplace(*this);
  meter_.start();
}

Plan Job::summary() const {
  return {{methods_.begin(), methods_.end()},
          most_workers_,
          tasks_,
          std::max(peak_bytes_, Footprint().total(1)),
          file_bytes_};
}

void Job::accept(const Stage& stage) {
  most_workers_ = std::max(most_workers_, stage.workers);
  tasks_ = saturating_add(tasks_, stage.tasks());
  peak_bytes_ = std::max(peak_bytes_, allowance_.peak_of(stage));
  const std::string_view method = stage.method;
  if (!method.empty() && std::ranges::count(methods_, method) == 0) methods_.push_back(method);
  expect(stage.work());
}

Stage Job::plan(const char* method, Phase phase, Footprint memory, u64 workers) {
  return plan([&](const Resources& machine) {
    return Stage{method, machine.workers(std::min(workers, phase.tasks), memory), memory, {phase}};
  });
}

void Job::poll_current() {
  if (current_job != nullptr) current_job->meter_.poll_at_once();
}

}  // namespace sievekit::detail::inline parallel_layer
