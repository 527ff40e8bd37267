// Plans for the blocked sieve that its planner would seldom choose: any wheel, any sieving limit, any window.
#pragma once

#include "sieve/eratosthenes/layout.hpp"
#include "sieve/eratosthenes/plane_sieve.hpp"
#include "sieve/registry.hpp"
#include "support/jobs.hpp"

namespace sievekit::test {

struct Blueprint {
  u32 wheel_primes = 3;        // only a count can have more than eight planes
  u64 sieving_limit = kMax64;  // below the root, the survivors are tested
  u64 window = 0;  // if not 0, the numbers in a window; the primes above the L3 limit then take buckets
  u64 planes = 0;  // for large gaps, if it is to be fewer than the wheel has
};

// Sieves the range in one stage, with the pattern's own planes if it has one. Those cannot show a match whose
// members are sieving primes, and buckets would cross off their own primes, so the range must lie above these.
class BuiltPlan {
 public:
  BuiltPlan(const Setting& setting, Query query, const Blueprint& blueprint)
      : job_(context_of(setting)), query_(std::move(query)), shapes_(query_.pattern, {}) {
    plan_ = job_.plan([&](const Resources& machine) { return build(blueprint, machine); });
  }

  [[nodiscard]] const SieveStage& stage() const { return plan_.front(); }

  // As SieveRun::in_order.
  template <class Slot, class Produce, class Consume>
  void in_order(const Produce& produce, const Consume& consume) {
    const auto consume_all = [&](Slot& slot) {
      consume(slot);
      return true;
    };
    const unsigned workers = plan_.empty() ? 1 : stage().workers;
    with_slots<Slot>(job_, workers, consume_all, false, [&](auto& slots, const Consumer* consumer) {
      const auto visit = [&](const SieveTask& task) { produce(task, slots.get(task.slot)); };
      return run_sieve_plan(job_, kCheapestSieve, query_, plan_, visit, consumer);
    });
  }

  u64 count() {
    u64 total = 0;
    in_order<u64>([](const SieveTask& task, u64& own) { own = task.count(); }, [&](u64 own) { total += own; });
    return total;
  }

  std::vector<u64> list() {
    using Members = std::vector<u64>;
    Members all;
    const auto read = [](const SieveTask& task, Members& own) {
      own.clear();
      task.read([&](std::span<const u64> run) { own.insert(own.end(), run.begin(), run.end()); });
    };
    in_order<Members>(read, [&](const Members& own) { all.insert(all.end(), own.begin(), own.end()); });
    return all;
  }

 private:
  [[nodiscard]] SievePlan build(const Blueprint& blueprint, const Resources& machine) const {
    const Range firsts = query_.firsts();
    if (shapes_.all().empty() || shapes_.all()[0].terms(firsts).empty()) return {};
    Candidate candidate = candidate_for(query_, shapes_.all(), false, firsts, machine);
    Blocking& blocking = candidate.blocking;
    candidate.counts_classes = query_.request_as<ClassRequest>() != nullptr;
    constexpr u64 kMaxListedPlanes = 8;
    while (blocking.wheel_primes < blueprint.wheel_primes) {
      Candidate larger = candidate;
      grow_wheel(larger);
      if (!larger.counts_planes() && larger.blocking.planes > kMaxListedPlanes) break;
      candidate = larger;
    }
    if (blueprint.planes != 0) blocking.planes = blueprint.planes;

    const bool has_windows = blueprint.window != 0;
    const u64 limit = std::min(blueprint.sieving_limit, candidate.root);
    const u64 l3_limit = has_windows ? machine.tuning.l3_limit : limit;
    blocking.tiers = tiers_for(machine.tuning, shapes_.all()[0].offsets.size(), l3_limit, limit);
    candidate.workers = machine.threads;
    lay_out(candidate, machine, has_windows, has_windows ? ceil_div(blueprint.window, blocking.wheel) : kMax64);
    return {stage_of(candidate, machine.tuning, firsts)};
  }

  Job job_;
  Query query_;
  Shapes shapes_;
  SievePlan plan_;
};

}  // namespace sievekit::test
