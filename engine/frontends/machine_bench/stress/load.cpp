#include "machine_bench/stress/load.hpp"

#include <mutex>
#include <random>

#include "base/stopwatch.hpp"
#include "console/console.hpp"
#include "machine/platform.hpp"
#include "machine_bench/stress/kept_primes.hpp"
#include "parallel/executor.hpp"
#include "sievekit/primes.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

constexpr std::array kStressModes{
    StressMode{"cpu", {0, 1'000'000'000'000}, 200'000'000, 32 * kMiB, 64},
    StressMode{
        "memory", {50'000'000'000'000'000, 100'000'000'000'000'000}, 2'000'000'000, 192 * kMiB, 16, true}};

// This takes milliseconds, so each core has checked something however short the time is.
constexpr StressMode kFirstCheck{"", {0, 1'000'000'000}, 1'000'000, 32 * kMiB, 2};

// A thread's ranges begin at this share of their full width, and double, so that the first results come soon.
constexpr u64 kFirstShare = 32;

// A core has long reached its highest clock by then, and has not yet had to give it up.
constexpr double kMaxTurnSeconds = 30;

class Stress {
 public:
  Stress(Job& job, StressPlan plan, std::function<void(const Progress&)> show_progress)
      : job_(job), plan_(std::move(plan)), show_progress_(std::move(show_progress)) {
    const StressMode& mode = *plan_.mode;
    const u64 chunk_bytes = KeptPrimes::kChunkBytes;
    stage_ = job.plan([&](const Resources& machine) {
      // Besides its chunks, the memory under test takes one to compare, and each of the two a page to align.
      const u64 spare_bytes = mode.fills_memory ? 2 * allocated_size(chunk_bytes) : 0;
      Footprint memory = PlainSieve::footprint(mode.starts.last + mode.width, mode.width) +
                         Footprint{0, mode.sieve_bytes + spare_bytes};
      const unsigned workers = machine.workers(plan_.cycled_cpus.empty() ? kMaxThreads : 1, memory);
      // Without a cap, other programs keep half of what is free.
      const u64 usable = job.options().memory != 0 ? machine.memory : machine.memory / 2;
      chunks_ = mode.fills_memory ? saturating_sub(usable, memory.total(workers)) / workers / chunk_bytes : 0;
      memory.per_worker += chunks_ * chunk_bytes;
      return Stage{"a plain sieve and the tuned one, on each thread", workers, memory, {{"check", workers}}};
    });
  }

  StressResult run() {
    watch_ = {};
    try {
      run_mode(kFirstCheck, [&](Worker& worker) { first_checks(worker); });
      has_checked_ = true;
      run_mode(*plan_.mode, [&](Worker& worker) { work(worker); });
    } catch (const Over&) {
    }
    result_.seconds = watch_.seconds();
    return result_;
  }

 private:
  struct Over {};
  struct TurnOver {};

  struct Worker {
    const StressMode& mode;
    const PlainSieve& plain;
    unsigned number;
    std::mt19937_64 random;
    Options alone;
    double turn_end = HUGE_VAL;
  };

  void run_mode(const StressMode& mode, FunctionRef<void(Worker&)> work) {
    const PlainSieve plain(job_, mode.starts.last + mode.width);
    execute(job_, stage_, [&](const Task& task) {
      Worker worker{mode, plain, task.worker, std::mt19937_64(task.index), job_.options()};
      worker.alone.threads = 1;
      worker.alone.memory = mode.sieve_bytes;
      worker.alone.cpus.clear();  // the worker is pinned already
      worker.alone.progress = [&](const Progress&) { poll(worker); };
      try {
        work(worker);
      } catch (const Over&) {
      } catch (...) {
        failed_ = true;
        throw;
      }
    });
  }

  void poll(const Worker& worker) {
    constexpr double kSteps = 10'000;
    const double now = watch_.seconds();
    if (failed_ || (has_checked_ && (now >= plan_.seconds || was_interrupted()))) throw Over();
    if (now >= worker.turn_end) throw TurnOver();
    if (worker.number != 0 || now < reported_ + 0.1) return;
    reported_ = now;
    show_progress_({saturating_cast(kSteps * std::min(now / plan_.seconds, 1.0)), saturating_cast(kSteps)});
  }

  void first_checks(Worker& worker) {
    if (plan_.cycled_cpus.empty()) check_range(worker, kFirstCheck.width, [] {});
    for (const unsigned cpu : plan_.cycled_cpus) {
      platform::run_on({&cpu, 1});
      check_range(worker, kFirstCheck.width, [] {});
    }
  }

  // A range is begun and ended on one core, so that a wrong result is surely that core's.
  void work(Worker& worker) {
    std::optional<KeptPrimes> kept;
    if (chunks_ != 0) kept.emplace(chunks_, worker.alone, worker.random());
    const auto sweep = [&] {
      if (kept) sweep_memory(worker, *kept);
    };
    const std::span<const unsigned> cpus = plan_.cycled_cpus;
    const double turn_seconds =
        cpus.empty() ? HUGE_VAL : std::min(kMaxTurnSeconds, plan_.seconds / real(cpus.size()));
    for (u64 turn = 0;; ++turn) {
      if (!cpus.empty()) platform::run_on(cpus.subspan(turn % cpus.size(), 1));
      worker.turn_end = real(turn + 1) * turn_seconds;
      try {
        sweep();  // fills the memory from this core
        sweep();  // checks it, before any range can use up the turn
        const u64 full_width = worker.mode.width;
        for (u64 width = full_width / kFirstShare;; width = std::min(2 * width, full_width))
          check_range(worker, width, sweep);
      } catch (const TurnOver&) {
      }
    }
  }

  void check_range(Worker& worker, u64 width, FunctionRef<void()> between_checks) {
    const u64 start = worker.mode.starts.first + worker.random() % worker.mode.starts.size();
    const Range range{start, start + width};
    u128 count = 0;
    u128 sum = 0;
    worker.plain.visit(
        range, [&] { poll(worker); },
        [&](u64 prime) {
          ++count;
          sum += prime;
        });
    const auto check = [&](const char* command, u128 found, u128 expected) {
      if (found == expected) return note_right();
      end_at_fault(formatted("'{} {} {}' gave {}, but an independent sieve gives {}", command, range.first,
                             range.last, to_string(found), to_string(expected)));
    };
    for (u64 turn = 0; turn < worker.mode.checks; turn += 2) {
      check("count", count_primes(range.first, range.last, worker.alone), count);
      check("sum", sum_primes(range.first, range.last, worker.alone), sum);
      poll(worker);
      between_checks();
    }
  }

  void sweep_memory(const Worker& worker, KeptPrimes& kept) {
    const std::optional<std::string> fault = kept.sweep([&](bool was_checked) {
      if (was_checked) note_right();
      {
        const std::lock_guard lock(mutex_);
        (was_checked ? result_.checked_bytes : result_.filled_bytes) += KeptPrimes::kChunkBytes;
      }
      poll(worker);
    });
    if (fault) end_at_fault(*fault);
  }

  void note_right() {
    const std::lock_guard lock(mutex_);
    ++result_.by_cpu[platform::current_cpu()].right;
  }

  [[noreturn]] void end_at_fault(const std::string& what) {
    const unsigned cpu = platform::current_cpu();
    const std::lock_guard lock(mutex_);
    ++result_.by_cpu[cpu].wrong;
    if (!result_.fault) result_.fault = {cpu, watch_.seconds(), what};
    failed_ = true;
    throw Over();
  }

  Job& job_;
  StressPlan plan_;
  std::function<void(const Progress&)> show_progress_;
  Stage stage_;
  u64 chunks_ = 0;  // of each worker
  Stopwatch watch_;
  bool has_checked_ = false;
  double reported_ = 0;  // by worker 0
  std::atomic<bool> failed_ = false;
  std::mutex mutex_;
  StressResult result_;
};

}  // namespace

std::span<const StressMode> stress_modes() { return kStressModes; }

Planned<StressResult> plan_stress(const StressPlan& plan, const Options& options) {
  Options silent = options;  // its progress is that of the clock
  silent.progress = nullptr;
  return planned<StressResult>(
      silent, [plan, show = options.progress](Job& job) { return work_of<Stress>(job, plan, show); });
}

}  // namespace sievekit::cli
