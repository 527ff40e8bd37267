// The classic programs: the table, and the memoised search. Both mark every option of a heap.
#include <bit>

#include "base/array.hpp"
#include "games/builder.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

class Classic : public SgBuilder {
 public:
  Classic(Job& job, const RuleData& rule) : job_(job), rule_(rule) {}

 protected:
  std::span<u32> begin(ValueTable& values, size_t done) {
    const std::span<u32> table = as_words(values, done);
    moves_ = table_moves(rule_, table.size());
    for (; seen_ < done; ++seen_) bound_ = std::max(bound_, std::bit_ceil(size_t{table[seen_]} + 1));
    seen_ = table.size();
    return table;
  }

  [[nodiscard]] Footprint with_moves(u64 last, u64 bytes_per_heap) const {
    return {saturating_add(saturating_mul(last, bytes_per_heap), saturating_mul(rule_.max_moves(last), 16))};
  }

  // The least value that no option has. Every option's value must be in the table.
  u32 solve(const u32* table, size_t heap) {
    marks_.begin(bound_);
    const MexMarks::Pen pen = marks_.pen();
    if (rule_.is_subtraction()) {
      mark_moves(pen, table, heap, moves_);
    } else {
      mark_unsplit(pen, rule_, table, heap);
      mark_splits(pen, rule_, table, heap);
    }
    const u32 value = pen.mex();
    if (value >= bound_) bound_ *= 2;  // a power of two above every value is above every XOR of two
    return value;
  }

  Job& job_;
  const RuleData& rule_;
  Array<u32> moves_;
  MexMarks marks_;
  size_t bound_ = 1;
  size_t seen_ = 0;  // the heaps that `bound_` allows for
};

class Table final : public Classic {
 public:
  using Classic::Classic;

  void extend(ValueTable& values, size_t done, unsigned /*workers*/) override {
    const std::span<u32> table = begin(values, done);
    if (!rule_.is_subtraction() || moves_.size() > UINT16_MAX) {
      return for_each_heap(job_, done, table.size(),
                           [&](size_t heap) { table[heap] = solve(table.data(), heap); });
    }
    // No value is above the number of moves, so the classic program's 16 bits will do, and take half the cache.
    narrow_.insert(narrow_.end(), table.data() + narrow_.size(), table.data() + done);
    narrow_.resize(table.size());
    for_each_heap(job_, done, table.size(), [&](size_t heap) {
      marks_.begin(moves_.size() + 1);
      mark_moves(marks_.pen(), narrow_.data(), heap, moves_);
      table[heap] = narrow_[heap] = static_cast<u16>(marks_.pen().mex());
      bound_ = std::max(bound_, std::bit_ceil(size_t{table[heap]} + 1));
    });
  }

  [[nodiscard]] Footprint footprint(u64 last) const override {
    return with_moves(last, rule_.is_subtraction() ? 6 : 4);
  }

 private:
  Array<u16> narrow_;
};

// The recursion is kept on a vector, so that no depth can overflow the stack.
class Search final : public Classic {
 public:
  using Classic::Classic;

  void extend(ValueTable& values, size_t done, unsigned /*workers*/) override {
    const std::span<u32> table = begin(values, done);
    std::ranges::fill(table.subspan(done), kUnknown);
    Array<Frame> path;
    path.reserve(table.size() - done);
    for (size_t heap = table.size(); heap-- > done;) {
      if (table[heap] == kUnknown) search(table.data(), static_cast<u32>(heap), path);
    }
  }

  [[nodiscard]] Footprint footprint(u64 last) const override {
    return with_moves(last, sizeof(u32) + sizeof(Frame));
  }

 private:
  static constexpr u32 kUnknown = kMax32;

  struct Frame {
    u32 heap;
    u32 tried;
  };

  // The next heap that this one's value waits for. A split can leave any smaller one.
  std::optional<u32> next_unknown(const u32* table, Frame& frame) const {
    for (u32& i = frame.tried;; ++i) {
      const u64 take = !rule_.is_subtraction() ? i + 1 : i < moves_.size() ? moves_[i] : kMax64;
      if (take > frame.heap) return std::nullopt;
      if (table[frame.heap - take] == kUnknown) return frame.heap - static_cast<u32>(take);
      if (!rule_.is_subtraction()) return std::nullopt;  // that one waited for all below it
    }
  }

  void search(u32* table, u32 start, Array<Frame>& path) {
    for (path.push_back({start, 0}); !path.empty();) {
      if (const auto next = next_unknown(table, path.back())) {
        path.push_back({*next, 0});
        continue;
      }
      table[path.back().heap] = solve(table, path.back().heap);
      path.pop_back();
      if (++solved_ % 256 == 0) job_.advance(256);
    }
  }

  u64 solved_ = 0;
};

}  // namespace

std::unique_ptr<SgBuilder> open_baseline_sg(Job& job, const RuleData& rule) {
  return std::make_unique<Table>(job, rule);
}

std::unique_ptr<SgBuilder> open_search_sg(Job& job, const RuleData& rule) {
  return std::make_unique<Search>(job, rule);
}

}  // namespace sievekit::detail::inline games_layer
