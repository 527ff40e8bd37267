// The interface of the algorithms that build Sprague-Grundy tables, and their registry.
#pragma once

#include "base/array.hpp"
#include "games/boards/board.hpp"
#include "games/rule.hpp"
#include "games/value_table.hpp"
#include "parallel/executor.hpp"

namespace sievekit::detail::inline games_layer {

class SgBuilder {
 public:
  SgBuilder() = default;
  SgBuilder(const SgBuilder&) = delete;
  SgBuilder& operator=(const SgBuilder&) = delete;
  virtual ~SgBuilder() = default;

  // Fills the table from `done` on, with up to so many workers, and reports its progress. The values before are
  // those of its earlier calls, or were stored by an earlier job.
  virtual void extend(ValueTable& table, size_t done, unsigned workers) = 0;

  // The memory for a table up to heap `last`, with the table itself.
  [[nodiscard]] virtual Footprint footprint(u64 last) const = 0;
};

struct SgAlgorithm {
  const char* name;
  const char* summary;
  std::unique_ptr<SgBuilder> (*open)(Job& job, const RuleData& rule);
  BoardSolver (*open_board)(Job& job, const BoardQuery& query);  // null if it has no games of two heaps
  bool uses_periods;                                             // it stops once a period is proved
  bool threaded;
};

std::span<const SgAlgorithm> sg_registry();
const SgAlgorithm& sg_algorithm_named(std::string_view name);

std::unique_ptr<SgBuilder> open_baseline_sg(Job& job, const RuleData& rule);
std::unique_ptr<SgBuilder> open_search_sg(Job& job, const RuleData& rule);
std::unique_ptr<SgBuilder> open_rare_baseline_sg(Job& job, const RuleData& rule);
std::unique_ptr<SgBuilder> open_subtraction_sg(Job& job, const RuleData& rule);
std::unique_ptr<SgBuilder> open_octal_sg(Job& job, const RuleData& rule);

// A subtraction game's moves that fit a table of this size.
Array<u32> table_moves(const RuleData& rule, size_t size);

// The table as the classic programs hold it.
inline std::span<u32> as_words(ValueTable& table, size_t known) {
  table.widen(sizeof(u32), known);
  return {table.data<u32>(), table.size()};
}

// The least value that is not marked. Each round of marks has its own stamp, so none is ever cleared.
class MexMarks {
 public:
  // Makes room for values below `bound`, and forgets the marks.
  void begin(size_t bound) {
    if (stamps_.size() <= bound) stamps_.resize(2 * bound + 2);
    if (++stamp_ != 0) return;
    std::ranges::fill(stamps_, 0);
    stamp_ = 1;
  }

  // A handle that loops can keep in registers.
  struct Pen {
    u32* stamps;
    u32 stamp;

    void mark(u32 value) const { stamps[value] = stamp; }
    [[nodiscard]] bool has(u32 value) const { return stamps[value] == stamp; }
    [[nodiscard]] u32 mex(u32 from = 0) const {
      while (has(from)) ++from;
      return from;
    }
  };
  Pen pen() { return {stamps_.data(), stamp_}; }

 private:
  Array<u32> stamps_;
  u32 stamp_ = 0;
};

// Marks the values after every move of a subtraction game; `moves` ascend.
template <class Value>
void mark_moves(MexMarks::Pen pen, const Value* table, size_t heap, std::span<const u32> moves) {
  for (const u32 move : moves) {
    if (move > heap) break;
    pen.mark(table[heap - move]);
  }
}

// Marks the values after the moves of an octal game that leave at most one heap.
template <class Value>
void mark_unsplit(MexMarks::Pen pen, const RuleData& rule, const Value* table, size_t heap) {
  if (std::ranges::binary_search(rule.emptying, heap)) pen.mark(0);
  for (const u32 take : rule.reducing) {
    if (take < heap) pen.mark(table[heap - take]);
  }
}

// Marks the values after the splits whose smaller part is in the range.
template <class Value>
void mark_splits(MexMarks::Pen pen, const RuleData& rule, const Value* table, size_t heap,
                 Range parts = {1, kMax64}) {
  for (const u32 take : rule.splitting) {
    const u64 last = std::min(parts.last, rule.smaller_parts(heap, take));
    for (size_t part = parts.first; part <= last; ++part) pen.mark(table[part] ^ table[heap - take - part]);
  }
}

// Runs body(heap) from `first` up to `end`, and reports progress every so often.
template <class Body>
void for_each_heap(Job& job, size_t first, size_t end, const Body& body) {
  for (size_t heap = first; heap < end;) {
    const size_t step = std::min<size_t>(end - heap, 256);
    for (const size_t stop = heap + step; heap < stop; ++heap) body(heap);
    job.advance(step);
  }
}

}  // namespace sievekit::detail::inline games_layer
