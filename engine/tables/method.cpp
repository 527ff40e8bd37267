#include "tables/method.hpp"

#include "base/named.hpp"

namespace sievekit {
namespace detail {
namespace {

constexpr std::array kAlgorithms{
    TableAlgorithm{"auto", "the cheapest method, a formula included", plan_cheapest_table, true, true, true},
    TableAlgorithm{"sieve", "eratosthenes-blocked, or factor for a narrow window high up", plan_cheapest_table,
                   true, true},
    TableAlgorithm{"eratosthenes-blocked", "sieves each block by prime powers", plan_sieved_table, true, true},
    TableAlgorithm{"factor", "factors each number by itself", plan_factored_table, true, false},
    TableAlgorithm{"linear-baseline", "the classic recurrence: a whole array, one thread",
                   plan_linear_baseline_table, false, false},
    TableAlgorithm{"linear-blocked", "the recurrence in blocks, each composite written once",
                   plan_linear_blocked_table, true, false},
    TableAlgorithm{"combinatorial", "a formula, in about x^(2/3) steps", nullptr, true, false, true},
};

}  // namespace

std::span<const TableAlgorithm> table_registry() { return kAlgorithms; }

const TableAlgorithm& table_algorithm_named(std::string_view name) {
  return find_named(kAlgorithms, name, "table algorithm");
}

TableStage fit_table(const TableQuery& query, const Resources& machine, const TableNeeds& needs,
                     decltype(TableStage::open) open) {
  const auto footprint = [&](u64 numbers) {
    // Running sums have one entry more than their block, which can take a huge page of its own.
    const u64 callers_bytes = allocated_size((numbers + 1) * query.worker_bytes);
    return Footprint{needs.shared_bytes, numbers * needs.number_bytes + callers_bytes,
                     numbers * query.slot_bytes};
  };
  const unsigned wanted = machine.workers(needs.workers, {});
  u64 size = std::min(needs.block_size, ceil_div(query.range.size(), wanted));
  // Smaller blocks cost time, but fewer workers cost more.
  const u64 min_size = std::min(size, std::max<u64>(needs.block_size / 16, 4096));
  while (size > min_size && footprint(size).total(wanted) > machine.memory) size = std::max(size / 2, min_size);
  const Partition blocks(query.range, size);
  return {{needs.method,
           machine.workers(wanted, footprint(size)),
           footprint(size),
           {{"make blocks", blocks.count(), query.range.size()}}},
          blocks,
          open};
}

}  // namespace detail

std::vector<Algorithm> table_algorithms() {
  return detail::describe(detail::table_registry(), [](const auto& method) { return method.plan != nullptr; });
}

}  // namespace sievekit
