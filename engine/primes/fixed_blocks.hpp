// The blocks of a caller's reduction. They depend on the range alone, while a job's tasks depend on its plan
// too.
//
// A task maps the blocks that it holds whole. The pieces of any other block wait here, and the task that brings
// the last of them maps it. That task is never later than the one that maps the next block, so merging in the
// order of the tasks is merging in the order of the blocks.
#pragma once

#include <bit>
#include <map>
#include <mutex>
#include <optional>

#include "base/range.hpp"
#include "kernels/floating_point.hpp"
#include "sievekit/reduce.hpp"

namespace sievekit::detail::inline primes_layer {

// A power of two that gives a small range a block for each of some hundreds of workers.
inline u64 block_width(Range range, u64 least, u64 most) {
  constexpr u64 kMinBlocks = 256;
  return std::clamp(std::bit_floor(range.size() / kMinBlocks), least, std::max(least, most));
}

// What a task has mapped, in order.
using MergeSteps = std::vector<MergeStep>;

// Returns true, so that the job goes on.
inline bool merge_all(MergeSteps& steps) {
  for (const MergeStep& step : steps) in_host_mode(step)();
  steps.clear();
  return true;
}

// A Piece has append(const Piece&).
template <class Piece>
class SharedBlocks {
 public:
  // Takes the piece of a block that begins at `first` and has `size` of its `whole_size`. Returns the block, if
  // that is now complete.
  std::optional<Piece> add(u64 block, u64 whole_size, u64 first, u64 size, Piece piece) {
    const std::lock_guard lock(mutex_);
    Waiting& waiting = waiting_[block];
    waiting.pieces.emplace(first, std::move(piece));
    waiting.size += size;
    if (waiting.size < whole_size) return std::nullopt;
    return joined(waiting_.extract(block).mapped());
  }

  // A pattern that is not admissible has no tasks beyond its first few numbers, so their block is never
  // complete.
  std::optional<Piece> take_incomplete() {
    if (waiting_.empty()) return std::nullopt;
    return joined(waiting_.extract(waiting_.begin()).mapped());
  }

 private:
  struct Waiting {
    u64 size = 0;
    std::map<u64, Piece> pieces;
  };

  static Piece joined(const Waiting& waiting) {
    Piece whole;
    for (const auto& [first, piece] : waiting.pieces) whole.append(piece);
    return whole;
  }

  std::mutex mutex_;
  std::map<u64, Waiting> waiting_;
};

}  // namespace sievekit::detail::inline primes_layer
