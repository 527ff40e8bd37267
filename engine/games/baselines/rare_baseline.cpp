// The rare-value method as Gangolli and Plambeck (1989) give it: scalar, on one thread, and leaving the scan of
// the splits as soon as every rare value below the candidate has turned up.
#include "base/errors.hpp"
#include "games/octal/sparse_space.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

class RareBaseline final : public SgBuilder {
 public:
  RareBaseline(Job& job, const RuleData& rule) : job_(job), rule_(rule), space_(rule) {}

  [[nodiscard]] Footprint footprint(u64 last) const override { return {saturating_mul(last, sizeof(u32))}; }

  void extend(ValueTable& values, size_t done, unsigned /*workers*/) override {
    const std::span<u32> table = as_words(values, done);
    space_.add_below(table.data(), done);
    for_each_heap(job_, done, table.size(), [&](size_t heap) {
      table[heap] = solve(table.data(), heap);
      space_.add_below(table.data(), heap + 1);
    });
  }

 private:
  u32 solve(const u32* table, size_t heap) {
    marks_.begin(space_.bound());
    const MexMarks::Pen pen = marks_.pen();
    const u32 candidate = space_.candidate(pen, table, heap);
    u32 missing = 0;
    for (u32 value = 0; value < space_.bound(); ++value) {
      if (value > candidate) pen.mark(value);
      missing += value < candidate && !pen.has(value) ? 1 : 0;
    }
    for (const u32 take : rule_.splitting) {
      const u64 last = missing == 0 ? 0 : rule_.smaller_parts(heap, take);
      for (size_t part = 1; part <= last; ++part) {
        const u32 value = table[part] ^ table[heap - take - part];
        if (pen.has(value)) continue;
        pen.mark(value);
        if (--missing == 0) break;
      }
    }
    return pen.mex();
  }

  Job& job_;
  const RuleData& rule_;
  SparseSpace space_;
  MexMarks marks_;
};

}  // namespace

std::unique_ptr<SgBuilder> open_rare_baseline_sg(Job& job, const RuleData& rule) {
  if (rule.is_subtraction())
    reject("rare-baseline is for octal games and Grundy's game; for a set of moves, choose baseline");
  return std::make_unique<RareBaseline>(job, rule);
}

}  // namespace sievekit::detail::inline games_layer
