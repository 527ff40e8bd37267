// Running a table's blocks through its method, in order or not.
#pragma once

#include "formats/output/sink.hpp"
#include "parallel/ordered.hpp"
#include "tables/method.hpp"

namespace sievekit::detail {

// Rejects a range that includes 0.
Range table_range(u64 start, u64 stop);

class TableRun {
 public:
  // With no functions, it makes factorisations. `user_bytes` is as in TableRequest.
  TableRun(const Options& options, Range range, std::span<const Function> functions, u64 user_bytes)
      : job_(options, range.size()) {
    const TableAlgorithm& algorithm = table_algorithm_of(job_);
    if (range.empty()) return;
    method_ = algorithm.open({job_, range, functions, user_bytes});
    lanes_.grow(method_->lanes());
  }

  // One lane's view of one block.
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

  [[nodiscard]] const Kernels& kernels() const { return job_.kernels(); }
  [[nodiscard]] unsigned lanes() const { return method_ ? method_->lanes() : 1; }

  void for_each(FunctionRef<void(Block&, unsigned lane)> visit) {
    if (!method_) return;
    job_.for_each(method_->blocks().count(), lanes(),
                  [&](u64 index, unsigned lane) { visit(block(index, lane), lane); });
  }

  // produce(block, lane, slot) in parallel, and consume(slot) in order.
  template <class Slot, class Produce, class Consume>
  void ordered(const Produce& produce, const Consume& consume) {
    if (!method_) return;
    Ring<Slot>().run(
        job_, method_->blocks().count(), lanes(),
        [&](u64 index, unsigned lane, Slot& slot) { produce(block(index, lane), lane, slot); },
        [&](const Slot& slot) {
          consume(slot);
          return true;
        });
  }

  // Encodes in parallel and writes in order.
  void write(Sink& sink, FunctionRef<void(Block&, unsigned lane, Bytes&)> encode);

 private:
  Block& block(u64 index, unsigned lane) {
    Block& block = lanes_.get(lane, *method_);
    block.range_ = method_->blocks()[index];
    job_.advance(block.range_.size());
    return block;
  }

  Job job_;
  std::unique_ptr<TableMethod> method_;
  PerLane<Block> lanes_;
};

}  // namespace sievekit::detail
