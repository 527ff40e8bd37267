// Running a table's blocks through its method, in order or not.
#pragma once

#include "io/output/sink.hpp"
#include "parallel/planned.hpp"
#include "tables/method.hpp"

namespace sievekit::detail {

// Rejects a range that includes 0.
Range table_range(u64 start, u64 stop);

class TableRun {
 public:
  // Plans the table, and refuses it if it is too large. The algorithm is the job's, unless one is named.
  TableRun(Job& job, const TableQuery& query, const char* algorithm_name = nullptr);

  // One worker's view of one block.
  class Block {
   public:
    [[nodiscard]] Range range() const { return range_; }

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

    explicit Block(TableMethod& method) : method_(method) {}

   private:
    friend class TableRun;
    TableMethod& method_;
    Range range_{};
    std::vector<Column> columns_;
    FactorColumn factors_;
    std::vector<u32> primes_;
  };

  // These plan again: for another range, and for the rest if the sink has been resumed.
  void aim_at(Range range);
  void leave_out_written(const Sink& sink);

  [[nodiscard]] unsigned workers() const { return stage_.workers; }

  void for_each(FunctionRef<void(Block&, unsigned worker)> visit) {
    run([&](Block& block, const Task& task) { visit(block, task.worker); }, nullptr);
  }

  // Calls produce(block, worker, slot) in parallel, and consume(slot) in order, as execute_in_order does.
  template <class Slot, class Produce, class Consume>
  void in_order(const Produce& produce, const Consume& consume, bool writes_later = false) {
    const auto consume_all = [&](Slot& slot) {
      consume(slot);
      return true;
    };
    with_slots<Slot>(stage_.workers, consume_all, writes_later, [&](auto& slots, const Consumer* consumer) {
      run([&](Block& block, const Task& task) { produce(block, task.worker, slots.get(task.slot)); }, consumer);
    });
  }

  // Encodes in parallel and writes in order.
  void write(Sink& sink, FunctionRef<void(Block&, unsigned worker, Bytes&)> encode);

 private:
  void run(FunctionRef<void(Block&, const Task&)> visit, const Consumer* consumer);

  void plan();

  Job& job_;
  const TableAlgorithm& algorithm_;
  TableQuery query_;
  TableStage stage_;
};

}  // namespace sievekit::detail
