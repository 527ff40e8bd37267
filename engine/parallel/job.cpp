#include "parallel/job.hpp"

#include "base/errors.hpp"
#include "base/math.hpp"
#include "base/text.hpp"
#include "machine/machine.hpp"
#include "machine/platform.hpp"
#include "parallel/thread_limit.hpp"

namespace sievekit::detail {
namespace {

// Loading the topology takes about 10 ms, and more on a large machine. A job loads it if that is under a
// hundredth of its time. These are nanoseconds.
constexpr double kLongJob = 1e9;
constexpr double kLongJobPerThread = 1e7;

// A thread's stack and allocator arena take address space far beyond what they touch, and oneTBB aborts if a
// thread cannot start.
constexpr u64 kAddressSpacePerThread = 256 * kMiB;

thread_local Job* current_job = nullptr;

}  // namespace

Job::Residence::Residence(Job& job) : account_(job.account_), outer_job_(std::exchange(current_job, &job)) {}

Job::Residence::~Residence() { current_job = outer_job_; }

Job::Job(const Options& options, u64 work)
    : options_(options),
      kernels_(kernels_named(options.isa)),
      tuning_(tuning_for(options)),
      account_(MemoryAccount::for_budget(options.memory)),
      total_(work) {
  if (!options.checkpoint.empty())
    reject("only counts, sums and gaps take a checkpoint, and no running totals do");
  enter_thread();
}

void Job::enter_thread() {
  caller_ = std::this_thread::get_id();
  residence_.emplace(*this);
  if (options_.progress) since_report_.emplace();
  poll();
}

Plan Job::summary() const {
  return {{methods_.begin(), methods_.end()},
          most_workers_,
          tasks_,
          std::max(peak_bytes_, Footprint().total(1)),
          file_bytes_};
}

// The workers' part of what is set aside gets at most half of the budget.
Resources Job::less_aside(Resources machine) const {
  if (aside_.per_worker != 0)
    machine.threads =
        static_cast<unsigned>(std::clamp<u64>(machine.memory / 2 / aside_.per_worker, 1, machine.threads));
  machine.memory = saturating_sub(machine.memory, aside_.shared + aside_.per_worker * machine.threads);
  return machine;
}

u64 Job::peak_of(const Stage& stage) const {
  return saturating_add(stage.memory_bytes(), aside_.shared + aside_.per_worker * stage.workers);
}

void Job::accept(const Stage& stage) {
  most_workers_ = std::max(most_workers_, stage.workers);
  tasks_ = saturating_add(tasks_, stage.tasks());
  peak_bytes_ = std::max(peak_bytes_, peak_of(stage));
  const std::string_view method = stage.method;
  if (!method.empty() && std::ranges::count(methods_, method) == 0) methods_.push_back(method);
  expect(stage.work());
}

bool Job::is_small(const Stage& stage) {
  return stage.workers == 1 && stage.memory_bytes() <= kSmallMemory && stage.nanoseconds < kLongJob;
}

Resources Job::unlimited_resources() const {
  const unsigned asked = options_.threads != 0 ? std::min(options_.threads, kMaxThreads) : kMaxThreads;
  // oneTBB does not survive fork(), so a child stays on one thread.
  return {tuning_, platform::is_forked_child() ? 1 : asked, options_.memory != 0 ? options_.memory : kMax64};
}

// Returns how many threads the job has.
unsigned Job::start_team() {
  if (!team_ && unlimited_resources().threads > 1) {
    const unsigned wanted = worker_count(options_);
    const u64 threads =
        startable_threads(std::min<u64>(wanted, 1 + platform::free_address_space() / kAddressSpacePerThread));
    if (threads > 1) team_.emplace(static_cast<unsigned>(threads), options_.threads == 0 && threads == wanted);
  }
  return team_ && !platform::is_forked_child() ? team_->size() : 1;
}

Resources Job::resources(double nanoseconds) {
  const unsigned threads = start_team();
  const bool is_long = nanoseconds / threads > kLongJob + kLongJobPerThread * threads;
  if (topology_ == nullptr && is_long && !Topology::detected().empty()) {
    topology_ = &Topology::detected();
    // The sizes may follow each worker's share of the caches, unless they were given or a plan relies on them.
    if (options_.tile_bytes == 0 && options_.block_bytes == 0 && methods_.empty())
      tuning_ = Tuning::for_caches(*tuning_.processor, topology_->share(threads));
  }
  const Processor& processor = *tuning_.processor;
  return {tuning_, threads, budget(),
          topology_ != nullptr ? topology_->share(threads)[2]
                               : processor.l3_bytes / std::min(threads, processor.l3_cores),
          topology_ != nullptr && topology_->has_mixed_cores()};
}

Stage Job::plan(const char* method, Phase phase, Footprint memory, u64 workers) {
  return plan([&](const Resources& machine) {
    return Stage{method, machine.workers(std::min(workers, phase.tasks), memory), memory, {phase}};
  });
}

Stage Job::plan_within(unsigned workers, Phase phase) {
  Stage stage{.workers = workers, .phases = {phase}};
  accept(stage);
  return stage;
}

u64 Job::budget() {
  if (!free_memory_ && options_.spare_memory != 0) free_memory_ = options_.spare_memory;
  if (!free_memory_) {
    const u64 for_threads = (team_ ? team_->size() - 1 : 0) * kAddressSpacePerThread / 2;
    free_memory_ = std::min(free_memory(), saturating_sub(platform::free_address_space(), for_threads)) / 8 * 7;
  }
  return options_.memory != 0 ? std::min(options_.memory, *free_memory_) : *free_memory_;
}

bool Job::fits(u64 bytes) {
  return bytes <= std::min(kSmallMemory, unlimited_resources().memory) || bytes <= budget();
}

void Job::require(u64 bytes, std::string_view what) {
  if (fits(bytes)) return;
  fail(ErrorKind::memory, "{} needs {} {} of memory, but {}", what, bytes == kMax64 ? "over" : "at least",
       size_text(bytes),
       budget() == options_.memory ? formatted("the budget is {}", size_text(budget()))
                                   : formatted("only {} can be spared", size_text(budget())));
}

void Job::advance(u64 work) {
  if (options_.progress) done_.fetch_add(work, std::memory_order_relaxed);
  poll();
}

void Job::refuse_if_cancelled() const {
  if (options_.cancel != nullptr && options_.cancel->load(std::memory_order_relaxed))
    fail(ErrorKind::cancelled, "cancelled");
}

void Job::report_progress() {
  since_report_.emplace();
  const u64 done = std::min(done_.load(std::memory_order_relaxed), total_);
  in_host_mode(options_.progress)(Progress{done, total_});
}

void Job::poll() {
  constexpr double kSecondsBetweenReports = 0.1;
  refuse_if_cancelled();
  if (!since_report_ || std::this_thread::get_id() != caller_) return;
  if (since_report_->seconds() >= kSecondsBetweenReports) report_progress();
}

void Job::poll_current() {
  if (current_job == nullptr) return;
  current_job->refuse_if_cancelled();
  if (current_job->since_report_) current_job->report_progress();
}

}  // namespace sievekit::detail

unsigned sievekit::worker_count(const Options& options) {
  return std::min(options.threads != 0 ? options.threads : detail::usable_cores(), kMaxThreads);
}
