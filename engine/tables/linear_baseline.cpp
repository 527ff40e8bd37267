// The classic program: Euler's sieve, with f(i * p) from f(i) at each write. One array a function, from 1.
#include "sieve/linear/euler.hpp"
#include "tables/dispatch.hpp"
#include "tables/method.hpp"

namespace sievekit::detail::inline tables_layer {
namespace {

template <class F>
Column tabulate(Job& job, u64 n) {
  using Word = typename F::Word;
  const auto table = std::make_shared<std::vector<typename F::Value>>(n + 1);
  auto* const f = table->data();
  f[1] = F::kAtOne;
  std::vector<Word> primes;
  primes.reserve(max_primes({0, n}));
  euler_sieve(
      job, n, primes, [f](Word p) { f[p] = F::at(p, 1, p); },
      [f](Word i, Word p, bool divides) { f[i * p] = F::next(f, i, p, divides); });
  return [table](Range block) { return std::span(*table).subspan(block.first, block.size()); };
}

std::span<const Function> tabulated(const TableQuery& query) {
  static constexpr std::array kForFactors{Function::spf};
  return query.functions.empty() ? kForFactors : query.functions;
}

class BaselineTable final : public TableMethod {
 public:
  BaselineTable(Job& job, const TableQuery& query, const TableStage& /*stage*/) : TableMethod(job, query) {
    for (const Function function : tabulated(query))
      columns_.push_back(
          with_function(function, range_.last, [&]<class F>(F) { return tabulate<F>(job, range_.last); }));
  }

  Column column(size_t index) override { return columns_[index]; }

  FactorColumn factors() override {
    return [least = columns_[0]({0, range_.last})](Range block, FactorLists& lists) {
      const auto walk = [&](auto spf) {
        for (u64 n = block.first; n <= block.last; ++n) {
          Factors factors;
          for (u64 rest = n; rest > 1; rest /= static_cast<u64>(spf[rest]))
            factors.add(static_cast<u64>(spf[rest]));
          lists.add(factors);
        }
      };
      std::visit(walk, least);
    };
  }

 private:
  std::vector<Column> columns_;
};

}  // namespace

TableStage plan_linear_baseline_table(const TableQuery& query, const Resources& machine) {
  const u64 n = query.range.last;
  const u64 bytes = saturating_add(saturating_mul(n, 1 + value_bytes(tabulated(query), n)),
                                   saturating_mul(max_primes({0, n}), n < kMax32 ? 4 : 8));
  return fit_table(
      query, machine,
      {"the classic recurrence, which holds every value from 1", machine.tuning.block_bytes / 4, 1, bytes},
      open_table<BaselineTable>);
}

}  // namespace sievekit::detail::inline tables_layer
