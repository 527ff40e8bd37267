// Tables by sieving each block with the prime powers, and the choice between that and factoring each number.
#include "base/array.hpp"
#include "base/estimates.hpp"
#include "kernels/tables/power_sieve.hpp"
#include "kernels/tables/rules.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "tables/dispatch.hpp"
#include "tables/list_rule.hpp"
#include "tables/prime_buckets.hpp"

namespace sievekit::detail::inline tables_layer {
namespace {

// A cell and, on average, four nodes of its list.
constexpr u64 kListCellBytes = sizeof(ListRule::Cell) + 4 * sizeof(ListRule::Node);

constexpr unsigned kFewThreads = 16;

u64 cached_bytes(Function function) {
  return with_function(function, 0, []<class F>(F) { return RuleFor<F>::kBlockBytes; });
}

// What the sieve may take for each number of a block.
u64 scratch_bytes(Function function, u64 last) {
  constexpr u64 kSample = 1 << 20;
  return with_function(function, last, []<class F>(F) {
    return RuleFor<F>::scratch_cells(kSample) * sizeof(typename RuleFor<F>::Cell) / kSample;
  });
}

// A block's values share L2 with its cells. In an L2 of 2 MiB, phi takes a fifth longer with 1 MiB of cells
// than with half that, and no table is faster.
u64 cells_bytes(const Tuning& tuning) { return std::min<u64>(tuning.block_bytes, 512 * kKiB); }

// The size at which a block's cells fit L2.
u64 cached_block_size(const TableQuery& query, const Tuning& tuning) {
  u64 widest = query.functions.empty() ? 2 * sizeof(ListRule::Cell) : 1;
  for (const Function function : query.functions) widest = std::max(widest, cached_bytes(function));
  return cells_bytes(tuning) / widest;
}

// Without buckets every block asks every sieving prime, so blocks grow with their number.
u64 block_size(const TableQuery& query, const Tuning& tuning) {
  return std::max(max_primes({0, isqrt(query.range.last)}) * 4, cached_block_size(query, tuning));
}

// Beyond these sizes, the cache misses of larger blocks cost more than buckets do. Many workers have less of L3
// each.
bool needs_buckets(const TableQuery& query, const Resources& machine) {
  u64 widest = query.functions.empty() ? kListCellBytes : 1;
  for (const Function function : query.functions)
    widest = std::max(widest, scratch_bytes(function, query.range.last));
  const u64 max_bytes = cells_bytes(machine.tuning) * (machine.threads <= kFewThreads ? 32 : 16);
  return block_size(query, machine.tuning) > std::max(max_bytes / widest, logarithms::kMinSievingLimit);
}

// The stored primes end at the size of a block, and the others go through buckets.
PrimeBuckets::Sizes bucket_sizes(Range range, const Stage& stage, u64 block_size) {
  return {{std::max(block_size, logarithms::kMinSievingLimit) + 1, isqrt(range.last)},
          static_cast<u32>(std::countr_zero(block_size)),
          stage.phases.back().tasks};
}

u64 sieving_limit(u64 last, bool adds_logarithms) {
  return std::max(isqrt(last), adds_logarithms ? std::min(last, logarithms::kMinSievingLimit) : 0);
}

template <class F>
struct Cells {
  using Sieve = PowerSieve<RuleFor<F>>;
  Buffer<typename Sieve::Cell> presieved{Sieve::Presieve::cell_count()};
  Buffer<typename Sieve::Cell> scratch;
  Buffer<typename F::Value> values;
  Array<u32> primes;
};

class SievedTable final : public TableMethod {
 public:
  SievedTable(Job& job, const TableQuery& query, const TableStage& stage) : TableMethod(job, query) {
    u64 limit = sieving_limit(range_.last, true);
    if (stage.phases.size() > 1) {
      sizes_ = bucket_sizes(range_, stage, stage.blocks.width());
      limit = sizes_.primes.first - 1;
      buckets_.emplace(job, sizes_, stage.workers);
    }
    primes_ = primes_up_to(job, limit, stage.workers);
  }

  void prepare(const Task& task) override {
    buckets_->fill(Partition(range_, sizes_.width())[task.round], task);
  }

  Column column(size_t index) override {
    return with_function(functions_[index], range_.last, [&]<class F>(F) -> Column {
      const TableKernel& kernel = job_.kernels().tables[functions::kTableIndex<F>];
      const auto cells = std::make_shared<Cells<F>>();
      kernel.prepare(cells->presieved.data());
      return [this, &kernel, cells](Range block) {
        const size_t size = block.size();
        kernel.sieve(cells->presieved.data(), cells->scratch.room(RuleFor<F>::scratch_cells(size)), block.first,
                     size, primes_for(block, sizeof(typename F::Value) == 1, cells->primes),
                     cells->values.room(size));
        return std::span(cells->values.data(), size);
      };
    });
  }

  FactorColumn factors() override {
    using Sieve = PowerSieve<ListRule>;
    struct Lists {
      ListRule rule;
      Buffer<ListRule::Cell> presieved{Sieve::Presieve::cell_count()};
      Buffer<ListRule::Cell> scratch;
      Array<u32> primes;
    };
    const auto state = std::make_shared<Lists>();
    Sieve::Presieve::prepare(state->rule, state->presieved.data());
    return [this, state](Range block, FactorLists& lists) {
      state->rule.restart();
      const std::span cells(state->scratch.room(room_for<ListRule::Cell>(block.size())), block.size());
      Sieve(state->rule, state->presieved.data(), block.first, cells)
          .run(primes_for(block, false, state->primes));
      state->rule.finish(block.first, cells, lists);
    };
  }

