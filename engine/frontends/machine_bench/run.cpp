#include "machine_bench/run.hpp"

#include <algorithm>

#include "base/formatted.hpp"

namespace sievekit::cli {

using namespace detail;

std::vector<double> Timing::rates() const {
  std::vector<double> all(seconds.size());
  std::ranges::transform(seconds, all.begin(), [this](double time) { return items / time / 1e6; });
  return all;
}

const Timing* on_one_thread(std::span<const Timing> all, const Timing& like, std::string_view algorithm) {
  const auto found = std::ranges::find_if(all, [&](const Timing& other) {
    return other.threads == 1 && other.workload == like.workload && other.job == like.job &&
           other.algorithm == algorithm;
  });
  return found == all.end() ? nullptr : &*found;
}

std::string Run::fact(std::string_view key) const {
  const auto found = std::ranges::find_if(facts, [&](const Fact& own) { return own.field.key == key; });
  return found == facts.end() ? "" : shown(found->value, found->field.style);
}

u64 Run::most_threads() const {
  return scaling.empty() ? 1 : std::ranges::max(scaling, {}, &Timing::threads).threads;
}

const Score* Run::score_on(u64 threads) const {
  const auto found = std::ranges::find(scores, threads, &Score::threads);
  return found == scores.end() ? nullptr : &*found;
}

bool Run::scores_like(const Run& other) const {
  // From version 3 on, a size above 1 only repeats the same jobs.
  const auto size_of_jobs = [](const Run& run) {
    return run.workloads_version >= 3 ? std::min(run.size, 1.0) : run.size;
  };
  return workloads_version == other.workloads_version && size_of_jobs(*this) == size_of_jobs(other);
}

std::span<const Field> fact_fields() {
  static const std::vector<Field> fields{{"cpu", "CPU"},
                                         {"physical_cores", "Cores"},
                                         {"cores", "Threads"},
                                         {"topology", "Topology"},
                                         {"clock_mhz", "Clock, MHz"},
                                         {"governor", "Governor"},
                                         {"memory_bytes", "Memory", Field::bytes},
                                         {"huge_pages", "Huge pages"},
                                         {"system", "System"},
                                         {"host", "Host"},
                                         {"date", "Date"},
                                         {"l1_bytes", "L1 cache", Field::bytes},
                                         {"l2_bytes", "L2 cache", Field::bytes},
                                         {"l3_bytes", "L3 cache", Field::bytes},
                                         {"tile_bytes", "Tile", Field::bytes},
                                         {"block_bytes", "Block", Field::bytes},
                                         {"isa", "Kernels"},
                                         {"compiler", "Compiler"},
                                         {"version", "Version"},
                                         {"workloads_version", "Workload set"},
                                         {"size", "Size"},
                                         {"quick", "Quick"},
                                         {"pinning", "Pinning"},
                                         {"rounds", "Rounds"}};
  return fields;
}

Table timings_table(const char* key, const char* title, bool shows_jobs, std::initializer_list<Field> more) {
  Table table{key,
              title,
              {{"workload", "Workload"},
               {"job", shows_jobs ? "Job" : ""},
               {"algorithm", "Algorithm"},
               {"threads", "Threads"},
               {"shared", ""},
               {"samples", ""},
               {"cpu_samples", ""},
               {"jobs_done", ""},
               {"seconds", shows_jobs ? "Seconds" : ""},
               {"millions_a_second", "Millions/s"},
               {"margin", "+/-", Field::percent}}};
  table.columns.insert(table.columns.end(), more);
  return table;
}

void add_timing(Table& table, const Timing& timing, std::initializer_list<Value> more) {
  const Estimate rate = timing.rate();
  table.rows.push_back({timing.workload, timing.job, timing.algorithm, timing.threads, timing.is_shared,
                        timing.seconds, timing.cpu_seconds, timing.jobs_done, timing.items / rate.value / 1e6,
                        rate.value, margin_of(rate)});
  table.rows.back().insert(table.rows.back().end(), more);
}

std::string threads_text(u64 threads) { return threads == 1 ? "one thread" : formatted("{} threads", threads); }

}  // namespace sievekit::cli
