// One call into the library. It joins three things: the Context, which never changes; the Allowance, from which
// its planners learn of the machine; and the Meter of its run. A job that plans one worker never starts oneTBB.
#pragma once

#include <string_view>

#include "base/formatted.hpp"
#include "base/frame.hpp"
#include "base/memory_account.hpp"
#include "parallel/allowance.hpp"
#include "parallel/meter.hpp"
#include "sievekit/info.hpp"
#include "sievekit/plan.hpp"

namespace sievekit::detail::inline parallel_layer {

class Job {
 public:
  // Progress is reported against `work` and the work of every plan. The options must outlive the job.
  explicit Job(const Options& options, u64 work = 0) : Job(Context::of(options), work) {}
  explicit Job(const Context& context, u64 work = 0);

  [[nodiscard]] const Kernels& kernels() const { return context_.kernels; }
  [[nodiscard]] const Tuning& tuning() const { return allowance_.tuning(); }
  [[nodiscard]] const Options& options() const { return context_.options; }
  [[nodiscard]] std::string_view algorithm() const { return options().algorithm; }

  // Takes the frame of the numbers that the job is about, and returns their offsets. Every later range is in
  // that frame.
  Range place(WideRange numbers) {
    frame_ = Frame::of(numbers);
    return frame_.offsets(numbers);
  }
  [[nodiscard]] const Frame& frame() const { return frame_; }

  // Planning.

  Allowance& allowance() { return allowance_; }

  // Returns planner(resources), which is a Stage or a vector of stages. Refuses a plan that the memory budget
  // cannot hold, naming what it needs. The planner first gets an unlimited machine, and plans again for the
  // real one unless that plan is small.
  template <class Planner>
  auto plan(const Planner& planner) {
    auto plan = planner(allowance_.unlimited());
    bool small = true;
    double nanoseconds = 0;
    each_stage(plan, [&](const Stage& stage) {
      small = small && Allowance::is_small(stage);
      nanoseconds += stage.likely_nanoseconds();
    });
    const bool is_first_plan = methods_.empty();  // so nothing relies on the sizes yet
    if (!small) plan = planner(allowance_.for_work(nanoseconds, is_first_plan));
    std::pair<u64, std::string_view> peak{0, ""};
    each_stage(plan, [&](const Stage& stage) {
      if (const u64 bytes = allowance_.peak_of(stage); bytes > peak.first) peak = {bytes, stage.method};
      accept(stage);
    });
    const auto [bytes, method] = peak;
    if (!allowance_.fits(bytes))
      allowance_.require(bytes, method.empty() ? "this job" : formatted("this job ({})", method));
    return plan;
  }

  // The plan for work that is one phase, on up to `workers` workers.
  Stage plan(const char* method, Phase phase, Footprint memory, u64 workers);

  // Takes back a plan that will not be run after all, so that progress does not wait for its work.
  template <class Stages>
  void withdraw(const Stages& plan) {
    each_stage(plan, [&](const Stage& stage) { meter_.withdraw(stage.work()); });
  }

  // The size that its output file will have.
  void expect_file(u64 bytes) { file_bytes_ = bytes; }

  // All that has been planned so far, in the public form.
  [[nodiscard]] Plan summary() const;

  // Running.

  // A job belongs to the thread that made it. To be run later, it leaves that one and enters the one that runs
  // it.
  void leave_thread() { residence_.reset(); }
  void enter_thread();

  // Null without a cap on memory.
  [[nodiscard]] const std::shared_ptr<MemoryAccount>& account() const { return account_; }

  // As Meter's. `expect` is for searches that find out their work as they go.
  void advance(u64 work) { meter_.advance(work); }
  void poll() { meter_.poll(); }
  void expect(u64 more_work) { meter_.expect(more_work); }
  void withdraw_work(u64 work) { meter_.withdraw(work); }

  // Polls the job that this thread has entered, if there is one. It is for code that has waited on the outside
  // world, so it reports progress at once: that is when Python looks for a signal.
  static void poll_current();

  [[nodiscard]] const Topology* topology() const { return allowance_.topology(); }

  // The threads of a plan that has several workers.
  void run_team(FunctionRef<void(Team::Spawn)> leader) { allowance_.team().run(most_workers_, leader); }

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

  void accept(const Stage& stage);

  const Context context_;
  Frame frame_;
  std::shared_ptr<MemoryAccount> account_;
  std::optional<Residence> residence_;
  Allowance allowance_;
  Meter meter_;

  // Of the plans so far.
  std::vector<std::string_view> methods_;
  unsigned most_workers_ = 1;
  u64 tasks_ = 0;
  u64 peak_bytes_ = 0;
  std::optional<u64> file_bytes_;
};

}  // namespace sievekit::detail::inline parallel_layer
