// Tables by sieving each block with the prime powers, and the choice between that and factoring each number.
#include "base/estimates.hpp"
#include "kernels/tables/power_sieve.hpp"
#include "kernels/tables/rules.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "tables/dispatch.hpp"
#include "tables/list_rule.hpp"

namespace sievekit::detail {
namespace {

// A cell and, on average, three nodes of its list.
constexpr u64 kListCellBytes = sizeof(ListRule::Cell) + 3 * sizeof(ListRule::Node);

u64 cell_bytes(Function function, u64 last) {
  return with_function(function, last, []<class F>(F) { return sizeof(typename RuleFor<F>::Cell); });
}

// Every block asks every sieving prime, so blocks grow with their number. The least size keeps the cells in L2.
// Beyond the greatest, the cache misses cost more than the asking.
u64 block_size(const TableQuery& query, const Tuning& tuning) {
  const auto has_wide_cells = [](Function function) { return cell_bytes(function, 0) > 2; };
  const bool wide = query.functions.empty() || std::ranges::any_of(query.functions, has_wide_cells);
  return std::clamp<u64>(max_primes({0, isqrt(query.range.last)}) * 4, tuning.block_bytes / (wide ? 8 : 4),
                         u64{8} * tuning.block_bytes);
}

// The square root, or more where WeightRule needs it. The pre-sieve needs the primes up to 37.
u64 sieving_limit(Range block, bool has_weights) {
  const u64 for_weights =
      has_weights ? std::min(block.last, saturating_mul(32, ceil_div(block.last, block.first))) : 0;
  return std::max<u64>({isqrt(block.last), for_weights, 37});
}

template <class F>
struct Cells {
  using Sieve = PowerSieve<RuleFor<F>>;
  Buffer<typename Sieve::Cell> presieved{Sieve::presieved_cells()};
  Buffer<typename Sieve::Cell> scratch;
  Buffer<typename F::Value> values;
};

class SievedTable final : public TableMethod {
 public:
  // The first block starts lowest for its size, so it is the one whose limit may pass the root.
  SievedTable(Job& job, const TableQuery& query, const TableStage& stage)
      : TableMethod(job, query),
        primes_(
            primes_up_to(job, std::max({isqrt(range_.last), sieving_limit(stage.blocks[0], true), u64{64}}))) {}

  Column column(size_t index) override {
    return with_function(functions_[index], range_.last, [&]<class F>(F) -> Column {
      const TableKernel& kernel = job_.kernels().tables[functions::kTableIndex<F>];
      const auto cells = std::make_shared<Cells<F>>();
      kernel.prepare(cells->presieved.data());
      return [this, &kernel, cells](Range block) {
        const size_t size = block.size();
        kernel.sieve(cells->presieved.data(), cells->scratch.room(Cells<F>::Sieve::scratch_cells(size)),
                     block.first, size, primes_for(block, kHasWeights<F>), cells->values.room(size));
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
    };
    const auto state = std::make_shared<Lists>();
    Sieve::prepare(state->rule, state->presieved.data());
    return [this, state](Range block, FactorLists& lists) {
      state->rule.restart();
      Sieve sieve(state->rule, state->presieved.data(), state->scratch.room(Sieve::scratch_cells(block.size())),
                  block.first, block.size());
      state->rule.finish(block.first, sieve.run(primes_for(block, false)), lists);
    };
  }

 private:
  [[nodiscard]] std::span<const u32> primes_for(Range block, bool has_weights) const {
    return {primes_.begin(), std::ranges::upper_bound(primes_, sieving_limit(block, has_weights))};
  }

  std::vector<u32> primes_;
};

}  // namespace

TableStage plan_sieved_table(const TableQuery& query, const Resources& machine) {
  const u64 last = query.range.last;
  const u64 root = isqrt(last);
  u64 number_bytes = query.functions.empty() ? kListCellBytes : value_bytes(query.functions, last);
  for (const Function function : query.functions) number_bytes += cell_bytes(function, last);
  const u64 workers = 1 + query.range.size() / std::max(machine.tuning.thread_grain / 32, root / 64 + 1);
  return fit_table(query, machine,
                   {"sieving blocks by prime powers", block_size(query, machine.tuning), workers,
                    4 * max_primes({0, root}) + kMiB, number_bytes},
                   open_table<SievedTable>);
}

TableStage plan_auto_table(const TableQuery& query, const Resources& machine) {
  // In nanoseconds, measured as the sieves' cost model is.
  const double numbers = real(query.range.size());
  const double primes = expected_primes({0, isqrt(query.range.last)});
  const double blocks = std::ceil(numbers / real(block_size(query, machine.tuning)));
  const double sieving = 100'000 + 10 * numbers + primes * (4 + 4 * blocks);
  const double factoring = numbers * (150 + 0.25 * std::pow(real(query.range.last), 0.25));
  if (sieving < factoring) {
    // Factoring needs no sieving primes, only more time.
    if (TableStage stage = plan_sieved_table(query, machine); stage.memory_bytes() <= machine.memory)
      return stage;
  }
  return plan_factored_table(query, machine);
}

}  // namespace sievekit::detail
