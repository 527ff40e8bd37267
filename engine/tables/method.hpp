// The interface of the algorithms that make tables, and their registry. As with the sieves, each has a planner.
// A plan is one stage, in whose last phase any worker can ask the method for any block.
#pragma once

#include <vector>

#include "arithmetic/factor.hpp"
#include "base/range.hpp"
#include "machine/buffer.hpp"
#include "parallel/executor.hpp"
#include "parallel/method.hpp"
#include "sievekit/factors.hpp"
#include "sievekit/info.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::detail::inline tables_layer {

// One worker's means to compute one function, in the type that suits the computation. Valid until the next
// call.
using Column = std::function<IntegerSpan(Range block)>;

// Collects a block's factorisations, number by number.
class FactorLists {
 public:
  void clear() {
    ends_.clear();
    primes_.clear();
  }
  void add(const Factors& factors) {
    primes_.append(factors.span());
    const auto end = static_cast<u32>(primes_.size());
    ends_.append({&end, 1});
  }
  [[nodiscard]] FactorBlock block(u64 first) const { return {first, ends_.span(), primes_.span()}; }

 private:
  Appender<u32> ends_;
  Appender<u64> primes_;
};

using FactorColumn = std::function<void(Range block, FactorLists& lists)>;

struct TableQuery {
  Range range;                          // from 1 or above
  std::span<const Function> functions;  // none: factorisations

  // What whoever takes the blocks keeps for each of their numbers, in each worker and in each result buffer.
  u64 worker_bytes = 0;
  u64 slot_bytes = 0;
  // As in the sieve's Query.
  double reading_nanoseconds = 0;
  u64 min_reading_width = 1;

  // The workers that are worth starting for that reader alone.
  [[nodiscard]] u64 reading_workers(const Tuning& tuning) const {
    return saturating_cast(reading_nanoseconds * real(range.size()) /
                           (kNanosecondsPerNumber * real(tuning.thread_grain)));
  }
};

// About what FactorLists takes for each number.
inline constexpr u64 kFactorListBytes = 40;

class TableMethod {
 public:
  TableMethod(const TableMethod&) = delete;
  TableMethod& operator=(const TableMethod&) = delete;
  virtual ~TableMethod() = default;

  // Runs a task of any phase but the last. The rounds take equal numbers of blocks, in order.
  virtual void prepare(const Task& /*task*/) {}

  // The index is into the query's functions.
  virtual Column column(size_t index) = 0;
  virtual FactorColumn factors() = 0;

  // The primes with which a caller can sieve a block itself, if the method has them. They may lie in `room`.
  virtual std::optional<std::span<const u32>> sieving_primes(Range /*block*/, Array<u32>& /*room*/) {
    return std::nullopt;
  }

 protected:
  TableMethod(Job& job, const TableQuery& query)
      : job_(job), range_(query.range), functions_(query.functions) {}

  Job& job_;
  Range range_;
  std::span<const Function> functions_;
};

struct TableStage : Stage {
  Partition blocks{Range::none(), 1};
  std::unique_ptr<TableMethod> (*open)(Job& job, const TableQuery& query, const TableStage& stage) = nullptr;
};

template <class Maker>
std::unique_ptr<TableMethod> open_table(Job& job, const TableQuery& query, const TableStage& stage) {
  return std::make_unique<Maker>(job, query, stage);
}

// What a method would like, if the budget allows.
struct TableNeeds {
  const char* method;
  u64 block_size;
  u64 workers;
  u64 shared_bytes = 0;
  u64 number_bytes = 0;  // for each number of each worker's block
};

// Settles on the workers and the blocks. The stage has only its last phase so far.
TableStage fit_table(const TableQuery& query, const Resources& machine, const TableNeeds& needs,
                     decltype(TableStage::open) open);

struct SumsQuestion {
  std::span<const Function> functions;
  Range range;
};

// Their prices are in numbers of a table.
using SumsMethod = Method<SumsQuestion, std::vector<WideSum>>;
extern const SumsMethod kSumsByTable;
extern const SumsMethod kSumsByFormula;

struct TableAlgorithm {
  const char* name;
  const char* summary;
  TableStage (*plan)(const TableQuery& query, const Resources& machine);  // the range is not empty
  bool threaded;
  bool may_sieve;  // by prime powers, so that it has sieving_primes()
  std::vector<const SumsMethod*> sums_methods{&kSumsByTable};
};

const TableAlgorithm& table_algorithm_named(std::string_view name);

// The same, if it makes tables. Otherwise it is rejected.
const TableAlgorithm& table_maker_named(std::string_view name);

TableStage plan_cheapest_table(const TableQuery& query, const Resources& machine);
TableStage plan_sieved_table(const TableQuery& query, const Resources& machine);
// Its plan with buckets, whose windows have up to so many blocks.
TableStage plan_table_windows(const TableQuery& query, const Resources& machine, u64 max_blocks);
TableStage plan_factored_table(const TableQuery& query, const Resources& machine);
TableStage plan_linear_baseline_table(const TableQuery& query, const Resources& machine);
TableStage plan_linear_blocked_table(const TableQuery& query, const Resources& machine);

// f(n), from n's factors.
template <class F>
typename F::Value value_from(const Factors& factors) {
  using Word = typename F::Word;
  typename F::Value value = F::kAtOne;
  factors.for_each_power([&](u64 p, u32 k, u64 power) {
    value = F::join(value, F::at(static_cast<Word>(p), k, static_cast<Word>(power)));
  });
  return value;
}

}  // namespace sievekit::detail::inline tables_layer
