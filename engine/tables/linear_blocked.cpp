// Tables by the linear recurrence of linear_recurrence.hpp. Its stored values grow a band at a time: with them
// known up to L, all parts up to 7 L are independent, and go to the workers.
#include "base/array.hpp"
#include "tables/dispatch.hpp"
#include "tables/linear_recurrence.hpp"

namespace sievekit::detail::inline tables_layer {
namespace {

constexpr u64 kLimit = (u64{1} << 33) - 1;

u64 stored_cells(u64 last) { return cells_below(last / 7 + 1) + 1; }

// Each band of cells, cut into tasks.
std::vector<Partition> bands_for(u64 last, const Tuning& tuning) {
  std::vector<Partition> bands;
  for (Range rest{0, stored_cells(last) - 1}; !rest.empty();) {
    const Range band = rest.up_to(cells_below(7 * std::max<u64>(number_at_bit(rest.first), 7)) - 1);
    bands.emplace_back(band, tuning.block_bytes / 16);
    rest = rest.above(band.last);
  }
  return bands;
}

std::span<const Function> tabulated_in_blocks(const TableQuery& query) {
  static constexpr std::array kForFactors{Function::gpf};
  return query.functions.empty() ? kForFactors : query.functions;
}

class LinearTable final : public TableMethod {
 public:
  LinearTable(Job& job, const TableQuery& query, const TableStage& /*stage*/)
      : TableMethod(job, query),
        bands_(bands_for(range_.last, job.tuning())),
        primes_(primes_up_to(job, std::max<u64>(isqrt(range_.last), 7), 1)) {
    for (const u64 prime : {2, 3, 5}) {
      for (size_t i = 0; i < smooth_.size(); ++i) {
        if (smooth_[i] * prime <= range_.last) smooth_.push_back(smooth_[i] * prime);
      }
    }
    std::ranges::sort(smooth_);
    for (const Function function : tabulated_in_blocks(query)) {
      recurrences_.push_back(
          with_function(function, range_.last, [&]<class F>(F) -> std::unique_ptr<Recurrence> {
            return std::make_unique<RecurrenceOf<F>>(std::span(primes_).subspan(3), smooth_,
                                                     stored_cells(range_.last));
          }));
    }
  }

  void prepare(const Task& task) override {
    for (const auto& recurrence : recurrences_) recurrence->store(bands_[task.phase][task.index]);
  }

  Column column(size_t index) override { return recurrences_[index]->column(); }

  // What is left of n without its largest factor is small or smooth.
  FactorColumn factors() override {
    return [largest = column(0)](Range block, FactorLists& lists) {
      const auto walk = [&](auto gpf) {
        for (size_t i = 0; i < gpf.size(); ++i) {
          const auto prime = static_cast<u64>(gpf[i]);  // NOLINT(bugprone-signed-char-misuse): never that type
          Factors factors = factorize((block.first + i) / prime);
          if (prime > 1) factors.add(prime);
          lists.add(factors);
        }
      };
      std::visit(walk, largest(block));
    };
  }

 private:
  std::vector<Partition> bands_;
  StoredPrimes primes_;
  Array<u64> smooth_{1};
  std::vector<std::unique_ptr<Recurrence>> recurrences_;
};

}  // namespace

TableStage plan_linear_blocked_table(const TableQuery& query, const Resources& machine) {
  const u64 n = query.range.last;
  if (n > kLimit)
    reject("linear-blocked, for tables, reaches {}, not {}; use the algorithm auto or eratosthenes-blocked",
           kLimit, n);
  const auto functions = tabulated_in_blocks(query);
  const u64 values = value_bytes(functions, n);
  const u64 bytes =
      allocated_size(stored_cells(n) * values) + allocated_size(stored_cells(n) * 2) * functions.size();
  // Every block visits every prime several times, so blocks grow with the primes.
  const u64 block = std::max<u64>(machine.tuning.block_bytes / 2,
                                  std::min<u64>(32 * isqrt(n), machine.tuning.l3_block_bytes / 2));
  TableStage stage = fit_table(query, machine,
                               {"the linear recurrence in blocks", block,
                                1 + n * 32 / machine.tuning.thread_grain, bytes, values * 5 / 3 + 1},
                               open_table<LinearTable>);
  for (const Partition& band : bands_for(n, machine.tuning))
    stage.phases.insert(stage.phases.end() - 1, {"store a band", band.count(), band.count() * band.width()});
  return stage;
}

}  // namespace sievekit::detail::inline tables_layer
