// A run of `bench --json`, read back. Later releases may add fields, and must keep reading these.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "kernels/types.hpp"

namespace sievekit::cli {

inline constexpr const char* kSavedFormat = "sievekit bench 1";

struct SavedRun {
  struct Key {
    std::string workload;
    std::string job;
    std::string algorithm;
    detail::u64 threads;

    bool operator==(const Key&) const = default;
  };
  struct Row {
    Key key;
    double seconds;
    double spread;
    double rate;  // in millions a second; 0 for a row against a classic program
  };

  std::string machine;  // the CPU, kernels, compiler and version
  detail::u64 workloads_version;
  bool noisy;
  detail::u64 rounds;
  std::vector<Row> rows;
};

// Throws ErrorKind::bad_data for any other file.
SavedRun read_saved_run(const std::string& path);

}  // namespace sievekit::cli
