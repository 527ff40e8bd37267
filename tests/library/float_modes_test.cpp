// The library inside a program that has changed the floating-point mode.
#include <cfenv>
#include <cmath>

#include "sievekit/factors.hpp"
#include "sievekit/running.hpp"
#include "sievekit/sg.hpp"
#include "sievekit/wide.hpp"
#include "support/support.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace sievekit::test {
namespace {

// The mode that the arithmetic is in, whatever fegetround says.
int mode_at_work() {
  const volatile double one = 1;
  const volatile double tiny = 0x1p-60;
  if (one + tiny > one) return FE_UPWARD;
  if (-one - tiny < -one) return FE_DOWNWARD;
  return one - tiny < one ? FE_TOWARDZERO : FE_TONEAREST;
}

class FloatModes : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override { ASSERT_EQ(std::fesetround(GetParam()), 0); }
  void TearDown() override {
    EXPECT_EQ(mode_at_work(), GetParam());
    std::fesetround(FE_TONEAREST);
  }
};

INSTANTIATE_TEST_SUITE_P(All, FloatModes,
                         ::testing::Values(FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO));

void expect_right_answers(const std::string& isa, unsigned threads) {
  SCOPED_TRACE(isa);
  const auto by = [&](const char* algorithm) {
    return Options{.threads = threads, .algorithm = algorithm, .isa = isa};
  };
  constexpr u64 kE12 = 1'000'000'000'000;
  EXPECT_EQ(prime_pi(kE12 / 10, by("combinatorial")), 4'118'054'813U);
  EXPECT_TRUE(sum_primes(0, 1'000'000'000, by("combinatorial")) == 24'739'512'092'254'535U);
  EXPECT_EQ(count_primes(0, 10'000'000, by("linear-blocked")), 664'579U);
  EXPECT_EQ(count_primes(kE12, kE12 + 10'000'000, by("eratosthenes-blocked")), 361'726U);
  EXPECT_TRUE(sum_table(Function::mu, 1, 1'000'000'000, by("combinatorial")) == -222);
  EXPECT_TRUE(sum_table(Function::phi, 1, 1'000'000'000, by("combinatorial")) == 303'963'551'173'008'414);
  EXPECT_TRUE(sum_table(Function::phi, 1, 1'000'000, by("sieve")) == 303'963'552'392);
  EXPECT_TRUE(sum_table(Function::sigma, 1, 1'000'000, by("linear-blocked")) == 822'468'118'437);
}

TEST_P(FloatModes, JobsAreRightOnEveryInstructionSet) {
  const std::vector<std::string> sets = machine().instruction_sets;
  for (const std::string& isa : sets) expect_right_answers(isa, isa == sets.back() ? 3 : 1);
}

TEST_P(FloatModes, IteratorsAndSingleNumbersAreRight) {
  constexpr u64 kRoot = 4'294'967'291;
  EXPECT_EQ(factor(kRoot * kRoot), (std::vector{kRoot, kRoot}));
  EXPECT_FALSE(is_prime(kRoot * kRoot));
  EXPECT_TRUE(wide::factor(u128{kLargestPrime} * kRoot) == (std::vector<u128>{kRoot, kLargestPrime}));
  EXPECT_EQ(solve_wythoff(165'580'140, 267'914'295).first_wins, false);
  u64 expected = 100'000'000'000'000;
  for (const u64 prime : PrimeRange(expected, expected + 100'000)) {
    do ++expected;
    while (!oracle_is_prime(expected));
    ASSERT_EQ(prime, expected);
  }
}

TEST_P(FloatModes, MeritsHaveTheSameDigits) {
  std::string text;
  const GapListing listing{.start = 0, .stop = 100, .with_merit = true};
  plan_write_gaps(listing, {.writer = [&](std::string_view bytes) { text += bytes; }}).run();
  EXPECT_EQ(text, "1 2 1.4427\n2 3 1.8205\n4 7 2.0556\n6 23 1.9136\n8 89 1.7823\n");
}

TEST_P(FloatModes, EveryCallbackSeesTheCallersMode) {
  std::atomic<u64> calls = 0;
  std::atomic<u64> calls_in_other_modes = 0;
  const auto look = [&, mode = GetParam()](const auto&... /*arguments*/) {
    ++calls;
    if (mode_at_work() != mode) ++calls_in_other_modes;
  };
  const auto expect_callers_mode = [&](const char* what) {
    EXPECT_NE(calls.exchange(0), 0U) << what;
    EXPECT_EQ(calls_in_other_modes.exchange(0), 0U) << what;
  };
  const Options three{.threads = 3};
  const Rule rule("squares");
  const Scratch folder;
  const std::string path = folder.write("p.txt", "2 3 5");
  std::vector<int> values(100'000);

#define EXPECT_CALLERS_MODE(...) ((__VA_ARGS__), expect_callers_mode(#__VA_ARGS__))
  EXPECT_CALLERS_MODE(for_each_prime_block(0, 1000, look));
  EXPECT_CALLERS_MODE(for_each_prime_block_unordered(0, 100'000'000, look, three));
  EXPECT_CALLERS_MODE(wide::for_each_match_block(Pattern::tuplet(2), 0, 1000, look));
  EXPECT_CALLERS_MODE(count_by_residue({}, 0, 1000, 4, look));
  EXPECT_CALLERS_MODE(count_every({}, 0, 1000, 100, look));
  EXPECT_CALLERS_MODE(for_each_record_gap(0, 1000, look));
  EXPECT_CALLERS_MODE(wide::for_each_gap({.stop = 1000}, look));
  EXPECT_CALLERS_MODE(for_each_running_total(RunningTableSums{{Function::mu}, 1, 1000, 100}, look));
  EXPECT_CALLERS_MODE(for_each_table_block(std::array{Function::mu}, 1, 1000, look));
  EXPECT_CALLERS_MODE(for_each_factor_block(1, 1000, look));
  EXPECT_CALLERS_MODE(for_each_factor_block_unordered(1, 1'000'000, look, three));
  EXPECT_CALLERS_MODE(fill_additive([&](u64, unsigned) { return (look(), 1); }, 1, std::span(values), three));
  EXPECT_CALLERS_MODE(for_each_sg_block(rule, 1000, look));
  EXPECT_CALLERS_MODE(for_each_cold_block(rule, 1000, look));
  EXPECT_CALLERS_MODE(for_each_sum_move(rule, std::array<u64, 1>{1}, look));
  EXPECT_CALLERS_MODE(write_primes({0, 1000}, {.writer = look}));
  EXPECT_CALLERS_MODE(PrimeFile(path).for_each_block(2, 5, look));
  EXPECT_CALLERS_MODE(wide::PrimeFile(path).for_each_block(2, 5, look));
#undef EXPECT_CALLERS_MODE

  std::atomic<bool> cancel = false;
  const auto look_and_cancel = [&](const Progress& /*progress*/) {
    look();
    cancel = true;
  };
  const Options endless{.algorithm = "sieve", .progress = look_and_cancel, .cancel = &cancel};
  EXPECT_TRUE(fails(ErrorKind::cancelled, "", [&] { count_primes(0, 1e15, endless); }));
  expect_callers_mode("progress");
}

TEST(FloatMode, ACallbackMayChangeItForGood) {
  std::vector<int128> sums;
  const auto keep = [&](u64 /*x*/, std::span<const int128> row) {
    sums.push_back(row[0]);
    std::fesetround(FE_UPWARD);
  };
  const RunningTableSums request{{Function::mu}, 1, 1'000'000'000, 500'000'000};
  for_each_running_total(request, keep, {.algorithm = "combinatorial"});
  EXPECT_EQ(mode_at_work(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(sums.size() == 2 && sums.back() == -222);
}

#ifdef __x86_64__
TEST(FloatMode, ItMayBeSetForSseAloneAndHaveTraps) {
  const unsigned before = _mm_getcsr();
  constexpr unsigned kTraps = _MM_MASK_INVALID | _MM_MASK_DIV_ZERO | _MM_MASK_OVERFLOW;
  const unsigned own = (_MM_MASK_MASK & ~kTraps) | _MM_ROUND_DOWN | _MM_FLUSH_ZERO_ON;
  _mm_setcsr(own);
  expect_right_answers("auto", 3);
  const unsigned after = _mm_getcsr() & ~_MM_EXCEPT_MASK;
  _mm_setcsr(before);
  EXPECT_EQ(after, own);
}
#endif

}  // namespace
}  // namespace sievekit::test
