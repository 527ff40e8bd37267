// The columns that every table of timings has.
#pragma once

#include "machine_bench/document.hpp"
#include "machine_bench/series.hpp"

namespace sievekit::cli {

inline double millions_a_second(const Series& series) {
  return detail::real(series.task.items) / median(series.seconds) / 1e6;
}

// The same job on one thread, with this algorithm.
inline const Series* find_series(const std::vector<Series>& all, const Series& like,
                                 const std::string& algorithm) {
  const auto found = std::ranges::find_if(all, [&](const Series& other) {
    return other.workload == like.workload && other.task.command == like.task.command &&
           other.against_classic == like.against_classic && other.options.algorithm == algorithm &&
           other.options.threads == 1;
  });
  return found == all.end() ? nullptr : &*found;
}

// A table that starts with the columns that all have, and a row for it.
inline Table timings(const char* key, const char* title, bool classic, std::initializer_list<Field> more) {
  Table table{key,
              title,
              {{"workload", "Workload"},
               {"job", classic ? "Job" : ""},
               {"algorithm", "Algorithm"},
               {"threads", "Threads"},
               {"samples", ""},
               {"cpu_samples", ""},
               {"seconds", "Seconds"},
               {"spread", "Spread", Field::percent},
               {"millions_a_second", "Millions/s"}}};
  table.columns.insert(table.columns.end(), more);
  return table;
}

inline void add_timing(Table& table, const Series& series, std::initializer_list<Value> more) {
  table.rows.push_back({series.workload->name, series.task.command, series.options.algorithm,
                        u64{series.options.threads}, series.seconds, series.cpu_seconds, median(series.seconds),
                        spread(series.seconds), millions_a_second(series)});
  table.rows.back().insert(table.rows.back().end(), more);
}

}  // namespace sievekit::cli
