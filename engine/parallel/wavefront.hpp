// Which tasks of a wavefront (see plan.hpp) are ready. The upper rows go first, since all others wait for them.
#pragma once

#include <set>

#include "parallel/plan.hpp"

namespace sievekit::detail::inline parallel_layer {

class WavefrontOrder {
 public:
  WavefrontOrder(Wavefront shape, u64 tasks, unsigned slots);

  [[nodiscard]] u64 ready() const { return ready_tasks_; }
  u64 take();  // there must be a task that is ready
  void complete(u64 task);

  [[nodiscard]] unsigned slot_of(u64 task) const { return static_cast<unsigned>(row_of(task) % rows_.size()); }

 private:
  struct Row {
    u64 column = 0;  // of the first cell that is not done
    unsigned taken = 0;
    unsigned done = 0;
  };

  [[nodiscard]] u64 row_of(u64 task) const { return shape_.place_of(task).row; }
  Row& state(u64 row) { return rows_[row % rows_.size()]; }
  void release(u64 row);

  Wavefront shape_;
  u64 row_count_;
  std::vector<Row> rows_;  // by slot
  u64 top_ = 0;            // the first row that is not done
  std::set<u64> ready_rows_;
  u64 ready_tasks_ = 0;
};

}  // namespace sievekit::detail::inline parallel_layer
