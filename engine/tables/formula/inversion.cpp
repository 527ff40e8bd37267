#include "tables/formula/inversion.hpp"

#include "base/array.hpp"
#include "tables/formula/running_sums.hpp"
#include "tables/run.hpp"

namespace sievekit::detail::inline tables_layer {
namespace {

// The terms crowd below this, so those values are kept, and the workers share out the m.
constexpr u64 kMaxKept = u64{1} << 21;
constexpr const char* kTableSieve = "eratosthenes-blocked";

// With fewer, a few blocks have most of the terms, and one worker must do each.
constexpr u64 kMinKept = u64{1} << 12;
// Under a tight budget K can be so many times smaller than the best. The job then takes about half as many
// times as long.
constexpr u64 kMaxLimitCut = 64;

// A larger K means more terms and less sieving. Twice the cube root was the quickest for mu on Zen 3, from 1e11
// to 1e14.
u64 inversion_limit(u64 x) { return 2 * icbrt(x); }

// G of inversion.hpp.
u128 sum_over_all_quotients(Function function, u64 v) {
  if (function == Function::phi) return (u128{v} * v + v) / 2;
  return function == Function::mu ? std::min<u64>(v, 1) : isqrt(v);
}

// One m of the formula.
struct Multiplier {
  u64 v;        // x / m
  u32 skipped;  // K / m
  i32 mu;
  double m;
  double reciprocal;
};

template <class Sum>
class Inversion {
 public:
  Inversion(Job& job, Function function, u64 x, InversionSizes sizes)
      : job_(job),
        function_(function),
        x_(x),
        limit_(std::clamp<u64>(sizes.limit, 1, x)),
        sieved_(x / (limit_ + 1)),
        kept_(std::min(sieved_, sizes.kept)),
        high_(job, {{kept_ + 1, sieved_}, {&function_, 1}, sizeof(Sum)}, kTableSieve),
        low_(job.plan("the combinatorial formula", {"small quotients", std::min(limit_, kLowTasks)}, {},
                      1 + kept_ * limit_ / job.tuning().thread_grain)) {}

  u128 run() {
    find_multipliers();
    u128 total = 0;
    for (const Multiplier& multiplier : multipliers_)
      total += static_cast<u128>(multiplier.mu) * sum_over_coprime_quotients(multiplier.v);
    const auto [low_total, sum_of_kept] = low_terms();
    return total - low_total - high_terms(sum_of_kept);
  }

 private:
  static constexpr u64 kLowTasks = 1024;

  // H of inversion.hpp.
  [[nodiscard]] u128 sum_over_coprime_quotients(u64 v) const {
    const auto all = [&](u64 divisor) { return sum_over_all_quotients(function_, v / divisor); };
    return all(1) - all(2) - all(3) + all(6);
  }

  // Visits the values of a function in order.
  template <class Value, class Visit>
  void for_each_block(const Function& function, u64 last, const Visit& visit) {
    struct Slot {
      u64 first = 0;
      Array<Value> values;
    };
    const auto keep = [](TableRun::Block& block, Slot& slot) {
      slot.first = block.range().first;
      std::visit([&](auto values) { slot.values.assign(values.begin(), values.end()); }, block.values(0));
    };
    TableRun(job_, {{1, last}, {&function, 1}, 0, sizeof(Value)}, kTableSieve)
        .in_order<Slot>(keep, [&](Slot& slot) { visit(slot.first, std::span(slot.values)); });
  }

  void find_multipliers() {
    multipliers_.reserve(coprimes_up_to(limit_));
    for_each_block<i8>(Function::mu, limit_, [&](u64 first, std::span<i8> mu) {
      for (u64 m = first; m < first + mu.size(); ++m) {
        if (m % 2 != 0 && m % 3 != 0 && mu[m - first] != 0)
          multipliers_.push_back({x_ / m, static_cast<u32>(limit_ / m), mu[m - first], real(m), 1 / real(m)});
      }
    });
  }

  static void add_terms(const RunningSums<Sum>& sums, const Multiplier& multiplier, Part<u128>& part) {
    part.add(sums.terms(multiplier.v, multiplier.skipped), static_cast<u128>(multiplier.mu));
  }

  // Returns the terms up to kept_, and F there.
  std::pair<u128, u128> low_terms() {
    if (kept_ == 0) return {0, 0};
    RunningSums<Sum> sums(job_.kernels());
    sums.reset({1, kept_});
    using Value = std::conditional_t<sizeof(Sum) == sizeof(i32), i8, u32>;
    for_each_block<Value>(function_, kept_,
                          [&](u64 first, std::span<Value> values) { sums.append(first, values); });

    PerWorker<Part<u128>> parts(low_.workers);
    execute(job_, low_, [&](const Task& task) {
      for (size_t i = task.index; i < multipliers_.size(); i += low_.tasks()) {
        add_terms(sums, multipliers_[i], parts.get(task.worker));
        job_.poll();
      }
    });
    u128 total = 0;
    parts.each([&](const Part<u128>& part) { total += part.total; });
    return {total, sums.total()};
  }

