// The classic program: Euler's sieve, with f(i * p) from f(i) at each write. One array a function, from 1.
#include "sieve/linear/euler.hpp"
#include "tables/dispatch.hpp"
#include "tables/method.hpp"

namespace sievekit::detail {
namespace {

template <class F, class Word>
Column tabulate(Job& job, u64 n) {
  const auto table = std::make_shared<std::vector<typename F::Value>>(n + 1);
  auto* const f = table->data();
  f[1] = F::kAtOne;
  std::vector<Word> primes;
  primes.reserve(most_primes({0, n}));
  euler_sieve(
      job, n, primes, [f](Word p) { f[p] = F::at(p, 1, p); },
      [f](Word i, Word p, bool divides) { f[i * p] = F::next(f, i, p, divides); });
  return [table](Range block) { return std::span(*table).subspan(block.first, block.size()); };
}

class BaselineTable final : public TableMethod {
 public:
  explicit BaselineTable(const TableRequest& request) : TableMethod(request) {
    const u64 n = range_.last;
    u64 per_number = 1;
    for (const Function function : tabulated()) {
      per_number +=
          with_function(function, n, []<class F, class Word>(F, Word) { return sizeof(typename F::Value); });
    }
    const u64 bytes =
        saturating_add(saturating_mul(n, per_number), saturating_mul(most_primes({0, n}), n < kMax32 ? 4 : 8));
    fit(request, job_.tuning().block_bytes / 4, bytes, 0, 1,
        "linear-baseline, which unlike auto holds every value from 1,");
    for (const Function function : tabulated()) {
      job_.expect(n);
      columns_.push_back(
          with_function(function, n, [&]<class F, class Word>(F, Word) { return tabulate<F, Word>(job_, n); }));
    }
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
  [[nodiscard]] std::span<const Function> tabulated() const {
    static constexpr std::array kForFactors{Function::spf};
    return functions_.empty() ? kForFactors : functions_;
  }

  std::vector<Column> columns_;
};

}  // namespace

std::unique_ptr<TableMethod> open_linear_baseline_table(const TableRequest& request) {
  return std::make_unique<BaselineTable>(request);
}

}  // namespace sievekit::detail
