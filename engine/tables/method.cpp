#include "tables/method.hpp"

#include "base/named.hpp"

namespace sievekit {
namespace detail {
namespace {

constexpr std::array kAlgorithms{
    TableAlgorithm{"auto", "eratosthenes-blocked, or factor for a narrow window high up", open_auto_table,
                   true},
    TableAlgorithm{"eratosthenes-blocked", "sieves each block by prime powers", open_sieved_table, true},
    TableAlgorithm{"factor", "factors each number by itself", open_factored_table, true},
    TableAlgorithm{"linear-baseline", "the classic recurrence: a whole array, one thread",
                   open_linear_baseline_table, false},
    TableAlgorithm{"linear-blocked", "the recurrence in blocks, each composite written once",
                   open_linear_blocked_table, true},
};

}  // namespace

std::span<const TableAlgorithm> table_registry() { return kAlgorithms; }

const TableAlgorithm& table_algorithm_of(const Job& job) {
  return find_named(kAlgorithms, job.algorithm(), "table algorithm");
}

void TableMethod::fit(const TableRequest& request, u64 size, u64 shared, u64 column_bytes, u64 tasks,
                      const char* what) {
  const auto footprint = [&](u64 numbers) {
    return Footprint{shared, kMiB + request.lane_bytes(numbers, column_bytes)};
  };
  lanes_ = job_.lanes(tasks);
  block_size_ = std::min(size, ceil_div(range_.size(), lanes_));
  const u64 least =
      std::min(block_size_, std::max<u64>(size / 16, 4096));  // smaller blocks cost time, fewer lanes more
  while (block_size_ > least && !job_.fits(footprint(block_size_), lanes_))
    block_size_ = std::max(block_size_ / 2, least);
  lanes_ = job_.fit(footprint(block_size_), lanes_, what);
}

}  // namespace detail

std::vector<Algorithm> table_algorithms() { return detail::describe(detail::table_registry()); }

}  // namespace sievekit
