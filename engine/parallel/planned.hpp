// From a planner to the public Planned.
//
// A planner takes a Job, makes its plans there, and returns the work that carries them out. Nothing else stands
// between the two, so asking only for the plan is simply not calling the work.
#pragma once

#include <functional>
#include <memory>

#include "parallel/job.hpp"

namespace sievekit::detail::inline parallel_layer {

template <class Result>
using Work = std::function<Result()>;

// The planner is kept for as long as the work is, so the work may refer to what the planner has captured.
template <class Result>
Planned<Result> planned(const Options& options, std::function<Work<Result>(Job&)> planner) {
  struct State {
    State(Options given, std::function<Work<Result>(Job&)> plan)
        : options(std::move(given)), planner(std::move(plan)) {}

    Options options;
    std::function<Work<Result>(Job&)> planner;
    Job job{options};
    Work<Result> work = planner(job);
  };
  const auto state = std::make_shared<State>(options, std::move(planner));
  state->job.leave_thread();
  return {state->job.summary(), [state] {
            state->job.enter_thread();  // it leaves when the state goes, at the end of Planned::run
            return state->work();
          }};
}

// The same job, with its result passed through `convert`.
template <class Result, class Convert>
auto then(Planned<Result> job, Convert convert) {
  const auto kept = std::make_shared<Planned<Result>>(std::move(job));
  return Planned<std::invoke_result_t<Convert, Result>>(kept->plan(),
                                                        [kept, convert] { return convert(kept->run()); });
}

// Work that is an object with a run(), whose constructor has made the plans.
template <class Runner, class... Arguments>
auto work_of(Arguments&&... arguments) {
  return [runner = std::make_shared<Runner>(std::forward<Arguments>(arguments)...)] { return runner->run(); };
}

}  // namespace sievekit::detail::inline parallel_layer
