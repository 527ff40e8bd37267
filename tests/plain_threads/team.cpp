// Team on std::thread, for builds that cannot use oneTBB: ThreadSanitizer reports races inside it that are not
// there, and a cross-compiler has no copy of it.
#include "parallel/team.hpp"

#include <thread>
#include <vector>

#include "sievekit/options.hpp"

namespace sievekit {

ThreadLimit::ThreadLimit(unsigned /*threads*/) {}

ThreadLimit::~ThreadLimit() = default;

namespace detail::inline parallel_layer {

struct Team::Arena {};

Team::Team(unsigned threads, bool /*may_inherit*/) : size_(threads) {}

Team::~Team() = default;

void Team::run(unsigned /*workers*/, FunctionRef<void(Spawn)> leader) {
  std::vector<std::jthread> helpers;
  leader([&](std::function<void()> helper) { helpers.emplace_back(std::move(helper)); });
}

}  // namespace detail::inline parallel_layer
}  // namespace sievekit
