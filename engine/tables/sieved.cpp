// Tables by sieving each block with the prime powers, and the choice between that and factoring each number.
#include "base/estimates.hpp"
#include "kernels/target.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "tables/dispatch.hpp"
#include "tables/power_sieve.hpp"
#include "tables/rules.hpp"

namespace sievekit::detail {
namespace {

// A cell, a saved cell's share and a value, at their widest: sigma above 2^61.
constexpr u64 kColumnBytes = 50;

// Every block asks every sieving prime, so blocks grow with their number: from what keeps the cells in L2, up
// to a size beyond which the hits' cache misses cost more than the asking.
u64 block_size(const TableRequest& request) {
  const auto has_wide_cells = [](Function function) {
    return with_function(function, 0, []<class F, class Word>(F, Word) {
      return sizeof(typename decltype(rule_for<F, Word>())::Cell) > 2;
    });
  };
  const bool wide = request.functions.empty() || std::ranges::any_of(request.functions, has_wide_cells);
  const u64 least = request.job.tuning().block_bytes / (wide ? 8 : 4);
  return std::clamp<u64>(most_primes({0, isqrt(request.range.last)}) * 4, least,
                         u64{8} * request.job.tuning().block_bytes);
}

u64 prime_bytes(Range range) { return 4 * most_primes({0, isqrt(range.last)}) + 4 * kMiB; }

template <class Rule, class Word>
struct SieveState {
  Rule rule;
  PowerSieve<Rule, Word> sieve{rule};
};

class SievedTable final : public TableMethod {
 public:
  explicit SievedTable(const TableRequest& request) : TableMethod(request) {
    const u64 root = isqrt(range_.last);
    const u64 tasks = 1 + range_.size() / std::max(job_.tuning().thread_grain / 32, root / 64 + 1);
    fit(request, block_size(request), prime_bytes(range_), kColumnBytes, tasks, "sieving this table");
    // The first block starts lowest for its size, so it is the one that WeightRule may take deeper than the
    // root.
    const u64 depth = WeightRule<functions::Mu<u64>, u64>::depth(blocks()[0]);
    primes_ = primes_up_to(job_, std::max({root, depth, u64{64}}));
  }

  Column column(size_t index) override {
    return with_function(functions_[index], range_.last, [&]<class F, class Word>(F, Word) -> Column {
      using Rule = decltype(rule_for<F, Word>());
      const auto state = std::make_shared<SieveState<Rule, Word>>();
      const auto values = std::make_shared<Buffer<typename F::Value>>();
      return [this, state, values](Range block) {
        auto* const out = values->room(block.size());
        run_for(job_.kernels(),
                [&] { Rule::finish(block, state->sieve.run(block, primes_, Rule::depth(block)), out); });
        return std::span(values->data(), block.size());
      };
    });
  }

  FactorColumn factors() override {
    return [this, state = std::make_shared<SieveState<ListRule, u64>>()](Range block, FactorLists& lists) {
      state->rule.restart();
      state->rule.finish(block, state->sieve.run(block, primes_, isqrt(block.last)), lists);
    };
  }

 private:
  std::vector<u32> primes_;
};

}  // namespace

std::unique_ptr<TableMethod> open_sieved_table(const TableRequest& request) {
  return std::make_unique<SievedTable>(request);
}

std::unique_ptr<TableMethod> open_auto_table(const TableRequest& request) {
  // In nanoseconds, measured as the sieves' cost model is.
  const double numbers = real(request.range.size());
  const double primes = expected_primes({0, isqrt(request.range.last)});
  const double sieving =
      100'000 + 10 * numbers + primes * (4 + 4 * std::ceil(numbers / real(block_size(request))));
  const double factoring = numbers * (150 + 0.25 * std::pow(real(request.range.last), 0.25));
  if (sieving < factoring) {
    try {
      return open_sieved_table(request);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::memory) throw;  // factoring needs no sieving primes, only more time
    }
  }
  return open_factored_table(request);
}

}  // namespace sievekit::detail
