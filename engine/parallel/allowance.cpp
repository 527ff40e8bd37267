#include "parallel/allowance.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "machine/machine.hpp"
#include "machine/platform.hpp"
#include "parallel/thread_limit.hpp"

namespace sievekit::detail::inline parallel_layer {
namespace {

// Loading the topology takes about 10 ms, and more on a large machine. A job loads it if that is under a
// hundredth of its time. These are nanoseconds.
constexpr double kLongJob = 1e9;
constexpr double kLongJobPerThread = 1e7;

// A thread's stack and allocator arena take address space far beyond what they touch, and oneTBB aborts if a
// thread cannot start.
constexpr u64 kAddressSpacePerThread = 256 * kMiB;

}  // namespace

// The workers' part of what is set aside gets at most half of the budget.
Resources Allowance::less_aside(Resources machine) const {
  if (aside_.per_worker != 0)
    machine.threads =
        static_cast<unsigned>(std::clamp<u64>(machine.memory / 2 / aside_.per_worker, 1, machine.threads));
  machine.memory = saturating_sub(machine.memory, aside_.shared + aside_.per_worker * machine.threads);
  return machine;
}

u64 Allowance::peak_of(const Stage& stage) const {
  return saturating_add(stage.memory_bytes(), aside_.shared + aside_.per_worker * stage.workers);
}

bool Allowance::is_small(const Stage& stage) {
  return stage.workers == 1 && stage.memory_bytes() <= kSmallMemory && stage.nanoseconds < kLongJob;
}

unsigned Allowance::permitted_threads() const {
  if (platform::is_forked_child()) return 1;  // oneTBB does not survive fork()
  return options_.threads != 0 ? std::min(options_.threads, kMaxThreads) : kMaxThreads;
}

Resources Allowance::unlimited() const {
  return less_aside({*tuning_, permitted_threads(), options_.memory != 0 ? options_.memory : kMax64});
}

// Returns how many threads the job has.
unsigned Allowance::start_team() {
  if (!team_ && permitted_threads() > 1) {
    const unsigned wanted = worker_count(options_);
    const u64 threads =
        startable_threads(std::min<u64>(wanted, 1 + platform::free_address_space() / kAddressSpacePerThread));
    if (threads > 1) team_.emplace(static_cast<unsigned>(threads), options_.threads == 0 && threads == wanted);
  }
  return team_ && !platform::is_forked_child() ? team_->size() : 1;
}

Resources Allowance::for_work(double nanoseconds, bool may_retune) {
  const unsigned threads = start_team();
  const Processor& processor = *tuning_->processor;
  const bool is_long = nanoseconds / threads > kLongJob + kLongJobPerThread * threads;
  if (topology_ == nullptr && is_long && !Topology::detected().empty()) {
    topology_ = &Topology::detected();
    const bool sizes_are_given = options_.tile_bytes != 0 || options_.block_bytes != 0;
    if (may_retune && !sizes_are_given)
      tuning_ = &retuned_.emplace(Tuning::for_caches(processor, topology_->share(threads)));
  }
  const u64 l3_share = topology_ != nullptr ? last_level_of(topology_->share(threads))
                                            : processor.l3_bytes / std::min(threads, processor.l3_cores);
  return less_aside(
      {*tuning_, threads, budget(), l3_share, topology_ != nullptr && topology_->has_mixed_cores()});
}

u64 Allowance::budget() {
  if (!free_memory_ && options_.spare_memory != 0) free_memory_ = options_.spare_memory;
  if (!free_memory_) {
    const u64 for_threads = (team_ ? team_->size() - 1 : 0) * kAddressSpacePerThread / 2;
    free_memory_ = std::min(free_memory(), saturating_sub(platform::free_address_space(), for_threads)) / 8 * 7;
  }
  return options_.memory != 0 ? std::min(options_.memory, *free_memory_) : *free_memory_;
}

bool Allowance::fits(u64 bytes) {
  return bytes <= (options_.memory != 0 ? std::min(kSmallMemory, options_.memory) : kSmallMemory) ||
         bytes <= budget();
}

void Allowance::require(u64 bytes, std::string_view what) {
  if (fits(bytes)) return;
  fail(ErrorKind::memory, "{} needs {} {} of memory, but {}", what, bytes == kMax64 ? "over" : "at least",
       size_text(bytes),
       budget() == options_.memory ? formatted("the budget is {}", size_text(budget()))
                                   : formatted("only {} can be spared", size_text(budget())));
}

}  // namespace sievekit::detail::inline parallel_layer

unsigned sievekit::worker_count(const Options& options) {
  return std::min(options.threads != 0 ? options.threads : detail::usable_cores(), kMaxThreads);
}
