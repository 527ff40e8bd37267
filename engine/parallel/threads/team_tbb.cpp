#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>

#include "parallel/team.hpp"
#include "sievekit/options.hpp"

namespace sievekit {

ThreadLimit::ThreadLimit(unsigned threads)
    : control_(std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                                     std::max(threads, 1U))) {}

ThreadLimit::~ThreadLimit() = default;

namespace detail::inline parallel_layer {
namespace {

// A thread that is in no arena has an implicit one, with a slot for every core. One task there wakes all its
// threads, whatever the plan or a container's quota says.
bool caller_is_in_an_arena() {
  const bool is_in_a_task = tbb::task::current_context() != nullptr;
  return is_in_a_task || tbb::this_task_arena::max_concurrency() != tbb::info::default_concurrency();
}

}  // namespace

struct Team::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

Team::Team(unsigned threads, bool may_inherit) : inherit_(may_inherit && caller_is_in_an_arena()) {
  // An arena larger than this would print a warning.
  size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  if (inherit_) allowed = std::min(allowed, static_cast<size_t>(tbb::this_task_arena::max_concurrency()));
  size_ = static_cast<unsigned>(std::min<size_t>(threads, allowed));
}

Team::~Team() = default;

void Team::run(unsigned workers, FunctionRef<void(Spawn)> leader) {
  if (const auto slots = static_cast<int>(workers); !inherit_ && (!arena_ || arena_->max_concurrency() < slots))
    arena_ = std::make_unique<Arena>(slots);
  // Isolated twice over: the wait takes none of the caller's tasks, and cancelling the caller's group does not
  // silently drop ours.
  const auto lead = [&] {
    tbb::this_task_arena::isolate([&] {
      tbb::task_group_context context(tbb::task_group_context::isolated);
      tbb::task_group helpers(context);
      leader([&](std::function<void()> helper) { helpers.run(std::move(helper)); });
      helpers.wait();
    });
  };
  if (arena_) {
    arena_->execute(lead);
  } else {
    lead();
  }
}

}  // namespace detail::inline parallel_layer
}  // namespace sievekit
