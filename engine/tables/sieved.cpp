// Tables by sieving each block with the prime powers, and the choice between that and factoring each number.
#include "base/estimates.hpp"
#include "kernels/tables/power_sieve.hpp"
#include "kernels/tables/rules.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "tables/dispatch.hpp"
#include "tables/list_rule.hpp"
#include "tables/prime_buckets.hpp"

namespace sievekit::detail {
namespace {

// A cell and, on average, three nodes of its list.
constexpr u64 kListCellBytes = sizeof(ListRule::Cell) + 3 * sizeof(ListRule::Node);

u64 cell_bytes(Function function, u64 last) {
  return with_function(function, last, []<class F>(F) { return sizeof(typename RuleFor<F>::Cell); });
}

// The size at which a block's cells fit L2.
u64 cached_block_size(const TableQuery& query, const Tuning& tuning) {
  const auto has_wide_cells = [](Function function) { return cell_bytes(function, 0) > 2; };
  const bool wide = query.functions.empty() || std::ranges::any_of(query.functions, has_wide_cells);
  return tuning.block_bytes / (wide ? 8 : 4);
}

// Without buckets every block asks every sieving prime, so blocks grow with their number.
u64 block_size(const TableQuery& query, const Tuning& tuning) {
  return std::max(max_primes({0, isqrt(query.range.last)}) * 4, cached_block_size(query, tuning));
}

// Beyond this, the cache misses of larger blocks cost more than buckets do.
bool needs_buckets(const TableQuery& query, const Tuning& tuning) {
  return block_size(query, tuning) > std::max<u64>(8 * cached_block_size(query, tuning), 4096);
}

// The stored primes end at the size of a block, and the others go through buckets.
PrimeBuckets::Sizes bucket_sizes(Range range, const Stage& stage, u64 block_size) {
  return {{block_size + 1, isqrt(range.last)},
          static_cast<u32>(std::countr_zero(block_size)),
          stage.phases.back().tasks};
}

// WeightRule may need primes beyond the square root.
u64 weights_limit(Range block) {
  return std::min(block.last, saturating_mul(32, ceil_div(block.last, block.first)));
}

// The pre-sieve needs the primes up to 37.
u64 sieving_limit(Range block, bool has_weights) {
  return std::max<u64>({isqrt(block.last), has_weights ? weights_limit(block) : 0, 37});
}

template <class F>
struct Cells {
  using Sieve = PowerSieve<RuleFor<F>>;
  Buffer<typename Sieve::Cell> presieved{Sieve::presieved_cells()};
  Buffer<typename Sieve::Cell> scratch;
  Buffer<typename F::Value> values;
  std::vector<u32> primes;
};

class SievedTable final : public TableMethod {
 public:
  // The first block starts lowest for its size, so it is the one whose limit may pass the root.
  SievedTable(Job& job, const TableQuery& query, const TableStage& stage) : TableMethod(job, query) {
    u64 limit = isqrt(range_.last);
    if (stage.phases.size() > 1) {
      sizes_ = bucket_sizes(range_, stage, stage.blocks.width());
      limit = sizes_.primes.first - 1;
      buckets_.emplace(job, sizes_, stage.workers);
    }
    primes_ = primes_up_to(job, std::max({limit, weights_limit(stage.blocks[0]), u64{64}}), stage.workers);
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
        kernel.sieve(cells->presieved.data(), cells->scratch.room(Cells<F>::Sieve::scratch_cells(size)),
                     block.first, size, primes_for(block, kHasWeights<F>, cells->primes),
                     cells->values.room(size));
        return std::span(cells->values.data(), size);
      };
    });
  }

  FactorColumn factors() override {
    using Sieve = PowerSieve<ListRule>;
    struct Lists {
      ListRule rule;
      Buffer<ListRule::Cell> presieved{Sieve::presieved_cells()};
      Buffer<ListRule::Cell> scratch;
      std::vector<u32> primes;
    };
    const auto state = std::make_shared<Lists>();
    Sieve::prepare(state->rule, state->presieved.data());
    return [this, state](Range block, FactorLists& lists) {
      state->rule.restart();
      Sieve sieve(state->rule, state->presieved.data(), state->scratch.room(Sieve::scratch_cells(block.size())),
                  block.first, block.size());
      state->rule.finish(block.first, sieve.run(primes_for(block, false, state->primes)), lists);
    };
  }

  std::optional<std::span<const u32>> sieving_primes(Range block, std::vector<u32>& room) override {
    return primes_for(block, false, room);
  }

 private:
  [[nodiscard]] std::span<const u32> primes_for(Range block, bool has_weights,
                                                std::vector<u32>& gathered) const {
    if (buckets_) {
      gathered = primes_;
      buckets_->append_to(gathered, (block.first - range_.first) % sizes_.width() >> sizes_.block_shift);
    }
    const std::vector<u32>& primes = buckets_ ? gathered : primes_;
    return {primes.begin(), std::ranges::upper_bound(primes, sieving_limit(block, has_weights))};
  }

  std::vector<u32> primes_;
  PrimeBuckets::Sizes sizes_{};
  std::optional<PrimeBuckets> buckets_;
};

