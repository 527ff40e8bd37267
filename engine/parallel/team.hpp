// The one place where threads come from. threads/team_tbb.cpp implements it on oneTBB.
#pragma once

#include <functional>
#include <memory>

#include "base/function_ref.hpp"

namespace sievekit::detail::inline parallel_layer {

class Team {
 public:
  // Starts a helper, which may run at once, later, or only when the leader has finished. It must not throw.
  using Spawn = FunctionRef<void(std::function<void()> helper)>;

  // At most `threads`, and as many as the process allows. With `may_inherit`, a caller that is in an arena
  // keeps the job there.
  Team(unsigned threads, bool may_inherit);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  [[nodiscard]] unsigned size() const { return size_; }

  // Runs `leader`, which must not throw, on the calling thread, and then waits for its helpers.
  // Each thread takes memory, so no more are woken than the job has workers.
  void run(unsigned workers, FunctionRef<void(Spawn)> leader);

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
  unsigned size_;
  [[maybe_unused]] bool inherit_ = false;
};

}  // namespace sievekit::detail::inline parallel_layer
