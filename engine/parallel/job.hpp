// One call into the library: its options resolved, its memory budget, its progress, and its threads.
//
// Work runs in numbered lanes. A lane belongs to one thread at a time, so what is kept per lane needs no lock.
// Lane 0 is the calling thread, and a job with one lane never starts oneTBB.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string_view>
#include <thread>
#include <vector>

#include "base/function_ref.hpp"
#include "base/stopwatch.hpp"
#include "base/tuning.hpp"
#include "kernels/kernels.hpp"
#include "parallel/team.hpp"
#include "sievekit/options.hpp"

namespace sievekit::detail {

inline constexpr unsigned kMostThreads = 4096;

// Working memory, in bytes.
struct Footprint {
  u64 shared = 0;
  u64 per_lane = 0;

  Footprint operator+(Footprint other) const;
  [[nodiscard]] u64 total(unsigned lanes) const;
};

class Job {
 public:
  // `work` is the total that progress is reported against. The options must outlive the job.
  Job(const Options& options, u64 work);

  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  [[nodiscard]] std::string_view algorithm() const { return options_.algorithm; }

  // How many lanes to use for this many tasks.
  unsigned lanes(u64 tasks);

  [[nodiscard]] bool fits(Footprint footprint, unsigned lanes);

  // As many of those lanes as the budget holds. Refuses `what`, naming its minimum, if it holds none.
  unsigned fit(Footprint footprint, u64 tasks, std::string_view what);

  // The bytes that working memory may take.
  u64 budget();

  // Refuses results of this size if the machine has no room for them, whatever the budget.
  static void require_room(u64 bytes, std::string_view what);

  // Any thread may call these. They throw if the job is cancelled.
  void advance(u64 work);
  void poll();

  // Adds to the total, for searches that find out as they go.
  void expect(u64 more_work);

  // Calls body(index, lane) for every index below `count`, handing indices out in order as lanes fall free.
  void for_each(u64 count, unsigned lanes, FunctionRef<void(u64 index, unsigned lane)> body);

  // Runs `leader` on the calling thread with the means to start helpers. See Team::run.
  void lead(FunctionRef<void(Team::Spawn)> leader) { team_->run(leader); }

 private:
  const Options& options_;
  const Kernels& kernels_;
  const Tuning& tuning_;
  std::optional<Team> team_;
  std::optional<u64> free_memory_;
  std::thread::id caller_ = std::this_thread::get_id();
  Stopwatch since_report_;
  u64 total_;
  std::atomic<u64> done_ = 0;
};

// Rejects an instruction set that this CPU lacks, for callers that may never start a job.
inline void check_options(const Options& options) { const Job job(options, 0); }

// One T for each lane, made by the lane that first needs it, so that its memory is near that core.
template <class T>
class PerLane {
 public:
  explicit PerLane(unsigned lanes = 0) : items_(lanes) {}

  template <class... Arguments>
  T& get(unsigned lane, Arguments&&... arguments) {
    if (!items_[lane]) items_[lane] = std::make_unique<Padded>(std::forward<Arguments>(arguments)...);
    return items_[lane]->item;
  }

  template <class Visit>
  void each(const Visit& visit) const {
    for (const auto& padded : items_) {
      if (padded) visit(padded->item);
    }
  }

  // Keeps what there is. Not while lanes run.
  void grow(unsigned lanes) { items_.resize(std::max<size_t>(items_.size(), lanes)); }

 private:
  struct alignas(128) Padded {  // no two lanes write one cache line, or one prefetched pair
    template <class... Arguments>
    explicit Padded(Arguments&&... arguments) : item(std::forward<Arguments>(arguments)...) {}
    T item;
  };

  std::vector<std::unique_ptr<Padded>> items_;
};

// The sum of term(index, lane) over every index below `count`.
template <class T, class Term>
T parallel_sum(Job& job, u64 count, unsigned lanes, const Term& term) {
  PerLane<T> sums(lanes);
  job.for_each(count, lanes, [&](u64 index, unsigned lane) { sums.get(lane) += term(index, lane); });
  T total{};
  sums.each([&](const T& sum) { total += sum; });
  return total;
}

}  // namespace sievekit::detail