// Each window sieves the primes afresh, so it is as wide as the budget allows, up to where that hardly counts.
TableStage plan_with_buckets(const TableQuery& query, const Resources& machine, u64 number_bytes, u64 wanted) {
  // Larger blocks leave fewer primes to the buckets, and smaller ones are more tasks in less memory.
  const u64 size =
      std::max<u64>(cached_block_size(query, machine.tuning) * (machine.threads <= 16 ? 2 : 1), 128);
  const u64 root = isqrt(query.range.last);
  TableStage stage{
      {"sieving blocks by prime powers, with buckets"}, {query.range, size}, open_table<SievedTable>};
  const u64 blocks = stage.blocks.count();
  const Footprint for_blocks{4 * max_primes({0, size}) + kMiB,
                             allocated_size(size * (number_bytes + query.worker_bytes)) + 8 * size + kMiB,
                             size * query.slot_bytes};
  stage.workers = Resources{machine.tuning, machine.threads, machine.memory / 2}.workers(wanted, for_blocks);
  const u64 ideal = std::max<u64>(std::clamp<u64>(root / 4, 1 << 24, 1 << 27) / size, u64{8} * stage.workers);
  for (u64 most = machine.tuning.window != 0 ? ceil_div(machine.tuning.window, size)
                                             : std::min(ideal, (u64{1} << 31) / size);
       ; most = most * 7 / 8) {
    stage.rounds = ceil_div(blocks, most);
    const u64 tasks = ceil_div(blocks, stage.rounds);
    const u64 work = query.range.size() / stage.rounds;
    stage.rounds = ceil_div(blocks, tasks);
    stage.spare_tasks = stage.rounds * tasks - blocks;
    stage.phases = {{"fill buckets", 0, work / 2}, {"make blocks", tasks, work - work / 2}};
    const PrimeBuckets::Sizes sizes = bucket_sizes(query.range, stage, size);
    stage.phases[0].tasks = sizes.tasks(stage.workers);
    stage.phases[0].memory_traffic = stage.phases[1].memory_traffic = saturating_cast(4 * sizes.multiples());
    stage.memory = for_blocks + sizes.footprint(machine.tuning, stage.workers);
    if (stage.memory_bytes() <= machine.memory || most == 1) return stage;
  }
}

}  // namespace

TableStage plan_sieved_table(const TableQuery& query, const Resources& machine) {
  const u64 last = query.range.last;
  const u64 root = isqrt(last);
  u64 number_bytes = query.functions.empty() ? kListCellBytes : value_bytes(query.functions, last);
  for (const Function function : query.functions) number_bytes += cell_bytes(function, last);
  const u64 workers =
      1 + saturating_add(query.range.size(), root / 32) / std::max<u64>(machine.tuning.thread_grain / 32, 1);
  if (needs_buckets(query, machine.tuning)) return plan_with_buckets(query, machine, number_bytes, workers);
  return fit_table(query, machine,
                   {"sieving blocks by prime powers", block_size(query, machine.tuning), workers,
                    4 * max_primes({0, root}) + kMiB, number_bytes},
                   open_table<SievedTable>);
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

}  // namespace sievekit::detail
