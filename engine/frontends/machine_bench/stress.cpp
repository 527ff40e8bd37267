// Every thread works alone: it finds a random range's primes with a plain sieve, and then has the tuned one
// count and sum them again and again, so that most of the time goes on the kernels that load the core hardest.
#include <random>
#include <utility>

#include "base/errors.hpp"
#include "base/named.hpp"
#include "base/number.hpp"
#include "base/stopwatch.hpp"
#include "console/console.hpp"
#include "machine_bench/commands.hpp"
#include "machine_bench/modes.hpp"
#include "machine_bench/reference.hpp"
#include "parallel/executor.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

struct StressMode {
  const char* name;
  Range starts;
  u64 width;
  u64 sieve_bytes;  // for each thread's tuned sieve
  u64 checks;       // of each range
};

constexpr std::array kStressModes{
    StressMode{"cpu", {0, 1'000'000'000'000}, 200'000'000, 32 * kMiB, 64},
    StressMode{"memory", {50'000'000'000'000'000, 100'000'000'000'000'000}, 2'000'000'000, 192 * kMiB, 16}};

// This takes milliseconds, so each thread has checked something however short the time is.
constexpr StressMode kFirstCheck{"", {0, 1'000'000'000}, 1'000'000, 32 * kMiB, 2};

// A thread's ranges begin at this share of their full width, and double, so that the first results come soon.
constexpr u64 kFirstShare = 32;

class Stress {
 public:
  Stress(const Options& options, const StressMode& mode, double seconds)
      : options_(options),
        show_progress_(std::exchange(options_.progress, [this](const Progress&) { poll(0); })),
        mode_(mode),
        seconds_(seconds),
        job_(options_),
        stage_(job_.plan([&](const Resources& machine) {
          const Footprint memory = PlainSieve::footprint(last(), mode.width) + Footprint{0, mode.sieve_bytes};
          const unsigned workers = machine.workers(kMaxThreads, memory);
          return Stage{
              "a plain sieve and the tuned one, on each thread", workers, memory, {{"check", workers}}};
        })) {}

  [[nodiscard]] Plan plan() const { return job_.summary(); }

  void run() {
    try {
      run_mode(kFirstCheck, 1);
      has_checked_ = true;
      run_mode(mode_, kMax64);
    } catch (const Over&) {
    }
  }

  [[nodiscard]] u64 checks() const { return checks_; }
  [[nodiscard]] unsigned threads() const { return stage_.workers; }
  [[nodiscard]] double seconds() const { return watch_.seconds(); }

 private:
  struct Over {};

  [[nodiscard]] u64 last() const { return mode_.starts.last + mode_.width; }

  void run_mode(const StressMode& mode, u64 ranges) {
    const PlainSieve plain(job_, mode.starts.last + mode.width);
    execute(job_, stage_, [&](const Task& task) {
      try {
        work(plain, mode, ranges, task);
      } catch (const Over&) {
      } catch (...) {
        failed_ = true;
        throw;
      }
    });
  }

  // Throws Over when the time is up.
  void poll(unsigned worker) {
    const double now = watch_.seconds();
    if (failed_ || (has_checked_ && (now >= seconds_ || was_interrupted()))) throw Over();
    if (worker != 0 || now < reported_ + 0.1) return;
    reported_ = now;
    const u64 done = numbers_;
    show_progress_({done, saturating_cast(real(done) * std::max(1.0, seconds_ / now))});
  }

  void work(const PlainSieve& plain, const StressMode& mode, u64 ranges, const Task& task) {
    const auto own_poll = [&] { poll(task.worker); };
    Options alone = options_;
    alone.threads = 1;
    alone.memory = mode.sieve_bytes;
    alone.cpus.clear();  // the worker is pinned already
    alone.progress = [&](const Progress&) { own_poll(); };

    std::mt19937_64 random(task.index);
    for (u64 width = mode.width / kFirstShare; ranges-- != 0; width = std::min(2 * width, mode.width)) {
      const u64 start = mode.starts.first + random() % mode.starts.size();
      const Range range{start, start + width};
      u128 count = 0;
      u128 sum = 0;
      plain.visit(range, own_poll, [&](u64 prime) {
        ++count;
        sum += prime;
      });
      for (u64 turn = 0; turn < mode.checks; turn += 2) {
        check("count", range, count_primes(range.first, range.last, alone), count);
        check("sum", range, sum_primes(range.first, range.last, alone), sum);
        own_poll();
      }
    }
  }

  void check(const std::string& command, Range range, u128 found, u128 expected) {
    ++checks_;
    numbers_ += range.last - range.first;
    if (found == expected) return;
    fail(ErrorKind::bad_data, "wrong result after {} s: '{} {} {}' gave {}, but an independent sieve gives {}",
         saturating_cast(seconds()), command, range.first, range.last, to_string(found), to_string(expected));
  }

  Stopwatch watch_;
  bool has_checked_ = false;
  double reported_ = 0;  // by worker 0
  std::atomic<u64> checks_ = 0;
  std::atomic<u64> numbers_ = 0;
  std::atomic<bool> failed_ = false;
  Options options_;
  std::function<void(const Progress&)> show_progress_;
  const StressMode& mode_;
  double seconds_;
  Job job_;
  Stage stage_;
};

void stress(Call& call) {
  call.operands(0, 0);
  const std::string name = call.text("--mode").value_or("cpu");
  const StressMode& mode = find_named(kStressModes, name, "mode");
  const u64 seconds = call.parsed("--duration", parse_duration).value_or(60);
  plan_count_matches({}, 0, 0, call.options());  // rejects an unknown algorithm
  if (call.may_take_formula())
    reject("stress loads the sieves; name one, such as sieve or eratosthenes-blocked");
  Stress load(pinned_options(call), mode, real(seconds));
  carry_out(call, load.plan(), [&](Report& report) {
    if (load.threads() < worker_count(call.options()))
      tell(formatted("There is memory for only {} of the threads.", load.threads()));
    defer_interrupts();
    load.run();
    const u64 took = saturating_cast(load.seconds());
    const std::string text =
        formatted("{}: {} results were right, in {} s on {} thread{}", was_interrupted() ? "interrupted" : "ok",
                  load.checks(), took, load.threads(), load.threads() == 1 ? "" : "s");
    report.line(text, [&] {
      return Json{{"ok", true},      {"interrupted", was_interrupted()},
                  {"mode", name},    {"checks", load.checks()},
                  {"seconds", took}, {"threads", load.threads()}};
    });
  });
  end_if_interrupted();
}

}  // namespace

void add_stress(Commands& commands) {
  commands.push_back({"stress",
                      "",
                      "Load every core, check each result, and fail at a wrong one",
                      "  sievekit stress --duration 10m\n"
                      "  sievekit stress --duration 2h --mode memory",
                      stress,
                      {{"--duration", "TIME", "Such as 90s, 10m, 2h or 1d (default: 1m)"},
                       {"--mode", "NAME", "cpu, within the caches, or memory (default: cpu)"},
                       kPinFlag,
                       kDryRunFlag},
                      Effort::sieve,
                      "eratosthenes-blocked"});
}

}  // namespace sievekit::cli
