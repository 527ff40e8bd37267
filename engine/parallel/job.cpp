#include "parallel/job.hpp"

#include <pthread.h>

#include <exception>
#include <mutex>

#include "base/errors.hpp"
#include "base/machine.hpp"
#include "base/math.hpp"
#include "base/text.hpp"

namespace sievekit::detail {
namespace {

// What a budget sets aside for code, stacks and the allocator, so that it caps the command line's whole
// process.
constexpr u64 kReserve = 8 * kMiB;
constexpr u64 kReservePerLane = 256 * kKiB;

// Jobs this small do not ask the system what is free, which would take longer than they do.
constexpr u64 kSmallJob = 32 * kMiB;

// A thread's stack and allocator arena take address space far beyond what they touch, and oneTBB aborts if a
// thread cannot start.
constexpr u64 kAddressSpacePerThread = 256 * kMiB;

// oneTBB does not survive fork(), so a child of a process that has loaded it stays on one thread.
std::atomic<bool> forked = false;
[[maybe_unused]] const int fork_watch = pthread_atfork(nullptr, nullptr, [] { forked = true; });

const Kernels& find_kernels(const std::string& name) {
  const auto sets = supported_kernels();
  std::string known = "auto";
  for (const Kernels* set : sets) {
    if (name == set->name) return *set;
    known += std::string(", ") + set->name;
  }
  if (name != "auto") reject("no instruction set " + quote(name) + " on this CPU; choose from " + known);
  return *sets.back();
}

}  // namespace

Footprint Footprint::operator+(Footprint other) const {
  return {saturating_add(shared, other.shared), saturating_add(per_lane, other.per_lane)};
}

u64 Footprint::total(unsigned lanes) const {
  const Footprint all = *this + Footprint{kReserve, kReservePerLane};
  return saturating_add(all.shared, saturating_mul(all.per_lane, lanes));
}

Job::Job(const Options& options, u64 work)
    : options_(options),
      kernels_(find_kernels(options.isa)),
      tuning_(options.tuning != nullptr ? *options.tuning : Tuning::detected()),
      total_(work) {
  poll();
}

unsigned Job::lanes(u64 tasks) {
  if (tasks <= 1 || options_.threads == 1 || forked) return 1;
  if (!team_) {
    const unsigned wanted = worker_count(options_);
    const u64 threads = std::min<u64>(wanted, 1 + free_address_space() / kAddressSpacePerThread);
    if (threads == 1) return 1;
    team_.emplace(static_cast<unsigned>(threads), options_.threads == 0 && threads == wanted);
  }
  return static_cast<unsigned>(std::min<u64>(tasks, team_->size()));
}

u64 Job::budget() {
  if (!free_memory_) {
    const u64 for_threads = (team_ ? team_->size() - 1 : 0) * kAddressSpacePerThread / 2;
    free_memory_ = std::min(free_memory(), saturating_sub(free_address_space(), for_threads)) / 8 * 7;
  }
  return options_.memory != 0 ? std::min(options_.memory, *free_memory_) : *free_memory_;
}

bool Job::fits(Footprint footprint, unsigned lanes) {
  return (options_.memory == 0 && footprint.total(lanes) <= kSmallJob) || footprint.total(lanes) <= budget();
}

unsigned Job::fit(Footprint footprint, u64 tasks, std::string_view what) {
  for (unsigned count = lanes(tasks); count > 0; --count) {
    if (fits(footprint, count)) return count;
  }
  const u64 limit = budget();
  const u64 least = footprint.total(1);
  fail(ErrorKind::memory, std::string(what) + " needs " + (least == kMax64 ? "over " : "at least ") +
                              size_text(least) + " of memory, but " +
                              (limit == options_.memory ? "the budget is " + size_text(limit)
                                                        : "only " + size_text(limit) + " can be spared"));
}

void Job::require_room(u64 bytes, std::string_view what) {
  if (bytes <= kSmallJob) return;
  if (const u64 free = free_memory(); bytes > free) {
    fail(ErrorKind::memory, std::string(what) + " would take " + size_text(bytes) + " of memory, but only " +
                                size_text(free) + " is free; take it in blocks");
  }
}

void Job::advance(u64 work) {
  if (options_.progress) done_.fetch_add(work, std::memory_order_relaxed);
  poll();
}

void Job::expect(u64 more_work) { total_ = saturating_add(total_, more_work); }

void Job::poll() {
  if (options_.cancel != nullptr && options_.cancel->load(std::memory_order_relaxed)) {
    fail(ErrorKind::cancelled, "cancelled");
  }
  if (!options_.progress || std::this_thread::get_id() != caller_) return;
  if (since_report_.seconds() >= 0.1) {
    since_report_ = {};
    options_.progress({std::min(done_.load(std::memory_order_relaxed), total_), total_});
  }
}

void Job::for_each(u64 count, unsigned lanes, FunctionRef<void(u64, unsigned)> body) {
  std::atomic<u64> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto guarded = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  const auto work = [&](unsigned lane) {
    guarded([&] {
      for (u64 index = next++; index < count && !failed; index = next++) {
        poll();
        body(index, lane);
      }
    });
  };
  if (lanes <= 1 || count <= 1) {
    work(0);
  } else {
    lead([&](Team::Spawn spawn) {
      guarded([&] {
        for (unsigned lane = 1; lane < std::min<u64>(lanes, count); ++lane)
          spawn([&work, lane] { work(lane); });
      });
      work(0);
    });
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sievekit::detail

unsigned sievekit::worker_count(const Options& options) {
  return std::min(options.threads != 0 ? options.threads : detail::usable_cores(), detail::kMostThreads);
}
