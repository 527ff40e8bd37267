// One call into the library: its options resolved, and the progress, cancelling and memory budget that the
// executor applies to its plan. A job that plans one worker never starts oneTBB.
#pragma once

#include <atomic>
#include <optional>
#include <string_view>
#include <thread>

#include "base/formatted.hpp"
#include "base/stopwatch.hpp"
#include "kernels/kernels.hpp"
#include "parallel/dry_run.hpp"
#include "parallel/plan.hpp"
#include "parallel/team.hpp"
#include "sievekit/options.hpp"

namespace sievekit::detail {

class Job {
 public:
  // Progress is reported against `work` and the work of every plan. The options must outlive the job.
  explicit Job(const Options& options, u64 work = 0);

  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] const Tuning& tuning() const { return *tuning_; }
  [[nodiscard]] std::string_view algorithm() const { return options_.algorithm; }

  // Returns planner(resources), which is a Stage or a vector of stages. Refuses a plan that the memory budget
  // cannot hold, naming what it needs. A dry run ends here.
  //
  // Asking the system for its cores and free memory takes longer than a small job does. So the planner first
  // gets an unlimited machine, and plans again for the real one if that plan needs several workers, over 32 MiB
  // or over a second.
  template <class Planner>
  auto plan(const Planner& planner) {
    auto plan = planner(less_aside(unlimited_resources()));
    bool small = true;
    double nanoseconds = 0;
    each_stage(plan, [&](const Stage& stage) {
      small = small && is_small(stage);
      nanoseconds += stage.likely_nanoseconds();
    });
    if (!small) plan = planner(less_aside(resources(nanoseconds)));
    std::pair<u64, const char*> peak{0, ""};
    each_stage(plan, [&](const Stage& stage) {
      if (const u64 bytes = peak_of(stage); bytes > peak.first) peak = {bytes, stage.method};
      accept(stage);
    });
    if (!fits(peak.first)) require(peak.first, formatted("this job ({})", peak.second));
    if (tuning_->dry_run) throw DryRun(dry_run_);
    return plan;
  }

  // The plan for work that is one phase, on up to `workers` workers.
  Stage plan(const char* method, Phase phase, Footprint memory, u64 workers);

  // Memory that the job holds beside what its planners know of. Later plans have that much less.
  void set_aside(Footprint memory) { aside_ = memory; }

  // For a dry run, which opens no file: the size that the output would have.
  void expect_file(u64 bytes) { dry_run_.file_bytes = dry_run_.file_bytes.value_or(bytes); }

  // The bytes that the job may take.
  u64 budget();
  bool fits(u64 bytes);

  // Refuses `what` if the budget is below this peak.
  void require(u64 bytes, std::string_view what);

  // Refuses results of this size if the machine has no room for them, whatever the budget.
  static void require_room(u64 bytes, std::string_view what);

  // Any thread may call these two. They throw if the job is cancelled.
  void advance(u64 work);
  void poll();

  // Adds to the total, for searches that find out as they go.
  void expect(u64 more_work) { total_ = saturating_add(total_, more_work); }

  // Null unless the job is long enough to have loaded it.
  [[nodiscard]] const Topology* topology() const { return topology_; }

  // The threads of a plan that has several workers.
  void run_team(FunctionRef<void(Team::Spawn)> leader) { team_->run(most_workers_, leader); }

 private:
  template <class Plan, class Visit>
  static void each_stage(const Plan& plan, const Visit& visit) {
    if constexpr (std::is_base_of_v<Stage, Plan>) {
      visit(plan);
    } else {
      for (const Stage& stage : plan) visit(stage);
    }
  }

  [[nodiscard]] Resources less_aside(Resources machine) const;
  [[nodiscard]] u64 peak_of(const Stage& stage) const;
  void accept(const Stage& stage);
  [[nodiscard]] static bool is_small(const Stage& stage);
  [[nodiscard]] Resources unlimited_resources() const;
  Resources resources(double nanoseconds);

  const Options& options_;
  const Kernels& kernels_;
  const Tuning* tuning_;
  std::optional<Tuning> fitted_tuning_;
  const Topology* topology_ = nullptr;
  std::optional<Team> team_;
  std::optional<u64> free_memory_;
  Footprint aside_;
  unsigned most_workers_ = 1;
  DryRun dry_run_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::optional<Stopwatch> since_report_;
  u64 total_;
  std::atomic<u64> done_ = 0;
};

}  // namespace sievekit::detail
