// Running a table's blocks through its method, in order or not.
#pragma once

#include "base/array.hpp"
#include "parallel/planned.hpp"
#include "parallel/reader_clock.hpp"
#include "tables/method.hpp"

namespace sievekit::detail::inline tables_layer {

// Rejects a range that includes 0.
Range table_range(u64 start, u64 stop);

class TableRun {
 public:
  // Plans the table, and refuses it if it is too large. The algorithm is the job's, unless one is named.
  TableRun(Job& job, const TableQuery& query, const char* algorithm_name = nullptr);

  // With a plan that the job has accepted.
  TableRun(Job& job, const TableQuery& query, TableStage stage);

  // One worker's view of one block.
  class Block {
   public:
    [[nodiscard]] Range range() const { return range_; }

    [[nodiscard]] unsigned worker() const { return worker_; }

    IntegerSpan values(size_t index) {
      while (columns_.size() <= index) columns_.push_back(method_.column(columns_.size()));
      return columns_[index](range_);
    }

    FactorBlock factors(FactorLists& lists) {
      if (!factors_) factors_ = method_.factors();
      lists.clear();
      factors_(range_, lists);
      return lists.block(range_.first);
    }

    std::optional<std::span<const u32>> sieving_primes() { return method_.sieving_primes(range_, primes_); }

    Block(TableMethod& method, unsigned worker) : method_(method), worker_(worker) {}

   private:
    friend class TableRun;
    TableMethod& method_;
    unsigned worker_;
    Range range_{};
    std::vector<Column> columns_;
    FactorColumn factors_;
    Array<u32> primes_;
  };

  // Plans the same query for another range, such as what a resumed file lacks. For the planned one it does
  // nothing.
  void aim_at(Range range);

  [[nodiscard]] unsigned workers() const { return stage_.workers; }

  void for_each(FunctionRef<void(Block&)> visit) {
    run([&](Block& block, const Task& /*task*/) { visit(block); }, nullptr);
  }

  // Calls produce(block, slot) in parallel, and consume(slot) in order. A table never ends early.
  template <class Slot, class Produce, class Consume>
  void in_order(const Produce& produce, const Consume& consume, bool writes_later = false) {
    const auto consume_all = [&](Slot& slot) {
      consume(slot);
      return true;
    };
    with_slots<Slot>(
        job_, stage_.workers, consume_all, writes_later, [&](auto& slots, const Consumer* consumer) {
          run([&](Block& block, const Task& task) { produce(block, slots.get(task.slot)); }, consumer);
          return true;
        });
  }

 private:
  void run(FunctionRef<void(Block&, const Task&)> visit, const Consumer* consumer);

  void plan();

  Job& job_;
  const TableAlgorithm& algorithm_;
  TableQuery query_;
  TableStage stage_;
};

// See run_timing_reader.
void run_for_reader(Job& job, const TableQuery& query, u64 lead_last,
                    FunctionRef<void(TableRun&, ReaderClock&)> read);

}  // namespace sievekit::detail::inline tables_layer
