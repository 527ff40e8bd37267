#include "parallel/wavefront.hpp"
#include <cassert>

namespace sievekit::detail::inline parallel_layer {

WavefrontOrder::WavefrontOrder(Wavefront shape, u64 tasks, unsigned slots)
    : shape_(shape), row_count_(shape.rows_in(tasks)), rows_(slots) {
  for (u64 row = 0; row < std::min<u64>(slots, row_count_); ++row) release(row);
}

void WavefrontOrder::release(u64 row) {
  ready_rows_.insert(row);
  ready_tasks_ += shape_.parts;
}

u64 WavefrontOrder::take() {
  assert(ready_tasks_ != 0);
  const u64 row = *ready_rows_.begin();
  Row& own = state(row);
  --ready_tasks_;
  const u64 part = own.taken++;
  if (own.taken == shape_.parts) ready_rows_.erase(row);
  return shape_.task_at({row, own.column, part});
}

void WavefrontOrder::complete(u64 task) {
  const u64 row = row_of(task);
  Row& own = state(row);
  if (++own.done < shape_.parts) return;
  const u64 column = own.column;
  own = {column + 1};
  const bool has_next = row + 1 < std::min(row_count_, top_ + rows_.size());
  if (column != 0 && has_next && state(row + 1).column == column) release(row + 1);
  if (own.column < shape_.columns) {
    if (row == top_ || state(row - 1).column > own.column) release(row);
    return;
  }
  own = {};
  if (const u64 next = top_++ + rows_.size(); next < row_count_) release(next);
}

}  // namespace sievekit::detail::inline parallel_layer
