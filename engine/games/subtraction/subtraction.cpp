// Subtraction games. Each step takes the quickest of three methods, by the values that it has seen so far:
//
//   the sieve   One value at a time, in parallel (see value_sieve.hpp).
//   by runs     A run of consecutive moves is a window that slides: one value enters and one leaves.
//   by masks    With very few moves, a heap's options are the bits of one word.
#include "base/array.hpp"
#include "games/builder.hpp"
#include "games/subtraction/value_sieve.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

class Subtraction final : public SgBuilder {
 public:
  Subtraction(Job& job, const RuleData& rule) : job_(job), rule_(rule) {}

  void extend(ValueTable& table, size_t done, unsigned workers) override {
    if (values_ == 0 && done != 0) values_ = values_below(table, done);
    while (done < table.size()) {
      // The first heaps show how many values to expect. Each step starts a new wavefront, so steps are few.
      size_t end = table.size();
      while (end > kFirstStep && end / kGrowth > 2 * done) end /= kGrowth;
      step(table, {done, end - 1}, workers);
      done = end;
    }
  }

  // Games with many moves tend to have fewer values than a sixth of them. A few runs can have as many.
  [[nodiscard]] Footprint footprint(u64 last) const override {
    const u64 moves = rule_.max_moves(last);
    const u64 table = saturating_mul(last, width_for(rule_.name == "primes" ? 1
                                                     : has_long_runs(last)  ? moves + 1
                                                                            : moves / 6));
    if (has_long_runs(last)) return {saturating_add(table, saturating_mul(moves, 5))};
    return Footprint{table} + Footprint{saturating_mul(moves, 12)} +
           (moves < kFewMoves ? Footprint{} : value_sieve_footprint(last, moves));
  }

 private:
  static constexpr size_t kFirstStep = 4096;
  static constexpr size_t kGrowth = 32;
  static constexpr u64 kFewMoves = 12;
  static constexpr double kMaskCost = 2;  // cycles for a move
  static constexpr double kRunCost = 8;

  static u64 values_below(const ValueTable& table, size_t end) {
    return table.visit([end]<class T>(const T* values) {
      T largest = 0;
      for (size_t heap = 0; heap < end; ++heap) largest = std::max(largest, values[heap]);
      return largest + u64{1};
    });
  }

  // Then the moves are not even listed.
  [[nodiscard]] bool has_long_runs(u64 last) const {
    return !rule_.named && rule_.max_moves(last) > 64 * rule_.finite.size();
  }

  void step(ValueTable& table, Range heaps, unsigned workers) {
    if (has_long_runs(heaps.last)) return by_runs(table, heaps);
    const Array<u32> moves = table_moves(rule_, heaps.last + 1);
    if (moves.size() < kFewMoves) return by_masks(table, heaps, moves);
    const SieveRequest request{heaps, moves.size(), moves.back(),
                               std::min<u64>(expected_values(table, heaps), moves.size() + 1)};
    const ValueSievePlan plan = plan_value_sieve(request, job_.tuning(), workers);
    const double sieving = plan.cycles_per_heap / plan.workers;
    if (!rule_.named &&
        kRunCost * real(rule_.finite.size()) < std::min(sieving, kMaskCost * real(moves.size())))
      return by_runs(table, heaps);
    if (moves.size() < 64 && kMaskCost * real(moves.size()) < sieving) return by_masks(table, heaps, moves);
    const auto planner = [&](const SieveRequest& rest) {
      return plan_value_sieve(rest, job_.tuning(), workers);
    };
    values_ = sieve_values(job_, request, moves, planner, values_, table);
  }

  // The number of values is taken to go on growing by the same power of the heap.
  [[nodiscard]] u64 expected_values(const ValueTable& table, Range heaps) const {
    if (heaps.first < 64) return 16;
    const double power = std::log(real(values_) / real(values_below(table, heaps.first / 8))) / std::log(8.0);
    return saturating_cast(real(values_) *
                           std::pow(real(heaps.last) / real(heaps.first), std::min(power, 0.5))) +
           1;
  }

  void by_masks(ValueTable& table, Range heaps, std::span<const u32> moves) {
    u64 seen = 1;
    table.visit([&]<class T>(T* values) {
      size_t count = 0;
      for_each_heap(job_, heaps.first, heaps.last + 1, [&, values, moves](size_t heap) {
        while (count < moves.size() && moves[count] <= heap) ++count;
        u64 reached = 0;
        for (size_t k = count; k-- > 0;) reached |= u64{1} << values[heap - moves[k]];  // the latest heap last
        seen |= reached + 1;
        values[heap] = static_cast<T>(std::countr_one(reached));
      });
    });
    values_ = std::max<u64>(values_, static_cast<u64>(std::bit_width(seen)));
  }

  void by_runs(ValueTable& table, Range heaps) {
    const u64 moves = rule_.max_moves(heaps.last);
    table.widen(width_for(moves + 1), heaps.first);
    Array<u32> times(moves + 2);  // how many moves reach each value
    Array<u64> reached(times.size() / 64 + 1);
    size_t full = 0;  // so many words of `reached` have no gap
    const auto change = [&](u32 value, bool enters) {
      times[value] += enters ? 1 : kMax32;
      reached[value / 64] = (reached[value / 64] & ~(u64{1} << value % 64)) | u64{times[value] != 0}
                                                                                  << value % 64;
      if (times[value] == 0) full = std::min<size_t>(full, value / 64);
    };
    table.visit([&]<class T>(T* values) {
      for (const Range run : rule_.finite) {
        for (u64 move = run.first; move <= run.last && move < heaps.first; ++move)
          change(values[heaps.first - 1 - move], true);
      }
      for_each_heap(job_, heaps.first, heaps.last + 1, [&](size_t heap) {
        for (const Range run : rule_.finite) {
          if (run.first <= heap) change(values[heap - run.first], true);
          if (run.last < heap) change(values[heap - 1 - run.last], false);
        }
        while (reached[full] == kMax64) ++full;
        values[heap] = static_cast<T>(64 * full + static_cast<size_t>(std::countr_one(reached[full])));
        values_ = std::max(values_, values[heap] + u64{1});
      });
    });
  }

  Job& job_;
  const RuleData& rule_;
  u64 values_ = 0;  // above every value so far
};

}  // namespace

std::unique_ptr<SgBuilder> open_subtraction_sg(Job& job, const RuleData& rule) {
  return std::make_unique<Subtraction>(job, rule);
}

}  // namespace sievekit::detail::inline games_layer
