// The interface of the algorithms that make tables, and their registry. As with the sieves, a method is opened
// for a range, and then any lane can ask it for any block.
#pragma once

#include <vector>

#include "primes/factor.hpp"
#include "sieve/sieve.hpp"
#include "sievekit/factors.hpp"
#include "sievekit/info.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::detail {

// One lane's means to compute one function, in the type that suits the computation. Valid until the next call.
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

struct TableRequest {
  Job& job;
  Range range;                          // from 1 or above, not empty
  std::span<const Function> functions;  // none: factorisations
  u64 user_bytes;                       // for each number of each lane's block, kept by whoever takes them

  // What blocks of this size cost in all, with the method's own bytes for each number of each column.
  [[nodiscard]] u64 lane_bytes(u64 block_size, u64 column_bytes) const {
    return block_size * (user_bytes + (functions.empty() ? 96 : column_bytes * functions.size()));
  }
};

class TableMethod {
 public:
  TableMethod(const TableMethod&) = delete;
  TableMethod& operator=(const TableMethod&) = delete;
  virtual ~TableMethod() = default;

  [[nodiscard]] unsigned lanes() const { return lanes_; }
  [[nodiscard]] Pieces blocks() const { return {range_, block_size_}; }

  // The index is into the request's functions.
  virtual Column column(size_t index) = 0;
  virtual FactorColumn factors() = 0;

 protected:
  explicit TableMethod(const TableRequest& request)
      : job_(request.job), range_(request.range), functions_(request.functions) {}

  // Settles on lanes, and on blocks of up to `size`, within the budget. `shared` bytes come on top.
  void fit(const TableRequest& request, u64 size, u64 shared, u64 column_bytes, u64 tasks, const char* what);

  Job& job_;
  Range range_;
  std::span<const Function> functions_;

 private:
  unsigned lanes_ = 1;
  u64 block_size_ = 1;
};

struct TableAlgorithm {
  const char* name;
  const char* summary;
  std::unique_ptr<TableMethod> (*open)(const TableRequest& request);
  bool threaded;
};

std::span<const TableAlgorithm> table_registry();
const TableAlgorithm& table_algorithm_of(const Job& job);

std::unique_ptr<TableMethod> open_auto_table(const TableRequest& request);
std::unique_ptr<TableMethod> open_sieved_table(const TableRequest& request);
std::unique_ptr<TableMethod> open_factored_table(const TableRequest& request);
std::unique_ptr<TableMethod> open_linear_baseline_table(const TableRequest& request);
std::unique_ptr<TableMethod> open_linear_blocked_table(const TableRequest& request);

// f(n), from n's factors.
template <class F, class Word>
typename F::Value value_from(const Factors& factors) {
  typename F::Value value = F::kAtOne;
  factors.for_each_power([&](u64 p, u32 k, u64 power) {
    value = F::join(value, F::at(static_cast<Word>(p), k, static_cast<Word>(power)));
  });
  return value;
}

}  // namespace sievekit::detail
