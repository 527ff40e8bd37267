#include "machine_bench/sample.hpp"

#include <atomic>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "machine/platform.hpp"
#include "parallel/executor.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

void check_result(const Series& series, u64 found, u64 expected) {
  if (found == expected) return;
  fail(ErrorKind::bad_data,
       "wrong result: '{} --algorithm {}' on {} gave {}, but an independent method gives {}",
       series.task.command, series.options.algorithm, threads_text(series.options.threads), found, expected);
}

Sample time_shared_job(const Series& series, u64 expected) {
  const Trial& task = series.task;
  if (task.read_back) {  // the first of two files in a row can be several times slower to get its pages
    task.run(series.options);
    task.read_back();
  }
  const double cpu_before = platform::cpu_seconds();
  const Stopwatch watch;
  double jobs = 0;
  do {
    const u64 found = task.run(series.options);
    if (!task.read_back) check_result(series, found, expected);
    ++jobs;
  } while (watch.seconds() < series.length.seconds && !task.read_back);
  const Sample sample{watch.seconds() / jobs, (platform::cpu_seconds() - cpu_before) / jobs, jobs};
  if (task.read_back) check_result(series, task.read_back(), expected);
  return sample;
}

// Each thread repeats the job by itself, and their rates add up. One that has done enough goes on, uncounted,
// until all have: otherwise the last ones would have the caches and the power to themselves.
class SeparateJobs {
 public:
  SeparateJobs(Job& job, const Series& series, u64 expected)
      : job_(job), series_(series), expected_(expected), alone_(series.options) {
    alone_.threads = 1;
    alone_.memory = 0;
    alone_.cpus.clear();
    alone_.spare_memory = kMax64;  // so that the job is the same whatever memory is free
    alone_.cancel = &is_over_;

    const unsigned threads = series.options.threads;
    const Footprint memory{0, series.task.plan(alone_).memory_bytes - Footprint().total(1)};
    stage_ = job.plan([&](const Resources& machine) {
      if (machine.threads < threads)
        fail(ErrorKind::memory, "the system gives only {}", threads_text(machine.threads));
      return Stage{"the same job on each thread", threads, memory, {{"repeat", threads}}};
    });
  }

  Sample run() {
    std::vector<Tally> tallies(stage_.workers);
    const double cpu_before = platform::cpu_seconds();
    const Stopwatch watch;
    execute(job_, stage_, [&](const Task& task) { work(watch, tallies[task.index]); });
    const double busy_threads = (platform::cpu_seconds() - cpu_before) / watch.seconds();

    double jobs = 0;
    double jobs_a_second = 0;
    for (const Tally& tally : tallies) {
      jobs += real(tally.jobs);
      jobs_a_second += real(tally.jobs) / tally.seconds;
    }
    return {1 / jobs_a_second, busy_threads / jobs_a_second, jobs, clock_mhz_, celsius_};
  }

 private:
  struct Tally {
    u64 jobs = 0;
    double seconds = 0;
  };

  void work(const Stopwatch& watch, Tally& tally) {
    Options counted = alone_;
    counted.cancel = nullptr;
    ++counting_;
    try {
      while (tally.jobs < series_.length.jobs || tally.seconds < series_.length.seconds) {
        check_result(series_, series_.task.run(counted), expected_);
        tally = {tally.jobs + 1, watch.seconds()};
      }
    } catch (...) {
      is_over_ = true;
      throw;
    }
    if (!has_read_sensors_.exchange(true)) {
      clock_mhz_ = sensors().clock_mhz(stage_.workers);
      celsius_ = sensors().celsius();
    }
    if (--counting_ == 0) is_over_ = true;
    keep_busy();
  }

  void keep_busy() {
    try {
      while (!is_over_) check_result(series_, series_.task.run(alone_), expected_);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::cancelled) throw;
    }
  }

  Job& job_;
  const Series& series_;
  u64 expected_;
  Options alone_;
  Stage stage_{};
  std::atomic<unsigned> counting_ = 0;
  std::atomic<bool> is_over_ = false;
  std::atomic<bool> has_read_sensors_ = false;
  std::optional<double> clock_mhz_;
  std::optional<double> celsius_;
};

}  // namespace

const Sensors& sensors() {
  static const Sensors found;
  return found;
}

Planned<Sample> plan_sample(const Series& series, u64 expected) {
  if (series.timing.is_shared)
    return {series.task.plan(series.options),
            [&series, expected] { return time_shared_job(series, expected); }};
  return planned<Sample>(
      series.options, [&series, expected](Job& job) { return work_of<SeparateJobs>(job, series, expected); });
}

}  // namespace sievekit::cli
