// Running a table's blocks through its method, in order or not.
#pragma once

#include "formats/output/sink.hpp"
#include "tables/method.hpp"

namespace sievekit::detail {

// Rejects a range that includes 0.
Range table_range(u64 start, u64 stop);

class TableRun {
 public:
  // Plans the table, and refuses it if it is too large.
  TableRun(Job& job, const TableQuery& query);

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

    explicit Block(TableMethod& method) : method_(method) {}

   private:
    friend class TableRun;
    TableMethod& method_;
    Range range_{};
    std::vector<Column> columns_;
    FactorColumn factors_;
  };

  [[nodiscard]] unsigned workers() const { return stage_.workers; }

  void for_each(FunctionRef<void(Block&, unsigned worker)> visit) {
    run([&](Block& block, const Task& task) { visit(block, task.worker); }, std::nullopt);
  }

  // Calls produce(block, worker, slot) in parallel, and consume(slot) in order.
  template <class Slot, class Produce, class Consume>
  void in_order(const Produce& produce, const Consume& consume) {
    PerWorker<Slot> slots(stage_.slots());
    run([&](Block& block, const Task& task) { produce(block, task.worker, slots.get(task.slot)); },
        [&](unsigned slot) {
          consume(slots.get(slot));
          return true;
        });
  }

  // Encodes in parallel and writes in order.
  void write(Sink& sink, FunctionRef<void(Block&, unsigned worker, Bytes&)> encode);

 private:
  void run(FunctionRef<void(Block&, const Task&)> visit, std::optional<ConsumeSlot> consume);

  Job& job_;
  TableQuery query_;
  TableStage stage_;
};

}  // namespace sievekit::detail
