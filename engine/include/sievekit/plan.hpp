// Every long job is planned and then run. The functions whose names begin with plan_ stop in between.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sievekit/error.hpp"

namespace sievekit {

/// What a job will do.
struct Plan {
  std::vector<std::string> methods{};  ///< In order and without repeats; none if there is nothing to sieve.
  unsigned threads = 1;
  std::uint64_t tasks = 0;
  std::uint64_t memory_bytes = 0;             ///< The peak of a process that does nothing else.
  std::optional<std::uint64_t> file_bytes{};  ///< An estimate, if the output is a file.
};

/// A job that has been planned, and has neither sieved nor touched a file. It has its own copy of the
/// arguments.
template <class Result>
class Planned {
 public:
  Planned(Plan plan, std::function<Result()> work) : plan_(std::move(plan)), work_(std::move(work)) {}
  Planned(Planned&&) noexcept = default;
  Planned& operator=(Planned&&) noexcept = default;

  [[nodiscard]] const Plan& plan() const { return plan_; }

  /// Carries the plan out, which can be done once.
  Result run() {
    std::function<Result()> work;
    work.swap(work_);
    if (!work) throw Error(ErrorKind::invalid_argument, "this job has been run already");
    return work();
  }

 private:
  Plan plan_;
  std::function<Result()> work_;
};

}  // namespace sievekit
