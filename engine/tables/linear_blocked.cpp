// The linear recurrence in blocks: a composite m * P, with P its largest prime factor, is written once, as
// join(f(m), f(P)). Only the few cofactors m keep their values, so no block needs another's.
#include "sieve/linear/bands.hpp"
#include "tables/dispatch.hpp"
#include "tables/method.hpp"

namespace sievekit::detail {
namespace {

constexpr u64 kLimit = (u64{1} << 33) - 1;  // the primes up to half of it are 32-bit

// A function's values at the cofactors, and from them any block of its values.
class Recurrence {
 public:
  Recurrence() = default;
  Recurrence(const Recurrence&) = delete;
  Recurrence& operator=(const Recurrence&) = delete;
  virtual ~Recurrence() = default;

  virtual void evaluate(size_t first_cofactor, size_t end) = 0;
  [[nodiscard]] virtual Column column() const = 0;
};

template <class F>
class RecurrenceOf final : public Recurrence {
 public:
  using Word = typename F::Word;
  using Value = typename F::Value;

  RecurrenceOf(const Job& job, const Products& products)
      : job_(job), products_(products), known_(products.cofactors().size()) {}

  void evaluate(size_t first_cofactor, size_t end) override {
    for (size_t index = first_cofactor; index < end; ++index) {
      const auto [m, largest] = products_.cofactors()[index];
      Factors factors = factorize(m);
      known_[index].of_cofactor = value_from<F>(factors);
      factors.add(largest);
      known_[index].of_least_product = value_from<F>(factors);
      known_[index].largest = largest;
    }
  }

  [[nodiscard]] Column column() const override {
    return [this, values = std::make_shared<Buffer<Value>>()](Range block) {
      fill(block, values->room(block.size()));
      return std::span(values->data(), block.size());
    };
  }

 private:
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

  struct Known {
    Value of_cofactor;
    Value of_least_product;  // m times its own largest factor, the one product whose parts are not coprime
    u32 largest;
  };

  const Job& job_;
  const Products& products_;
  std::vector<Known> known_;
};

u64 table_end(Range range) { return std::max<u64>(range.last / 2, 2); }

std::span<const Function> tabulated_in_blocks(const TableQuery& query) {
  static constexpr std::array kForFactors{Function::gpf};
  return query.functions.empty() ? kForFactors : query.functions;
}

class LinearTable final : public TableMethod {
 public:
  LinearTable(Job& job, const TableQuery& query, const TableStage& stage)
      : TableMethod(job, query), stage_(stage), bands_(job, kLinearBits, table_end(range_), stage.workers) {
    functions_ = tabulated_in_blocks(query);
  }

  // The phases are those of the bands, and then the last three of plan_linear_blocked_table.
  void prepare(const Task& task) override {
    const size_t phases_left = stage_.phases.size() - task.phase;
    if (phases_left > 3) return bands_.run(task);
    if (phases_left == 3) {
      products_.emplace(bands_.table(), 2, range_.last);
      for (const Function function : functions_) {
        recurrences_.push_back(
            with_function(function, range_.last, [&]<class F>(F) -> std::unique_ptr<Recurrence> {
              return std::make_unique<RecurrenceOf<F>>(job_, *products_);
            }));
      }
      return;
    }
    const u64 count = products_->cofactors().size();
    const u64 tasks = stage_.phases[task.phase].tasks;
    for (const auto& recurrence : recurrences_)
      recurrence->evaluate(count * task.index / tasks, count * (task.index + 1) / tasks);
  }

  Column column(size_t index) override { return recurrences_[index]->column(); }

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
  const TableStage& stage_;
  Bands bands_;
  std::optional<Products> products_;
  std::vector<std::unique_ptr<Recurrence>> recurrences_;
};

}  // namespace

TableStage plan_linear_blocked_table(const TableQuery& query, const Resources& machine) {
  const u64 n = query.range.last;
  check_linear_limit("linear-blocked, for tables,", kLimit, n);
  const auto functions = tabulated_in_blocks(query);
  const u64 cofactors = Products::bytes(2, n) / sizeof(Cofactor) / 2;
  const u64 values = value_bytes(functions, n);
  const u64 bytes = PrimeTable::bytes(table_end(query.range)) +
                    cofactors * (2 * sizeof(Cofactor) + 2 * values + 4 * functions.size());
  // Every block visits every cofactor, so blocks are as large as L3 allows.
  TableStage stage = fit_table(query, machine,
                               {"the linear recurrence in blocks", machine.tuning.l3_block_bytes / 4,
                                1 + n * 32 / machine.tuning.thread_grain, bytes, values},
                               open_table<LinearTable>);
  std::vector<Phase> phases = Bands::phases(kLinearBits, table_end(query.range), machine.tuning, stage.workers);
  phases.insert(phases.end(),
                {{"find cofactors", 1}, {"evaluate the cofactors", 1 + cofactors / 4096}, stage.phases.back()});
  stage.phases = std::move(phases);
  return stage;
}

}  // namespace sievekit::detail
