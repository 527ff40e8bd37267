#include "tables/method.hpp"

#include "base/named.hpp"
#include "parallel/reader_clock.hpp"

namespace sievekit {
namespace detail::inline tables_layer {
namespace {

std::span<const TableAlgorithm> table_registry() {
  static const std::vector<TableAlgorithm> all{
      {.name = "auto",
       .summary = "the cheapest method, a formula included",
       .plan = plan_cheapest_table,
       .threaded = true,
       .may_sieve = true,
       .sums_methods = {&kSumsByTable, &kSumsByFormula}},
      {.name = "sieve",
       .summary = "eratosthenes-blocked, or factor for a narrow window high up",
       .plan = plan_cheapest_table,
       .threaded = true,
       .may_sieve = true},
      {.name = "eratosthenes-blocked",
       .summary = "sieves each block by prime powers",
       .plan = plan_sieved_table,
       .threaded = true,
       .may_sieve = true},
      {.name = "factor",
       .summary = "factors each number by itself",
       .plan = plan_factored_table,
       .threaded = true,
       .may_sieve = false},
      {.name = "linear-baseline",
       .summary = "the classic recurrence: a whole array, one thread",
       .plan = plan_linear_baseline_table,
       .threaded = false,
       .may_sieve = false},
      {.name = "linear-blocked",
       .summary = "the recurrence in blocks, each composite written once",
       .plan = plan_linear_blocked_table,
       .threaded = true,
       .may_sieve = false},
      {.name = "combinatorial",
       .summary = "a formula, in about x^(2/3) steps",
       .plan = plan_cheapest_table,
       .threaded = true,
       .may_sieve = false,
       .sums_methods = {&kSumsByFormula}},
  };
  return all;
}

bool makes_tables(const TableAlgorithm& algorithm) {
  return std::ranges::count(algorithm.sums_methods, &kSumsByTable) != 0;
}

}  // namespace

const TableAlgorithm& table_algorithm_named(std::string_view name) {
  return find_named(table_registry(), name, "table algorithm");
}

const TableAlgorithm& table_maker_named(std::string_view name) {
  const TableAlgorithm& algorithm = table_algorithm_named(name);
  if (!makes_tables(algorithm)) reject("the {} algorithm gives only the sum of a table; choose a sieve", name);
  return algorithm;
}

TableStage fit_table(const TableQuery& query, const Resources& machine, const TableNeeds& needs,
                     decltype(TableStage::open) open) {
  const auto footprint = [&](u64 numbers) {
    // Running sums have one entry more than their block, which can take a huge page of its own.
    const u64 callers_bytes = allocated_size((numbers + 1) * query.worker_bytes);
    return Footprint{needs.shared_bytes, numbers * needs.number_bytes + callers_bytes,
                     numbers * query.slot_bytes};
  };
  const unsigned wanted =
      machine.workers(saturating_add(needs.workers, query.reading_workers(machine.tuning)), {});
  u64 size = std::min(needs.block_size, ceil_div(query.range.size(), wanted));
  if (query.reading_nanoseconds != 0)
    size = std::min(size, std::max(saturating_cast(kMaxReadingNanoseconds / query.reading_nanoseconds),
                                   query.min_reading_width));
  // Many workers finish together only if each has many blocks. Small ones also leave less memory to clear and
  // free.
  constexpr u64 kFewWorkers = 16;
  constexpr u64 kBlocksPerWorker = 32;
  if (wanted > kFewWorkers)
    size = std::clamp(query.range.size() / (kBlocksPerWorker * wanted), ceil_div(size, 4), size);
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

}  // namespace detail::inline tables_layer

std::vector<Algorithm> table_algorithms() {
  return detail::describe(detail::table_registry(), detail::makes_tables);
}

}  // namespace sievekit
