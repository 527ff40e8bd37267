// What the machine allows a job: its threads, its memory and its share of the caches. Asking the system takes
// longer than a small job does, so each is found only when a plan needs it.
#pragma once

#include <optional>

#include "parallel/context.hpp"
#include "parallel/plan.hpp"
#include "parallel/team.hpp"

namespace sievekit::detail::inline parallel_layer {

class Allowance {
 public:
  explicit Allowance(const Context& context) : options_(context.options), tuning_(&context.tuning) {}

  // A machine with all the threads and memory that the options permit. It asks the system nothing.
  [[nodiscard]] Resources unlimited() const;

  // Whether a stage that was planned for that fits any real machine too.
  static bool is_small(const Stage& stage);

  // The real machine, for so much work. With `may_retune`, the sizes of a long job follow each worker's share
  // of the caches.
  Resources for_work(double nanoseconds, bool may_retune);

  [[nodiscard]] const Tuning& tuning() const { return *tuning_; }

  // Null unless the job is long enough to have loaded it.
  [[nodiscard]] const Topology* topology() const { return topology_; }

  // For a plan that has several workers.
  Team& team() { return *team_; }  // NOLINT(bugprone-unchecked-optional-access): for_work has started it

  // Memory that the job holds beside what its planners know of. Later plans have that much less.
  void set_aside(Footprint memory) { aside_ = memory; }
  void set_more_aside(Footprint memory) { aside_ = aside_ + memory; }
  [[nodiscard]] u64 peak_of(const Stage& stage) const;

  // The bytes that the job may take.
  u64 budget();
  bool fits(u64 bytes);

  // Refuses `what` if the budget is below this peak.
  void require(u64 bytes, std::string_view what);

 private:
  [[nodiscard]] Resources less_aside(Resources machine) const;
  [[nodiscard]] unsigned permitted_threads() const;
  unsigned start_team();

  const Options& options_;
  const Tuning* tuning_;
  std::optional<Tuning> retuned_;
  const Topology* topology_ = nullptr;
  std::optional<Team> team_;
  std::optional<u64> free_memory_;
  Footprint aside_;
};

}  // namespace sievekit::detail::inline parallel_layer
