#include <map>
#include <mutex>
#include <numeric>
#include <set>

#include "io/rows/integer_spans.hpp"
#include "kernels/sieve/wheel30.hpp"
#include "sievekit/factors.hpp"
#include "sievekit/tables.hpp"
#include "support/jobs.hpp"
#include "tables/functions.hpp"
#include "tables/linear_recurrence.hpp"
#include "tables/method.hpp"
#include "tables/run.hpp"
#include "tables/sums.hpp"

namespace sievekit::test {
namespace {

constexpr std::array kAll{Function::spf,   Function::gpf,      Function::phi,
                          Function::mu,    Function::tau,      Function::sigma,
                          Function::omega, Function::bigomega, Function::liouville};

// In the order of kAll.
std::array<i128, 9> values_at(const std::vector<u64>& primes) {
  std::map<u64, int> powers;
  for (const u64 p : primes) ++powers[p];
  i128 phi = 1;
  i128 tau = 1;
  i128 sigma = 1;
  for (const auto& [p, k] : powers) {
    i128 divisors = 1;
    for (int i = 0; i < k; ++i) {
      divisors = divisors * p + 1;
      phi *= i == 0 ? p - 1 : p;
    }
    tau *= k + 1;
    sigma *= divisors;
  }
  const int sign = primes.size() % 2 == 0 ? 1 : -1;
  return {primes.empty() ? 1 : primes.front(),
          primes.empty() ? 1 : primes.back(),
          phi,
          powers.size() == primes.size() ? sign : 0,
          tau,
          sigma,
          powers.size(),
          primes.size(),
          sign};
}

// With `window_blocks`, the tables are sieved with buckets, in windows of so many blocks.
TableRun table_run(Job& job, const TableQuery& query, u64 window_blocks) {
  if (window_blocks == 0) return {job, query};
  return {job, query, job.plan([&](const Resources& machine) {
            return plan_table_windows(query, machine, window_blocks);
          })};
}

void check_window(Range range, const Setting& setting, u64 window_blocks = 0) {
  SCOPED_TRACE(std::to_string(range.first) + " to " + std::to_string(range.last) + ", " + setting.describe());
  const size_t size = range.size();
  std::vector<std::vector<u128>> wide(kAll.size(), std::vector<u128>(size));
  std::vector<std::vector<i8>> narrow(kAll.size(), std::vector<i8>(size));
  const auto is_signed = [](size_t f) { return kAll[f] == Function::mu || kAll[f] == Function::liouville; };
  std::vector<IntegerSpan> out;
  for (size_t f = 0; f < kAll.size(); ++f)
    out.push_back(is_signed(f) ? IntegerSpan(narrow[f]) : IntegerSpan(wide[f]));
  Job job(context_of(setting));
  table_run(job, {range, kAll}, window_blocks).for_each([&](TableRun::Block& block) {
    const Range own = block.range();
    for (size_t f = 0; f < kAll.size(); ++f)
      convert(block.values(f), part_of(out[f], own.first - range.first, own.size()), "f", own.first);
  });

  std::vector<std::vector<u64>> lists;
  const auto keep = [&](const FactorBlock& block) {
    EXPECT_EQ(block.first, range.first + lists.size());
    for (size_t i = 0; i < block.size(); ++i) lists.emplace_back(block[i].begin(), block[i].end());
  };
  struct Slot {
    FactorLists lists;
    FactorBlock block{};
  };
  table_run(job, {range, {}, 0, kFactorListBytes}, window_blocks)
      .in_order<Slot>([](TableRun::Block& block, Slot& slot) { slot.block = block.factors(slot.lists); },
                      [&](const Slot& slot) { keep(slot.block); });
  ASSERT_EQ(lists.size(), size);

  std::array<i128, 9> sums{};
  for (size_t i = 0; i < size; ++i) {
    ASSERT_EQ(lists[i], checked_factors(range.first + i));
    const auto expected = values_at(lists[i]);
    for (size_t f = 0; f < kAll.size(); ++f) {
      ASSERT_TRUE((is_signed(f) ? narrow[f][i] : static_cast<i128>(wide[f][i])) == expected[f])
          << "function " << f << " at " << range.first + i;
      sums[f] += expected[f];
    }
  }
  const size_t f = range.last % kAll.size();
  EXPECT_EQ(to_string(plan_sums(job, {{&kAll[f], 1}, range})()[0]), to_string(sums[f]));
}

TEST(Tables, EveryAlgorithmOnLowWindows) {
  Random random(14);
  for (const Algorithm& algorithm : table_algorithms()) {
    for (u64 last = 1; last <= 50; last += last / 4 + 1)
      check_window({1, last}, random_setting(random, algorithm.name));
    check_window({1, 45'000}, make_setting(algorithm.name, 2, "auto", Tuning::detected()));
    for (int round = 0; round < rounds(20) && !HasFailure(); ++round) {
      check_window(Range::starting(1 + random.magnitude(1'000'000), 1 + random.between(0, 3000)),
                   random_setting(random, algorithm.name));
    }
  }
}

TEST(Tables, WindowsOfEveryMagnitude) {
  Random random(15);
  for (int round = 0; round < rounds(60) && !HasFailure(); ++round) {
    check_window(Range::starting(1 + random.magnitude(u64{1} << 44), 500),
                 random_setting(random, "eratosthenes-blocked"));
    check_window(Range::starting(1 + random.magnitude(kMax64 - 1), 40), random_setting(random));
  }
}

TEST(Tables, BucketsServeSeveralWindowsFromAnyStart) {
  Random random(27);
  for (int round = 0; round < rounds(8) && !HasFailure(); ++round) {
    const Setting setting = random_setting(random, "eratosthenes-blocked");
    check_window(Range::starting(u64{1} << random.between(29, 40), random.between(4000, 9000)), setting,
                 random.between(1, 12));
  }
}

TEST(Tables, TinyBlocksAddUpToMertens) {
  Tuning tuning = tiny_tuning();
  tuning.block_bytes = 512;
  const Setting small_blocks = make_setting("eratosthenes-blocked", 3, "auto", tuning);
  Job job(context_of(small_blocks));
  const std::array mu{Function::mu};
  std::atomic<i64> mertens = 0;
  table_run(job, {{1, 100'000'000}, mu}, 10'000).for_each([&](TableRun::Block& block) {
    mertens += static_cast<i64>(sum_of(job.kernels(), block.values(0)));
  });
  EXPECT_EQ(mertens, 1928);
}

TEST(Tables, AtTheEdgesOfTheWords) {
  const Setting sieved = make_setting("eratosthenes-blocked", 2, "auto", Tuning::detected());
  for (const u64 last : {u64{kMax32} - 1, u64{kMax32}, u64{kMax32} + 1000, u64{65521} * 65521, u64{1} << 48,
                         u64{13082761331670030} / 43 / 41}) {
    check_window(Range::ending(last, 2000), sieved);
  }
  for (const u64 last : {u64{1} << 61, u64{1} << 63, kMax64})
    check_window(Range::ending(last, 300), make_setting("sieve", 2, "auto", Tuning::detected()));
}

// The product of the first 15 primes loses the most to rounding; 2^63 has the highest exponent.
TEST(Slow, TablesBySievingHighUp) {
  const Options sieved{.algorithm = "eratosthenes-blocked"};
  std::vector<i8> mu(3);
  fill_table(Function::mu, 614889782588491409, mu, sieved);
  for (size_t i = 0; i < 3; ++i) EXPECT_TRUE(mu[i] == values_at(checked_factors(614889782588491409 + i))[3]);
  std::vector<u128> sigma(1000);
  std::vector<u8> bigomega(1000);
  fill_tables(std::array{Function::sigma, Function::bigomega}, kMax64 - 999,
              std::array<IntegerSpan, 2>{sigma, bigomega}, sieved);
  for (size_t i = 0; i < 1000; ++i) {
    const auto expected = values_at(checked_factors(kMax64 - 999 + i));
    ASSERT_TRUE(static_cast<i128>(sigma[i]) == expected[5] && bigomega[i] == expected[7]) << i;
  }
}

TEST(Slow, MertensAtABillion) { EXPECT_EQ(to_string(sum_table(Function::mu, 1, 1'000'000'000)), "-222"); }

// The function n, which counts how often each number is formed from its least prime power and the rest.
struct CountedIdentity {
  using Word = u32;
  using Value = u32;
  static constexpr Value kAtOne = 1;
  static inline std::vector<u8> times_formed;

  static Value at(Word /*prime*/, u32 /*exponent*/, Word power) { return power; }
  static Value join(Value least, Value rest) {
    const bool is_in_order = least == 1 || rest == 1 || factor(least).back() < factor(rest).front();
    if (!is_in_order) return 0;  // it must be thrown away
    if (least != 1) ++times_formed.at(u64{least} * rest);
    return least * rest;
  }
};

TEST(Tables, TheLinearTableFormsEachCompositeOnce) {
  constexpr u64 kStop = 100'000;
  std::vector<u32> primes;
  for (const u64 prime : oracle_primes({7, isqrt(kStop)})) primes.push_back(static_cast<u32>(prime));
  std::vector<u64> smooth;
  for (u64 n = 1; n <= kStop; ++n) {
    if (n == 1 || factor(n).back() <= 5) smooth.push_back(n);
  }
  CountedIdentity::times_formed.resize(kStop + 1);
  const u64 cells = cells_below(kStop + 1);
  RecurrenceOf<CountedIdentity> recurrence(primes, smooth, cells);
  std::ranges::fill(CountedIdentity::times_formed, 0);
  for (Range rest{0, cells - 1}; !rest.empty();) {
    const Range band = rest.up_to(cells_below(7 * std::max<u64>(number_at_bit(rest.first), 7)) - 1);
    recurrence.store(band);
    rest = rest.above(band.last);
  }
  const Column column = recurrence.column();
  const auto values = std::get<std::span<u32>>(column({1, kStop}));
  for (u64 n = 1; n <= kStop; ++n) {
    ASSERT_EQ(values[n - 1], n);
    const bool is_product = n > 1 && factor(n).front() != factor(n).back();
    ASSERT_TRUE(is_product ? CountedIdentity::times_formed[n] == 1 : CountedIdentity::times_formed[n] <= 1)
        << n;
  }
}

TEST(Tables, BlocksComeInOrderInTheirOwnTypes) {
  u64 next = 5;
  const auto check = [&](const TableBlock& block) {
    ASSERT_EQ(block.first, next);
    for (size_t i = 0; i < block.size; ++i) {
      const auto expected = values_at(factor(next++));
      ASSERT_TRUE(block.values<u64>(0)[i] == expected[2] && block.values<i8>(1)[i] == expected[3] &&
                  block.values<u32>(2)[i] == expected[4]);
    }
  };
  const Setting setting = make_setting("sieve", 3, "auto", tiny_tuning());
  for_each_table_block(std::array{Function::phi, Function::mu, Function::tau}, 5, 9000, check, setting.options);
  EXPECT_EQ(next, 9001U);
}

TEST(Tables, ValuesThatDoNotFitAreErrors) {
  std::vector<u8> bytes(300);
  std::vector<u64> words(1);
  EXPECT_TRUE(fails(ErrorKind::overflow, "phi(257) is 256, which does not fit uint8",
                    [&] { fill_table(Function::phi, 1, bytes); }));
  EXPECT_TRUE(fails(ErrorKind::overflow, "mu(2) is -1", [&] { fill_table(Function::mu, 1, bytes); }));
  EXPECT_TRUE(
      fails(ErrorKind::overflow, "31421980989189888768", [&] { fill_table(Function::sigma, kMax64, words); }));
  EXPECT_TRUE(
      fails(ErrorKind::invalid_argument, "past 2^64-1", [&] { fill_table(Function::omega, kMax64, bytes); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "at 0", [&] { fill_table(Function::omega, 0, bytes); }));
}

TEST(Tables, AUsersOwnFunctions) {
  std::vector<u64> radical(5000);
  std::vector<double> logarithm(5000);
  const Setting setting = make_setting("sieve", 3, "auto", tiny_tuning());
  fill_multiplicative([](u64 p, unsigned) { return p; }, 1, std::span(radical), setting.options);
  fill_additive([](u64 p, unsigned k) { return k * std::log(real(p)); }, 1, std::span(logarithm),
                setting.options);
  for (u64 n = 1; n <= 5000; ++n) {
    u64 expected = 1;
    for (const u64 p : checked_factors(n)) expected = std::lcm(expected, p);
    ASSERT_EQ(radical[n - 1], expected);
    ASSERT_NEAR(logarithm[n - 1], std::log(real(n)), 1e-9);
  }
}

// The order of the factors shows in this product, and the powers that were asked about in the set.
TEST(Tables, AUsersFunctionGetsJustItsPrimePowersInOrder) {
  struct Trace {
    Trace(u64 from = 0) : value(from) {}
    Trace operator*(Trace other) const { return value * 31 + other.value; }
    u64 value;
  };
  Random random(29);
  for (int round = 0; round < rounds(40); ++round) {
    const u64 start = round % 8 == 0 ? kMax32 - 700 : 1 + random.magnitude(u64{1} << 40);
    std::vector<Trace> out(1 + random.magnitude(3000));
    std::mutex mutex;
    std::set<std::pair<u64, u64>> asked;
    const auto at = [&](u64 prime, unsigned exponent) {
      const std::lock_guard lock(mutex);
      asked.emplace(prime, exponent);
      return prime * 64 + exponent;
    };
    fill_multiplicative(at, start, std::span(out),
                        random_setting(random, random.pick({"sieve", "eratosthenes-blocked"})).options);
    std::set<std::pair<u64, u64>> occurring;
    for (size_t i = 0; i < out.size(); ++i) {
      std::map<u64, u64> powers;
      for (const u64 prime : checked_factors(start + i)) ++powers[prime];
      Trace expected(1);
      for (const auto& [prime, exponent] : powers) expected = expected * (prime * 64 + exponent);
      occurring.insert(powers.begin(), powers.end());
      ASSERT_EQ(out[i].value, expected.value) << start + i;
    }
    ASSERT_EQ(asked, occurring) << start;
  }
}

TEST(Tables, ALeastFactorTableFactors) {
  const LeastFactorTable table(100'001, {.threads = 2});
  for (u64 n = 1; n <= table.limit(); ++n) ASSERT_EQ(table.factor(n), checked_factors(n));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "lacks", [&] { static_cast<void>(table.factor(100'002)); }));
}

}  // namespace
}  // namespace sievekit::test
