// What a run of `bench` has found. It is the same whether it has just been measured or is read from a file.
#pragma once

#include <optional>

#include "machine_bench/document.hpp"
#include "machine_bench/estimate.hpp"

namespace sievekit::cli {

using detail::u64;

// Later releases may add fields to a saved run, and must keep reading these.
inline constexpr const char* kSavedFormat = "sievekit bench 1";

// One job on some threads, round by round.
struct Timing {
  std::string workload;
  std::string job;
  std::string algorithm;
  u64 threads;
  bool is_shared;  // the threads share one job; or else each repeats the job by itself
  double items;    // numbers or heaps in the job

  std::vector<double> seconds{};      // of the clock, for each job done
  std::vector<double> cpu_seconds{};  // the same, of all threads together
  std::vector<double> jobs_done{};

  // In millions of items a second.
  [[nodiscard]] std::vector<double> rates() const;
  [[nodiscard]] Estimate rate() const { return median_of(rates()); }
};

// The same job with this algorithm on one thread, or null.
const Timing* on_one_thread(std::span<const Timing> all, const Timing& like, std::string_view algorithm);

struct Score {
  u64 threads;
  Estimate estimate;
};

// One core, alone.
struct CoreScore {
  u64 core;
  u64 cpu;
  u64 l3_group;
  Estimate estimate;
};

// One round of a score, with what the sensors read during it.
struct Moment {
  u64 threads;
  double seconds;  // at its end, since the load on so many threads began
  double score;
  std::optional<double> clock_mhz{};
  std::optional<double> celsius{};
  std::optional<double> watts{};
  std::optional<double> throttle_events{};
};

struct Run {
  std::vector<Fact> facts{};
  u64 workloads_version = 0;
  double size = 1;
  std::vector<Timing> scaling{};
  std::vector<Timing> shared{};  // the jobs of the shared score
  std::vector<Timing> disk{};
  std::vector<Timing> classic{};
  std::vector<Score> scores{};  // by ascending threads
  std::optional<Score> shared_score{};
  std::vector<CoreScore> cores{};
  std::vector<Moment> timeline{};
  std::vector<std::string> notes{};

  // As people are shown it; empty if the run lacks it.
  [[nodiscard]] std::string fact(std::string_view key) const;

  [[nodiscard]] std::optional<double> number(std::string_view key) const;

  // Its label, or else its processor.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string engine() const { return fact("version"); }

  // Of the scaling.
  [[nodiscard]] u64 most_threads() const;

  // Null if there is none.
  [[nodiscard]] const Score* score_on(u64 threads) const;

  // Whether their scores are of the same work.
  [[nodiscard]] bool scores_like(const Run& other) const;
};

// The scores that a review quotes. Each is null if the run lacks it.
struct Headline {
  const char* name;
  const Score* (*of)(const Run& run);
};

std::span<const Headline> headlines();

// Every fact that a run can have, in the order in which they are shown.
std::span<const Field> fact_fields();

// Throws ErrorKind::bad_data for a file that `bench --json` did not write (saved.cpp).
Run read_saved_run(const std::string& path);

// The report of one run (run_report.cpp), and its parts (verdict.cpp, classics.cpp, timeline.cpp, cores.cpp,
// reference_runs.cpp).
Document report_of(const Run& run);
std::vector<std::string> verdict_on(const Run& run);
bool is_noisy(const Run& run);
void add_classics(Document& document, const Run& run);
void add_timeline(Document& document, const Run& run);
void add_cores(Document& document, const Run& run);
void add_reference_runs(Document& document, const Run& run);

// The median power of the packages during the rounds on so many threads.
std::optional<double> watts_on(const Run& run, u64 threads);

// A table that begins with the columns that all timings have, and a row for it.
Table timings_table(const char* key, const char* title, bool shows_jobs, std::initializer_list<Field> more);
void add_timing(Table& table, const Timing& timing, std::initializer_list<Value> more);

// "one thread", "2 threads".
std::string threads_text(u64 threads);

template <class Number>
Value value_of(const std::optional<Number>& number) {
  return number ? Value(*number) : Value();
}

// Empty if the rounds are too few to show it.
inline Value margin_of(const Estimate& estimate) {
  return estimate.shows_noise() ? Value(estimate.margin) : Value();
}

}  // namespace sievekit::cli
