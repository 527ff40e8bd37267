#include "tables/formula/summatory.hpp"

#include "base/errors.hpp"
#include "io/rows/value_rows.hpp"
#include "primes/formula/tallies.hpp"
#include "tables/run.hpp"

namespace sievekit::detail {
namespace {

// The terms crowd below this, so those values are kept, and the workers share out the m.
constexpr u64 kMaxKept = u64{1} << 21;

// F from the start of a block, in a type that is wide enough for that.
template <class Prefix>
class RunningSums {
 public:
  void reset(Range range) {
    range_ = range;
    sums_.room(range.size() + 1)[0] = 0;
  }

  void append(u64 first, IntegerSpan values) {
    std::visit(
        [out = &sums_[first - range_.first]](auto span) {
          for (size_t i = 0; i < span.size(); ++i) out[i + 1] = out[i] + static_cast<Prefix>(span[i]);
        },
        values);
  }

  [[nodiscard]] u128 total() const { return static_cast<u128>(sums_[range_.size()]); }

  // The part of the sum of F(v / n) over n > `skipped` that this block gives.
  [[nodiscard]] Part<u128> terms(u64 v, u64 skipped) const {
    using Total = std::conditional_t<sizeof(Prefix) == 4, i64, u128>;
    const auto quotient = [v, exact = v >> 53 == 0, as_real = real(v)](u64 n) {
      return exact ? static_cast<u64>(static_cast<i64>(as_real / static_cast<double>(static_cast<i64>(n))))
                   : v / n;
    };
    const u64 split = std::max(isqrt(v), skipped);
    const Prefix* const before = sums_.data();
    const u64 first = range_.first;
    const Range direct = Range{quotient(range_.last + 1) + 1, quotient(first)} & Range{skipped + 1, split};
    Total total = 0;
    for (u64 n = direct.first; n <= direct.last; ++n)
      total += static_cast<Total>(before[quotient(n) - first + 1]);
    u128 grouped = 0;
    const u64 last = std::min(range_.last, v / (split + 1));
    for (u64 k = first; k <= last; ++k)
      grouped += static_cast<u128>(before[k - first + 1] - before[k - first]) * (quotient(k) - split);
    return {static_cast<u128>(total) + grouped, direct.size()};
  }

 private:
  Range range_{};
  Buffer<Prefix> sums_;
};

template <class Prefix>
class Summatory {
 public:
  Summatory(Job& job, Function function, u64 x)
      : job_(job),
        function_(function),
        x_(x),
        limit_(
            std::clamp<u64>(job.tuning().formula_limit != 0 ? job.tuning().formula_limit : icbrt(x) / 2, 1, x)),
        sieved_(x / (limit_ + 1)),
        kept_(std::min({sieved_, kMaxKept, 64 * u64{job.tuning().tile_bytes}})),
        high_(job, {{kept_ + 1, sieved_}, {&function_, 1}, sizeof(Prefix)}, kSieve) {}

  u128 sum() {
    u128 total = find_mu();
    u128 before = 0;
    total -= low_terms(before);
    struct Slot {
      Part<u128> terms;
      u128 total = 0;
    };
    PerWorker<RunningSums<Prefix>> blocks(high_.workers());
    high_.in_order<Slot>(
        [&](TableRun::Block& block, unsigned worker, Slot& slot) {
          RunningSums<Prefix>& sums = blocks.get(worker);
          const Range range = block.range();
          sums.reset(range);
          sums.append(range.first, block.values(0));
          const bool has_terms = x_ / range.first != x_ / (range.last + 1) || range.first <= isqrt(x_);
          slot = {has_terms ? terms(sums, 1, 1) : Part<u128>{}, sums.total()};
        },
        [&](const Slot& slot) {
          total -= slot.terms.total + slot.terms.weight * before;
          before += slot.total;
        });
    return total;
  }

 private:
  static constexpr const char* kSieve = "eratosthenes-blocked";

  // Returns the sum of mu(m) G(x / m).
  u128 find_mu() {
    static constexpr Function kMu = Function::mu;
    mu_.resize(limit_ + 1);
    TableRun(job_, {{1, limit_}, {&kMu, 1}}, kSieve).for_each([&](TableRun::Block& block, unsigned /*worker*/) {
      std::visit(
          [&](auto values) {
            for (size_t i = 0; i < values.size(); ++i)
              mu_[block.range().first + i] = static_cast<i8>(values[i]);
          },
          block.values(0));
    });
    u128 total = 0;
    for (u64 m = 1; m <= limit_; ++m) {
      const u128 v = x_ / m;
      total += static_cast<u128>(mu_[m]) * (function_ == Function::mu    ? 1
                                            : function_ == Function::phi ? v * (v + 1) / 2
                                                                         : isqrt(x_ / m));
    }
    return total;
  }

