#include "projection.hpp"

namespace sievekit::detail {
namespace {

// From the leader's call for a helper to that helper's first step, as when a thread is woken.
constexpr double kWakeSeconds = 20e-6;

Projection* current_projection = nullptr;

}  // namespace

Projection::Projection() { current_projection = this; }

Projection::~Projection() { current_projection = nullptr; }

Projection* Projection::active() {
  return current_projection != nullptr && !current_projection->in_step_ ? current_projection : nullptr;
}

void Projection::serially(const void* resource, FunctionRef<void()> action) {
  Projection* const self = current_projection;
  if (self == nullptr || !self->in_step_) return action();
  self->step_waits_ += std::max(0.0, self->free_at_[resource] - self->step_time());
  action();
  self->free_at_[resource] = self->step_time();
}

void Projection::run(PhaseWork& work) {
  const Phase& phase = work.phase();
  Schedule& schedule = work.schedule();
  totals();
  const auto found = std::ranges::find(totals_, phase.name, &PhaseTotal::name);
  PhaseTotal& total = found != totals_.end() ? *found : totals_.emplace_back(PhaseTotal{phase.name});
  free_at_.clear();

  // As in the executor, a helper that finds nothing to do leaves, and only the leader can call it back.
  struct Event {
    unsigned worker;
    std::optional<Step> ended{};
  };
  std::multimap<double, Event> events{{0, {0}}};
  std::vector<unsigned> away;
  for (unsigned worker = work.workers(); worker-- > 1;) away.push_back(worker);
  bool leader_waits = false;
  double end = 0;
  while (!events.empty()) {
    const auto [now, event] = *events.begin();
    events.erase(events.begin());
    if (event.ended) {
      schedule.complete(*event.ended);
      end = now;
      if (leader_waits) events.insert({now, {0}});
      leader_waits = false;
    }
    const std::optional<Step> step = schedule.take(event.worker == 0, 0);
    for (u64 wanted = schedule.steps_for_helpers(); event.worker == 0 && wanted > 0 && !away.empty();
         --wanted) {
      events.insert({now + kWakeSeconds, {away.back()}});
      away.pop_back();
    }
    if (!step) {
      if (event.worker == 0) {
        leader_waits = true;
      } else {
        away.push_back(event.worker);
      }
      continue;
    }
    in_step_ = true;
    step_start_ = now;
    step_waits_ = 0;
    step_watch_ = {};
    if (!work.perform(*step, event.worker)) schedule.end_early();
    const double time = step_time();
    in_step_ = false;
    total.tasks += step->kind == Step::Kind::run ? 1 : 0;
    total.workers.insert(event.worker);
    total.work += time - now - step_waits_;
    events.insert({time, {event.worker, step}});
  }
  total.seconds += end;
  total.memory_traffic += phase.memory_traffic;
  outside_ = {};
}

std::vector<Projection::PhaseTotal> Projection::totals() {
  totals_[0].seconds += outside_.seconds();
  totals_[0].work = totals_[0].seconds;
  outside_ = {};
  return totals_;
}

}  // namespace sievekit::detail