  // A term falls in the block if m n lies in a range, which high up is so short that few m divide any number of
  // it.
  Part<u128> block_terms(const RunningSums<Sum>& sums) {
    constexpr double kRounder = 0x1.8p52;  // adding it rounds to a whole number
    constexpr u64 kMaxExactProduct = u64{1} << 50;
    const Range block = sums.range();
    const Range products{x_ / (block.last + 1) + 1, x_ / block.first};
    const double middle = (real(products.first) + real(products.last)) / 2;
    const double reach = products.last < kMaxExactProduct ? real(products.size()) / 2 + 1 : HUGE_VAL;
    const double min_grouping_v =
        real(block.first) * real(block.first);  // with less, it has no grouped terms here
    const double max_grouping_m = real(x_) / min_grouping_v;

    Part<u128> part;
    for (const Multiplier& multiplier : multipliers_) {
      const double nearest_multiple = (middle * multiplier.reciprocal + kRounder - kRounder) * multiplier.m;
      if (std::abs(nearest_multiple - middle) <= reach || multiplier.m <= max_grouping_m)
        add_terms(sums, multiplier, part);
    }
    return part;
  }

  // `before` is F at kept_.
  u128 high_terms(u128 before) {
    struct Slot {
      Part<u128> terms;
      u128 total = 0;
    };
    PerWorker<RunningSums<Sum>> blocks(high_.workers());
    const auto produce = [&](TableRun::Block& block, Slot& slot) {
      RunningSums<Sum>& sums = blocks.get(block.worker(), job_.kernels());
      sums.reset(block.range());
      std::visit([&](auto values) { sums.append(block.range().first, values); }, block.values(0));
      slot = {block_terms(sums), sums.total()};
    };
    u128 total = 0;
    high_.in_order<Slot>(produce, [&](const Slot& slot) {
      total += slot.terms.total + slot.terms.weight * before;
      before += slot.total;
    });
    free_on_workers(job_, high_.workers(), blocks);
    return total;
  }

  Job& job_;
  Function function_;
  u64 x_;
  u64 limit_;   // K
  u64 sieved_;  // F is needed up to here,
  u64 kept_;    // and kept up to here
  TableRun high_;
  Stage low_;
  Array<Multiplier> multipliers_;
};

u64 bytes_of(Function function, InversionSizes sizes) {
  const u64 kept_bytes =
      allocated_size((sizes.kept + 1) * (function == Function::phi ? sizeof(i128) : sizeof(i32)));
  return kept_bytes + sizeof(Multiplier) * coprimes_up_to(sizes.limit);
}

// The largest that leave the sieve its share of the budget.
InversionSizes sizes_for(Job& job, Function function, u64 x) {
  const u64 best_limit = inversion_limit(x);
  InversionSizes sizes{best_limit,
                       std::min({x / (best_limit + 1), kMaxKept, 64 * u64{job.tuning().tile_bytes}})};
  const auto fits = [&](u64 times) {
    return job.allowance().fits(Footprint{times * bytes_of(function, sizes) + kFormulaSieveBytes}.total(1));
  };
  while (sizes.kept > kMinKept && !fits(2)) sizes.kept /= 2;
  while (sizes.limit > std::max(best_limit / kMaxLimitCut, kMinKept) && !fits(1))
    sizes.limit = sizes.limit * 3 / 4;
  return sizes;
}

}  // namespace

// On Zen 3 the factor is about 9 at 1e8, where the choice hardly matters, and 3 at 1e11.
double inversion_numbers(u64 x) { return 4 * std::pow(real(x), 2.0 / 3); }

Work<u128> plan_sum_by_inversion(Job& job, Function function, u64 x) {
  return plan_inversion(job, function, x, sizes_for(job, function, x));
}

u64 inversion_bytes(Job& job, Function function, u64 x) {
  return bytes_of(function, sizes_for(job, function, x));
}

Work<u128> plan_inversion(Job& job, Function function, u64 x, InversionSizes sizes) {
  if (function == Function::phi) return work_of<Inversion<i128>>(job, function, x, sizes);
  return work_of<Inversion<i32>>(job, function, x, sizes);
}

}  // namespace sievekit::detail::inline tables_layer
