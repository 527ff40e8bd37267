// Every thread works alone: it finds a random range's primes with a plain sieve, and then has the tuned one
// count and sum them again and again, so that most of the time goes on the kernels that load the core hardest.
#include <random>

#include "cli/bench/reference.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"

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

class Stress {
 public:
  Stress(const Options& options, const StressMode& mode, double seconds)
      : options_(options),
        mode_(mode),
        seconds_(seconds),
        job_(options, 0),
        lanes_(job_.fit(PlainSieve::footprint(last(), mode.width) + Footprint{0, mode.sieve_bytes},
                        kMostThreads, "stress")),
        plain_(job_, last()) {}

  void run() {
    job_.for_each(lanes_, lanes_, [this](u64 index, unsigned lane) {
      try {
        work(index, lane);
      } catch (const Over&) {
      } catch (...) {
        failed_ = true;
        throw;
      }
    });
  }

  [[nodiscard]] u64 checks() const { return checks_; }
  [[nodiscard]] unsigned threads() const { return lanes_; }
  [[nodiscard]] double seconds() const { return watch_.seconds(); }

 private:
  struct Over {};

  [[nodiscard]] u64 last() const { return mode_.starts.last + mode_.width; }

  void work(u64 seed, unsigned lane) {
    const Options alone{1,
                        options_.algorithm == "auto" ? "eratosthenes-blocked" : options_.algorithm,
                        options_.isa,
                        mode_.sieve_bytes,
                        {},
                        nullptr,
                        options_.tuning};
    bool checked = false;  // each thread checks something, however short the time
    double reported = 0;
    const auto poll = [&] {
      const double now = watch_.seconds();
      if (failed_ || (checked && now >= seconds_)) throw Over();
      if (lane != 0 || now < reported + 0.1) return;
      reported = now;
      const u64 done = checks_ * mode_.width;
      options_.progress({done, saturating_cast(real(done) * std::max(1.0, seconds_ / now))});
    };
    for (std::mt19937_64 random(seed);;) {
      const u64 start = mode_.starts.first + random() % mode_.starts.size();
      const Range range{start, start + mode_.width};
      u128 count = 0;
      u128 sum = 0;
      plain_.visit(range, poll, [&](u64 prime) {
        ++count;
        sum += prime;
      });
      for (u64 turn = 0; turn < mode_.checks; turn += 2) {
        check("count", range, count_primes(range.first, range.last, alone), count);
        check("sum", range, sum_primes(range.first, range.last, alone), sum);
        checked = true;
        poll();
      }
    }
  }

  void check(const std::string& command, Range range, u128 found, u128 expected) {
    ++checks_;
    if (found == expected) return;
    fail(ErrorKind::bad_data, "wrong result after " + std::to_string(saturating_cast(seconds())) + " s: '" +
                                  command + " " + std::to_string(range.first) + " " +
                                  std::to_string(range.last) + "' gave " + to_string(found) +
                                  ", but an independent sieve gives " + to_string(expected));
  }

  Stopwatch watch_;
  const Options& options_;
  const StressMode& mode_;
  double seconds_;
  Job job_;
  unsigned lanes_;
  PlainSieve plain_;
  std::atomic<u64> checks_ = 0;
  std::atomic<bool> failed_ = false;
};

void stress(Call& call) {
  call.operands(0, 0);
  const std::string name = call.text("--mode").value_or("cpu");
  const StressMode& mode = find_named(kStressModes, name, "mode");
  const u64 seconds = call.parsed("--duration", parse_duration).value_or(60);
  variant_of(Job(call.options(), 0));
  Report report(call.output());
  Stress load(call.options(), mode, real(seconds));
  if (load.threads() < worker_count(call.options()))
    tell("There is memory for only " + std::to_string(load.threads()) + " of the threads.");
  load.run();
  const u64 took = saturating_cast(load.seconds());
  report.line("ok: " + std::to_string(load.checks()) + " results were right, in " + std::to_string(took) +
                  " s on " + std::to_string(load.threads()) + (load.threads() == 1 ? " thread" : " threads"),
              [&](JsonLine json) {
                return json.truth("ok", true)
                    .text("mode", name)
                    .small("checks", load.checks())
                    .small("seconds", took)
                    .small("threads", load.threads());
              });
  report.finish();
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
                       {"--mode", "NAME", "cpu, within the caches, or memory (default: cpu)"}}});
}

}  // namespace sievekit::cli
