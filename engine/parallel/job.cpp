#include "parallel/job.hpp"

#include <pthread.h>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "base/text.hpp"
#include "machine/machine.hpp"
#include "parallel/projection.hpp"
#include "parallel/thread_limit.hpp"

namespace sievekit::detail {
namespace {

// Jobs this small do not ask the system what is free, which would take longer than they do.
constexpr u64 kSmallJob = 32 * kMiB;

// Loading the topology takes about 10 ms, and more on a large machine. A job loads it if that is under a
// hundredth of its time. These are nanoseconds.
constexpr double kLongJob = 1e9;
constexpr double kLongJobPerThread = 1e7;

// A thread's stack and allocator arena take address space far beyond what they touch, and oneTBB aborts if a
// thread cannot start.
constexpr u64 kAddressSpacePerThread = 256 * kMiB;

// oneTBB does not survive fork(), so a child of a process that has loaded it stays on one thread.
std::atomic<bool> forked = false;
[[maybe_unused]] const int fork_watch = pthread_atfork(nullptr, nullptr, [] { forked = true; });

const Kernels& find_kernels(std::string_view name) {
  const auto sets = supported_kernels();
  if (name == "auto") return *sets.back();
  std::string known = "auto";
  for (const Kernels* set : sets) {
    if (name == set->name) return *set;
    known += formatted(", {}", set->name);
  }
  reject("no instruction set {} on this CPU; choose from {}", quote(name), known);
}

}  // namespace

void DryRun::add(const DryRun& later) {
  for (const std::string& method : later.methods) {
    if (std::ranges::count(methods, method) == 0) methods.push_back(method);
  }
  threads = std::max(threads, later.threads);
  tasks = saturating_add(tasks, later.tasks);
  memory_bytes = std::max(memory_bytes, later.memory_bytes);
}

Job::Job(const Options& options, u64 work)
    : options_(options),
      kernels_(find_kernels(options.isa)),
      tuning_(options.tuning != nullptr ? options.tuning : &Tuning::detected()),
      total_(work) {
  if (options.progress) since_report_.emplace();
  poll();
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
  for (const Phase& phase : stage.phases) expect(saturating_mul(phase.work, stage.rounds));
  if (tuning_->dry_run) dry_run_.add({{stage.method}, stage.workers, stage.tasks(), peak_of(stage), {}});
}

bool Job::is_small(const Stage& stage) {
  return stage.workers == 1 && stage.memory_bytes() <= kSmallJob && stage.nanoseconds < kLongJob;
}

Resources Job::unlimited_resources() const {
  return {*tuning_,
          forked                  ? 1
          : options_.threads != 0 ? std::min(options_.threads, kMaxThreads)
                                  : kMaxThreads,
          options_.memory != 0 ? options_.memory : kMax64};
}

Resources Job::resources(double nanoseconds) {
  const bool projected = Projection::active() != nullptr;
  if (!team_ && !projected && unlimited_resources().threads > 1) {
    const unsigned wanted = worker_count(options_);
    const u64 threads =
        startable_threads(std::min<u64>(wanted, 1 + free_address_space() / kAddressSpacePerThread));
    if (threads > 1) team_.emplace(static_cast<unsigned>(threads), options_.threads == 0 && threads == wanted);
  }
  const unsigned threads = projected ? worker_count(options_) : team_ && !forked ? team_->size() : 1;
  if (topology_ == nullptr && nanoseconds / threads > kLongJob + kLongJobPerThread * threads &&
      !Topology::detected().empty()) {
    topology_ = &Topology::detected();
    if (tuning_->follows_caches) {
      fitted_tuning_ = Tuning::for_caches(*tuning_->processor, topology_->share(threads));
      fitted_tuning_->dry_run = tuning_->dry_run;
      fitted_tuning_->pinned_cpus = tuning_->pinned_cpus;
      tuning_ = &*fitted_tuning_;
    }
  }
  const Processor& processor = *tuning_->processor;
  return {*tuning_, threads, budget(),
          topology_ != nullptr ? topology_->share(threads)[2]
                               : processor.l3_bytes / std::min(threads, processor.l3_cores),
          topology_ != nullptr && topology_->has_mixed_cores()};
}

Stage Job::plan(const char* method, Phase phase, Footprint memory, u64 workers) {
  return plan([&](const Resources& machine) {
    return Stage{method, machine.workers(std::min(workers, phase.tasks), memory), memory, {phase}};
  });
}

u64 Job::budget() {
  if (tuning_->dry_run && options_.memory != 0) return options_.memory;  // it may be meant for a larger machine
  if (!free_memory_) {
    const u64 for_threads = (team_ ? team_->size() - 1 : 0) * kAddressSpacePerThread / 2;
    free_memory_ = std::min(free_memory(), saturating_sub(free_address_space(), for_threads)) / 8 * 7;
  }
  return options_.memory != 0 ? std::min(options_.memory, *free_memory_) : *free_memory_;
}

bool Job::fits(u64 bytes) {
  return bytes <= std::min(kSmallJob, unlimited_resources().memory) || bytes <= budget();
}

void Job::require(u64 bytes, std::string_view what) {
  if (fits(bytes)) return;
  fail(ErrorKind::memory, "{} needs {} {} of memory, but {}", what, bytes == kMax64 ? "over" : "at least",
       size_text(bytes),
       budget() == options_.memory ? formatted("the budget is {}", size_text(budget()))
                                   : formatted("only {} can be spared", size_text(budget())));
}

void Job::require_room(u64 bytes, std::string_view what) {
  if (bytes <= kSmallJob) return;
  if (const u64 free = free_memory(); bytes > free) {
    fail(ErrorKind::memory, "{} would take {} of memory, but only {} is free; take it in blocks", what,
         size_text(bytes), size_text(free));
  }
}

void Job::advance(u64 work) {
  if (options_.progress) done_.fetch_add(work, std::memory_order_relaxed);
  poll();
}

void Job::poll() {
  if (options_.cancel != nullptr && options_.cancel->load(std::memory_order_relaxed)) {
    fail(ErrorKind::cancelled, "cancelled");
  }
  if (!since_report_ || std::this_thread::get_id() != caller_) return;
  if (since_report_->seconds() >= 0.1) {
    since_report_.emplace();
    options_.progress({std::min(done_.load(std::memory_order_relaxed), total_), total_});
  }
}

}  // namespace sievekit::detail

unsigned sievekit::worker_count(const Options& options) {
  return std::min(options.threads != 0 ? options.threads : detail::usable_cores(), detail::kMaxThreads);
}
