// Factoring many numbers, in batches that are tasks.
#pragma once

#include "arithmetic/factor.hpp"
#include "parallel/executor.hpp"

namespace sievekit::detail::inline arithmetic_layer {

template <class Word>
class FactorBatches {
 public:
  // Plans the work. The numbers must outlive it.
  FactorBatches(Job& job, std::span<const Word> numbers)
      : job_(job),
        numbers_(numbers),
        batch_size_(numbers.empty() || std::ranges::max(numbers) <= kMax64 ? kNarrowBatchSize : 1) {
    const u64 tasks = ceil_div(numbers.size(), batch_size_);
    stage_ = job.plan("factoring each number", {"factor", tasks, numbers.size()}, {}, tasks);
  }

  // Calls produce(batch, slot) in parallel, and consume(slot) in order, as execute_in_order does.
  template <class Slot, class Produce, class Consume>
  void in_order(const Produce& produce, const Consume& consume, bool writes_later = false) const {
    const auto run_task = [&](const Task& task, Slot& slot) {
      const auto rest = numbers_.subspan(task.index * batch_size_);
      const auto batch = rest.first(std::min(rest.size(), batch_size_));
      produce(batch, slot);
    };
    execute_in_order<Slot>(job_, stage_, run_task, consume, writes_later);
  }

 private:
  // A few milliseconds of the hardest 64-bit numbers. A single larger one can take longer.
  static constexpr size_t kNarrowBatchSize = 256;

  Job& job_;
  std::span<const Word> numbers_;
  size_t batch_size_;
  Stage stage_;
};

}  // namespace sievekit::detail::inline arithmetic_layer
