#include "machine_bench/run.hpp"

#include <algorithm>
#include <array>

#include "base/formatted.hpp"
#include "base/math.hpp"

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

std::optional<double> Run::number(std::string_view key) const {
  const auto found = std::ranges::find_if(facts, [&](const Fact& own) { return own.field.key == key; });
  if (found == facts.end()) return std::nullopt;
  if (const auto* const count = std::get_if<u64>(&found->value)) return real(*count);
  const auto* const fraction = std::get_if<double>(&found->value);
  return fraction == nullptr ? std::nullopt : std::optional(*fraction);
}

std::string Run::name() const { return fact(fact("label").empty() ? "cpu" : "label"); }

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

std::span<const Headline> headlines() {
  static constexpr std::array kAll{
      Headline{"single-thread", [](const Run& run) { return run.score_on(1); }},
      Headline{"all-thread", [](const Run& run) { return run.score_on(run.most_threads()); }},
      Headline{"shared", [](const Run& run) { return run.shared_score ? &*run.shared_score : nullptr; }}};
  return kAll;
}

std::span<const Field> fact_fields() {
  static const std::vector<Field> fields{{"label", "Label"},
                                         {"cpu", "CPU"},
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
                                         {"version", "Engine"},
                                         {"workloads_version", "Workload set"},
                                         {"size", "Size"},
                                         {"quick", "Quick"},
                                         {"pinning", "Pinning"},
                                         {"rounds", "Rounds"},
                                         {"thermometer", "Thermometer"},
                                         {"stolen_share", ""},
                                         {"throttled_share", ""}};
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
