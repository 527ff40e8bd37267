// One call into the library: its options resolved, and the progress, cancelling and memory budget that the
// executor applies to its plan. A job that plans one worker never starts oneTBB.
#pragma once

#include <atomic>
#include <optional>
#include <string_view>
#include <thread>

#include "base/formatted.hpp"
#include "base/frame.hpp"
#include "base/memory_account.hpp"
#include "base/stopwatch.hpp"
#include "kernels/kernels.hpp"
#include "parallel/plan.hpp"
#include "parallel/team.hpp"
#include "sievekit/info.hpp"
#include "sievekit/options.hpp"
#include "sievekit/plan.hpp"

namespace sievekit::detail {

class Job {
 public:
  // Progress is reported against `work` and the work of every plan. The options must outlive the job.
  explicit Job(const Options& options, u64 work = 0);

  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] std::string_view algorithm() const { return options_.algorithm; }

  // Takes the frame of the numbers that the job is about, and returns their offsets. Every later range is in
  // that frame.
  Range place(WideRange numbers) {
    frame_ = Frame::of(numbers);
    return frame_.offsets(numbers);
  }
  [[nodiscard]] const Frame& frame() const { return frame_; }

  // Returns planner(resources), which is a Stage or a vector of stages. Refuses a plan that the memory budget
  // cannot hold, naming what it needs.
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
    std::pair<u64, std::string_view> peak{0, ""};
    each_stage(plan, [&](const Stage& stage) {
      if (const u64 bytes = peak_of(stage); bytes > peak.first) peak = {bytes, stage.method};
      accept(stage);
    });
    const auto [bytes, method] = peak;
    if (!fits(bytes)) require(bytes, method.empty() ? "this job" : formatted("this job ({})", method));
    return plan;
  }

  // The plan for work that is one phase, on up to `workers` workers.
  Stage plan(const char* method, Phase phase, Footprint memory, u64 workers);

  // The same for a phase that follows another stage, on its workers and within its memory.
  Stage plan_within(unsigned workers, Phase phase);

  // Takes back a plan that will not be run after all, so that progress does not wait for its work.
  template <class Stages>
  void withdraw(const Stages& plan) {
    each_stage(plan, [&](const Stage& stage) { total_ = saturating_sub(total_, stage.work()); });
  }

  // All that has been planned so far, in the public form.
  [[nodiscard]] Plan summary() const;

  // A job belongs to the thread that made it. To be run later, it leaves that one and enters the one that runs
  // it.
  void leave_thread() { residence_.reset(); }
  void enter_thread();

  // Null without a cap on memory.
  [[nodiscard]] const std::shared_ptr<MemoryAccount>& account() const { return account_; }

  // Memory that the job holds beside what its planners know of. Later plans have that much less.
  void set_aside(Footprint memory) { aside_ = memory; }

  // The size that its output file will have.
  void expect_file(u64 bytes) { file_bytes_ = bytes; }

  // The bytes that the job may take.
  u64 budget();
  bool fits(u64 bytes);

  // Refuses `what` if the budget is below this peak.
  void require(u64 bytes, std::string_view what);

  // Any thread may call these two. They throw if the job is cancelled.
  void advance(u64 work);
  void poll();

  // Polls the job that this thread has entered, if there is one. It is for code that has waited on the outside
  // world, so it reports progress at once: that is when Python looks for a signal.
  static void poll_current();

  // Adds to the total, for searches that find out as they go.
  void expect(u64 more_work) { total_ = saturating_add(total_, more_work); }

  // A linear sieve writes each composite once. For whoever wants to check that, it adds its writes to a
  // counter.
  void count_writes_in(std::atomic<u64>& counter) { writes_ = &counter; }
  [[nodiscard]] bool counts_writes() const { return writes_ != nullptr; }
  void count_writes(u64 count) const {
    if (writes_ != nullptr) *writes_ += count;
  }

  // Null unless the job is long enough to have loaded it.
  [[nodiscard]] const Topology* topology() const { return topology_; }

  // The threads of a plan that has several workers.
  void run_team(FunctionRef<void(Team::Spawn)> leader) { team_->run(most_workers_, leader); }

 private:
  // What a job changes in the thread that it belongs to.
  class Residence {
   public:
    explicit Residence(Job& job);
    Residence(const Residence&) = delete;
    Residence& operator=(const Residence&) = delete;
    ~Residence();

   private:
    DefaultFloatMode float_mode_;
    MemoryAccount::Scope account_;
    Job* outer_job_;
  };

  template <class Stages, class Visit>
  static void each_stage(const Stages& plan, const Visit& visit) {
    if constexpr (std::is_base_of_v<Stage, Stages>) {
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
  unsigned start_team();
  void refuse_if_cancelled() const;
  void report_progress();

  const Options& options_;
  const Kernels& kernels_;
  Tuning tuning_;
  Frame frame_;
  std::shared_ptr<MemoryAccount> account_;
  std::optional<Residence> residence_;
  const Topology* topology_ = nullptr;
  std::optional<Team> team_;
  std::optional<u64> free_memory_;
  Footprint aside_;
  std::atomic<u64>* writes_ = nullptr;

  // Of the plans so far.
  std::vector<std::string_view> methods_;
  unsigned most_workers_ = 1;
  u64 tasks_ = 0;
  u64 peak_bytes_ = 0;
  std::optional<u64> file_bytes_;

  std::thread::id caller_ = std::this_thread::get_id();
  std::optional<Stopwatch> since_report_;
  u64 total_;
  std::atomic<u64> done_ = 0;
};

}  // namespace sievekit::detail
