// The linear recurrence in blocks: a composite m * P, with P its largest prime factor, is written once, as
// join(f(m), f(P)). Only the few cofactors m keep their values, so no block needs another's.
#include "sieve/linear/generations.hpp"
#include "tables/dispatch.hpp"
#include "tables/method.hpp"

namespace sievekit::detail {
namespace {

constexpr u64 kLimit = (u64{1} << 33) - 1;  // the primes up to half of it are 32-bit

template <class F, class Word>
class Recurrence {
 public:
  using Value = typename F::Value;

  Recurrence(Job& job, unsigned lanes, const Products& products)
      : job_(job), products_(products), known_(products.cofactors().size()) {
    const Pieces pieces({1, known_.size()}, 4096);
    job.for_each(pieces.count(), lanes, [&](u64 piece, unsigned /*lane*/) {
      for (u64 index = pieces[piece].first - 1; index < pieces[piece].last; ++index) {
        const auto [m, largest] = products.cofactors()[index];
        Factors factors = factorize(m);
        known_[index].of_cofactor = value_from<F, Word>(factors);
        factors.add(largest);
        known_[index].of_least_product = value_from<F, Word>(factors);
        known_[index].largest = largest;
      }
    });
  }

  void fill(Range block, Value* values) const {
    const auto first = static_cast<Word>(block.first);
    for (Word i = 0, size = static_cast<Word>(block.size()); i < size; ++i)
      values[i] = F::at(first + i, 1, first + i);  // if it is prime
    if (first == 1) values[0] = F::kAtOne;
    products_.for_each_run(job_.kernels(), block, [&](std::span<const ProductRun> runs, const u32* indices) {
      Value* const out = values;
      const Word origin = first;
      for (const auto [primes, count, m] : runs) {
        const Known known = known_[*indices++];
        const bool repeats = count != 0 && primes[0] == known.largest;
        if (repeats) out[Word{m} * primes[0] - origin] = known.of_least_product;
        for (const Word p : std::span(primes, count).subspan(repeats ? 1 : 0))
          out[m * p - origin] = F::join(known.of_cofactor, F::at(p, 1, p));
      }
      count_writes(job_, runs);
    });
  }

 private:
  struct Known {
    Value of_cofactor;
    Value of_least_product;  // m times its own largest factor, the one product whose parts are not coprime
    u32 largest;
  };

  const Job& job_;
  const Products& products_;
  std::vector<Known> known_;
};

class LinearTable final : public TableMethod {
 public:
  explicit LinearTable(const TableRequest& request) : TableMethod(request) {
    const u64 n = range_.last;
    check_linear_limit("linear-blocked, for tables,", kLimit, n);
    const u64 table_end = std::max<u64>(n / 2, 2);
    const u64 cofactors = Products::bytes(2, n);
    // Every block visits every cofactor, so blocks are as large as L3 allows.
    fit(request, job_.tuning().stretch_bytes / 4,
        PrimeTable::bytes(table_end) + cofactors * (1 + 2 * (functions_.size() + 1)), sizeof(u64),
        1 + n * 32 / job_.tuning().thread_grain, "linear-blocked");
    job_.expect(table_end);
    grow_table(job_, lanes(), kLinearBlocked, table_.emplace(table_end), table_end);
    products_.emplace(*table_, 2, n);
    for (const Function function : functions_) makers_.push_back(maker(function));
    if (functions_.empty()) makers_.push_back(maker(Function::gpf));
  }

  Column column(size_t index) override { return makers_[index](); }

  // What is left of n without its largest factor is a cofactor: small or smooth.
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
  std::function<Column()> maker(Function function) {
    return with_function(function, range_.last, [&]<class F, class Word>(F, Word) -> std::function<Column()> {
      return [recurrence = std::make_shared<const Recurrence<F, Word>>(job_, lanes(), *products_)]() -> Column {
        return [recurrence, values = std::make_shared<Buffer<typename F::Value>>()](Range block) {
          recurrence->fill(block, values->room(block.size()));
          return std::span(values->data(), block.size());
        };
      };
    });
  }

  std::optional<PrimeTable> table_;
  std::optional<Products> products_;
  std::vector<std::function<Column()>> makers_;
};

}  // namespace

std::unique_ptr<TableMethod> open_linear_blocked_table(const TableRequest& request) {
  return std::make_unique<LinearTable>(request);
}

}  // namespace sievekit::detail