  std::optional<std::span<const u32>> sieving_primes(Range block, Array<u32>& room) override {
    return primes_for(block, false, room);
  }

 private:
  [[nodiscard]] std::span<const u32> primes_for(Range block, bool adds_logarithms, Array<u32>& gathered) const {
    if (buckets_)
      buckets_->gather(primes_, (block.first - range_.first) % sizes_.width() >> sizes_.block_shift, gathered);
    const auto primes = buckets_ ? std::span<const u32>(gathered) : std::span(primes_);
    return {primes.begin(), std::ranges::upper_bound(primes, sieving_limit(block.last, adds_logarithms))};
  }

  StoredPrimes primes_;
  PrimeBuckets::Sizes sizes_{};
  std::optional<PrimeBuckets> buckets_;
};

u64 bytes_per_number(const TableQuery& query) {
  const u64 last = query.range.last;
  u64 bytes = query.functions.empty() ? kListCellBytes : value_bytes(query.functions, last);
  for (const Function function : query.functions) bytes += scratch_bytes(function, last);
  return bytes;
}

u64 worthwhile_workers(const TableQuery& query, const Tuning& tuning) {
  constexpr u64 kSlowdown = 32;  // of a number in a table, against one in the sieve of primes
  const u64 work = saturating_add(query.range.size(), isqrt(query.range.last) / kSlowdown);
  return 1 + work / std::max<u64>(tuning.thread_grain / kSlowdown, 1);
}

// Each window sieves the primes afresh, so it is as wide as the budget allows, up to where that hardly counts.
TableStage plan_with_buckets(const TableQuery& query, const Resources& machine) {
  TableStage narrowest = plan_table_windows(query, machine, 1);
  const u64 size = narrowest.blocks.width();
  const u64 width = std::clamp<u64>(isqrt(query.range.last) / 4, 1 << 24, 1 << 27);
  const u64 ideal = std::max(width / size, u64{8} * narrowest.workers);
  for (u64 blocks = std::min(ideal, (u64{1} << 31) / size); blocks > 1; blocks = blocks * 7 / 8) {
    TableStage stage = plan_table_windows(query, machine, blocks);
    if (stage.memory_bytes() <= machine.memory) return stage;
  }
  return narrowest;
}

}  // namespace

TableStage plan_table_windows(const TableQuery& query, const Resources& machine, u64 max_blocks) {
  // Larger blocks leave fewer primes to the buckets. Smaller ones are more tasks, and leave less memory for one
  // thread to free at the end.
  const u64 cached_size = cached_block_size(query, machine.tuning);
  const u64 size = std::max<u64>(machine.threads <= kFewThreads ? 2 * cached_size : cached_size / 2, 128);
  TableStage stage{
      {"sieving blocks by prime powers, with buckets"}, {query.range, size}, open_table<SievedTable>};
  const Footprint for_blocks{
      4 * max_primes({0, size}) + kMiB,
      allocated_size(size * (bytes_per_number(query) + query.worker_bytes)) + 8 * size + kMiB,
      size * query.slot_bytes};
  const Resources half{machine.tuning, machine.threads, machine.memory / 2};
  stage.workers = half.workers(
      saturating_add(worthwhile_workers(query, machine.tuning), query.reading_workers(machine.tuning)),
      for_blocks);

  const u64 blocks = stage.blocks.count();
  const u64 tasks = ceil_div(blocks, ceil_div(blocks, max_blocks));
  stage.rounds = ceil_div(blocks, tasks);
  stage.spare_tasks = stage.rounds * tasks - blocks;
  const u64 work = query.range.size() / stage.rounds;
  stage.phases = {{"fill buckets", 0, work / 2}, {"make blocks", tasks, work - work / 2}};
  const PrimeBuckets::Sizes sizes = bucket_sizes(query.range, stage, size);
  stage.phases[0].tasks = sizes.tasks(stage.workers);
  for (Phase& phase : stage.phases) phase.memory_traffic = saturating_cast(4 * sizes.multiples());
  stage.memory = for_blocks + sizes.footprint(machine.tuning, stage.workers);
  return stage;
}

TableStage plan_sieved_table(const TableQuery& query, const Resources& machine) {
  if (needs_buckets(query, machine)) return plan_with_buckets(query, machine);
  const TableNeeds needs{.method = "sieving blocks by prime powers",
                         .block_size = block_size(query, machine.tuning),
                         .workers = worthwhile_workers(query, machine.tuning),
                         .shared_bytes = 4 * max_primes({0, isqrt(query.range.last)}) + kMiB,
                         .number_bytes = bytes_per_number(query)};
  return fit_table(query, machine, needs, open_table<SievedTable>);
}

TableStage plan_cheapest_table(const TableQuery& query, const Resources& machine) {
  // In nanoseconds, measured as the sieves' cost model is.
  TableStage sieved = plan_sieved_table(query, machine);
  const double numbers = real(query.range.size());
  const double primes = expected_primes({0, isqrt(query.range.last)});
  const double passes = real(sieved.phases.size() > 1 ? sieved.rounds : sieved.blocks.count());
  const double sieving = 100'000 + 10 * numbers + 8 * primes * passes;
  const double factoring = numbers * (150 + 0.25 * std::pow(real(query.range.last), 0.25));
  return sieving < factoring && sieved.memory_bytes() <= machine.memory ? sieved
                                                                        : plan_factored_table(query, machine);
}

}  // namespace sievekit::detail::inline tables_layer
