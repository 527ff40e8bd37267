// All that engine/parallel/threads defines, without threads.
#include <unistd.h>

#include "parallel/thread_limit.hpp"
#include "parallel/turns.hpp"
#include "projection.hpp"

namespace sievekit {

ThreadLimit::ThreadLimit(unsigned /*threads*/) {}

ThreadLimit::~ThreadLimit() = default;

namespace detail::inline parallel_layer {

u64 startable_threads(u64 wanted) { return wanted; }

struct Team::Arena {};

Team::Team(unsigned threads, bool /*inherit*/) : size_(threads) {}

Team::~Team() = default;

void run_on_workers(PhaseWork& work) {
  if (Projection* const projection = Projection::active()) return projection->run(work);
  while (const std::optional<Step> step = work.schedule().take(true, 0)) {
    if (!work.perform(*step, 0)) work.schedule().end_early();
    work.schedule().complete(*step);
  }
}

// Tasks run one at a time and in order, so it is always this one's turn.
void Turns::take(u64 /*number*/, FunctionRef<void()> prepare, FunctionRef<void()> step) {
  prepare();
  Projection::serially(this, step);
}

}  // namespace detail::inline parallel_layer
}  // namespace sievekit

// The kernel lets one thread at a time write to a file. The linker's --wrap sends the library's writes here.
extern "C" ssize_t __real_pwrite(int descriptor, const void* bytes, size_t size, off_t offset);

extern "C" ssize_t __wrap_pwrite(int descriptor, const void* bytes, size_t size, off_t offset) {
  static std::map<int, char> files;  // an address for each
  ssize_t written = 0;
  sievekit::detail::Projection::serially(&files[descriptor],
                                         [&] { written = __real_pwrite(descriptor, bytes, size, offset); });
  return written;
}