  // For m from `first` in steps.
  Part<u128> terms(const RunningSums<Prefix>& sums, u64 first, u64 step) {
    Part<u128> part;
    for (u64 m = first, done = 0; m <= limit_; m += step) {
      if (mu_[m] != 0) part.add(sums.terms(x_ / m, limit_ / m), static_cast<u128>(mu_[m]));
      if (++done % 64 == 0) job_.poll();
    }
    return part;
  }

  u128 low_terms(u128& sum_of_values) {
    if (kept_ == 0) return 0;
    RunningSums<Prefix> sums;
    sums.reset({1, kept_});
    struct Slot {
      u64 first = 0;
      Buffer<u128> memory;
      IntegerSpan values;
    };
    TableRun(job_, {{1, kept_}, {&function_, 1}, 0, sizeof(i32)}, kSieve)
        .in_order<Slot>(
            [](TableRun::Block& block, unsigned /*worker*/, Slot& slot) {
              slot.first = block.range().first;
              slot.values = span_like(std::span<i32>(), block.range().size(), slot.memory);
              convert(block.values(0), slot.values, "a value", slot.first);
            },
            [&](const Slot& slot) { sums.append(slot.first, slot.values); });
    sum_of_values = sums.total();
    const u64 tasks = std::min<u64>(limit_, 1021);  // a prime, so that no task gets only m with a square factor
    const Stage stage = job_.plan("the combinatorial formula", {"small quotients", tasks}, {},
                                  1 + 64 * sieved_ / job_.tuning().thread_grain);
    PerWorker<u128> totals(stage.workers);
    execute(job_, stage,
            [&](const Task& task) { totals.get(task.worker) += terms(sums, task.index + 1, tasks).total; });
    return totals.sum();
  }

  Job& job_;
  Function function_;
  u64 x_;
  u64 limit_;   // K
  u64 sieved_;  // F is needed up to here,
  u64 kept_;    // and kept up to here
  TableRun high_;
  std::vector<i8> mu_;
};

bool has_summatory_formula(Function function) {
  return function == Function::mu || function == Function::phi || function == Function::liouville;
}

// What the formula keeps while it sieves: the low running sums, and mu.
u64 kept_bytes_for(Function function, u64 x) {
  return std::min(x, kMaxKept) * (function == Function::phi ? sizeof(i128) : sizeof(i32)) + icbrt(x);
}

// The formula up to x takes as long as a table of so many numbers, as measured on Zen 3 from 1e6 to 1e12.
double equivalent_numbers(u64 x) { return 8 * std::pow(real(x), 2.0 / 3); }

// The plan is that of the sum up to the range's end, which is the larger.
template <class Prefix>
Work<i128> plan_sum_between(Job& job, Function function, Range range) {
  job.set_aside({kept_bytes_for(function, range.last)});
  auto up_to_last = std::make_shared<Summatory<Prefix>>(job, function, range.last);
  job.plan("the combinatorial formula", {"small quotients", 1}, {}, 1);
  return [&job, function, range, up_to_last = std::move(up_to_last)]() mutable {
    const u128 all = up_to_last->sum();
    up_to_last.reset();
    const u128 before = range.first == 1 ? 0 : Summatory<Prefix>(job, function, range.first - 1).sum();
    return static_cast<i128>(all - before);
  };
}

}  // namespace

bool sums_by_formula(Job& job, Function function, Range range) {
  const TableAlgorithm& method = table_algorithm_named(job.algorithm());
  if (method.plan == nullptr) return true;
  if (!method.has_formula || !has_summatory_formula(function)) return false;
  constexpr u64 kSieveBytes = 4 * kMiB;  // for the formula's own tables, in their smallest blocks
  return equivalent_numbers(range.first - 1) + equivalent_numbers(range.last) < real(range.size()) &&
         job.fits(Footprint{kept_bytes_for(function, range.last) + kSieveBytes}.total(1));
}

Work<i128> plan_sum_table_by_formula(Job& job, Function function, Range range) {
  if (!has_summatory_formula(function))
    reject("the combinatorial algorithm can add up only mu, phi and liouville");
  if (range.empty()) return [] { return i128{0}; };
  return function == Function::phi ? plan_sum_between<i128>(job, function, range)
                                   : plan_sum_between<i32>(job, function, range);
}

}  // namespace sievekit::detail
