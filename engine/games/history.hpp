// The values so far, in a form from which the kernels can find what a group of heaps reaches by given moves.
// Only the values below 8 * value_groups() are kept: a heap that reaches them all is finished the plain way.
#pragma once

#include "base/buffer.hpp"
#include "games/builder.hpp"

namespace sievekit::detail {

// What a chunk of heaps reaches: for each 8 values, a byte a heap.
class ReachedBits {
 public:
  void clear(size_t value_groups, size_t heaps) {
    const size_t spacing = heaps + kGroupHeaps;  // groups a power of two apart would share cache sets
    view_ = {memory_.room(value_groups * spacing), spacing, value_groups};
    std::fill_n(view_.bytes, value_groups * spacing, 0);
  }

  [[nodiscard]] Reached from(size_t heap) const {
    return {view_.bytes + heap, view_.spacing, view_.value_groups};
  }

  // The least value that the heap does not reach and that `accept` takes, or 8 * value_groups. `among` has the
  // bits of the values that are worth offering, or is null for all.
  template <class Accept>
  [[nodiscard]] u32 mex(size_t heap, const u8* among, const Accept& accept) const {
    for (u32 group = 0; group < view_.value_groups; ++group) {
      const u32 offered = among == nullptr ? 255 : among[group];
      for (u32 bits = ~u32{view_.bytes[group * view_.spacing + heap]} & offered; bits != 0; bits &= bits - 1) {
        if (const u32 value = 8 * group + static_cast<u32>(__builtin_ctz(bits)); accept(value)) return value;
      }
    }
    return static_cast<u32>(8 * view_.value_groups);
  }

 private:
  Buffer<u8> memory_;
  Reached view_{};
};

class History {
 public:
  // The longest chunk, and so how far before heap 0 a move can land.
  static constexpr size_t kMaxChunk = 1024;

  // Up to this many value groups, a byte a heap for each is quicker than rows.
  static constexpr size_t kMaxMaskGroups = 8;

  enum class Form { masks, rows };

  // Has room for `size` heaps, and starts with those of `known`.
  History(const Job& job, Form form, size_t value_groups, size_t size, std::span<const u32> known);

  [[nodiscard]] size_t value_groups() const { return value_groups_; }
  [[nodiscard]] u32 values() const { return static_cast<u32>(8 * value_groups_); }

  // A value of values() or more records nothing that can be reached.
  void record(size_t heap, u32 value);

  // Adds what `count` heaps (whole groups) from `first` reach by the moves, which must land before `first`.
  // Moves of first + count or more are left out. In rows, each move may XOR its target with a value of its own,
  // times kRowScale. `rows` is the worker's scratch.
  void reach(size_t first, size_t count, std::span<const u32> moves, const u16* xors, std::vector<u8>& rows,
             Reached out) const;

 private:
  const Kernels& kernels_;
  Form form_;
  size_t value_groups_;
  size_t spacing_;
  bool wide_;  // scaled values pass 16 bits
  Buffer<u8> masks_;
  Buffer<u16> narrow_rows_;
  Buffer<u32> wide_rows_;
};

// Workers work ahead of the heap being finished by up to this many chunks, so shorter moves are left to the
// consumer.
struct Pipeline {
  unsigned workers;
  size_t chunk;

  [[nodiscard]] size_t lag() const;
  [[nodiscard]] Stage stage(size_t heaps) const;
};

// The most workers that still pay. far(lag) and near(lag) are the workers' and the consumer's costs for a heap,
// in cycles.
Pipeline plan_pipeline(const Tuning& tuning, unsigned max_workers, size_t heaps, size_t least_chunk,
                       FunctionRef<double(size_t lag)> far, FunctionRef<double(size_t lag)> near);

}  // namespace sievekit::detail
