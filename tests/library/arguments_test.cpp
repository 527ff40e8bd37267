// No call answers about another number than it was given. scripts/test-install checks what must not compile.
#include <cmath>

#include "sievekit/factors.hpp"
#include "sievekit/graph.hpp"
#include "sievekit/sg.hpp"
#include "sievekit/tables.hpp"
#include "sievekit/wide.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Arguments, EveryOrdinaryKindOfNumberIsTaken) {
  enum { kHundred = 100 };
  const std::atomic<short> shared = 100;
  EXPECT_EQ(prime_pi(100), 25U);
  EXPECT_EQ(prime_pi(size_t{100}), 25U);
  EXPECT_EQ(prime_pi(100LL), 25U);
  EXPECT_EQ(prime_pi(kHundred), 25U);
  EXPECT_EQ(prime_pi(shared), 25U);
  EXPECT_EQ(count_primes({}, 100.0F), 25U);
  EXPECT_EQ(next_prime(1e18), 1'000'000'000'000'000'003U);
  EXPECT_TRUE(wide::next_prime(0x1p64) == (u128{1} << 64) + 13);
  EXPECT_TRUE(wide::is_prime(int128{97}));
}

TEST(Arguments, OnlyAnUpperLimitMayHaveAFraction) {
  EXPECT_EQ(primes(0, std::sqrt(120)), (std::vector<u64>{2, 3, 5, 7}));
  EXPECT_EQ(next_prime(2.5), 3U);
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "2.5 is not a whole number", [] { is_prime(2.5); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "2.5 is not a whole number", [] { count_primes(2.5, 10); }));
}

TEST(Arguments, AFloatBeyondTheTypeIsRefused) {
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "sievekit::wide::", [] { next_prime(0x1p64); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "above 2^128-1", [] { wide::next_prime(HUGE_VAL); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "NaN", [] { prime_pi(std::nan("")); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "-0.5 is negative", [] { prime_pi(-0.5); }));
}

TEST(Arguments, ANegativeOneIsRefusedByEveryKindOfCall) {
  const int negative = -59;
  const Scratch folder;
  const PrimeFile file(folder.write("p.txt", "2 3 5"));
  const Rule rule("squares");
  std::array<i64, 1> values{};
  const std::vector<std::function<void()>> calls{
      [&] { is_prime(negative); },
      [&] { wide::is_prime(negative); },
      [&] { factor(negative); },
      [&] { count_primes(negative, 100); },
      [&] { primes<int>(0, negative); },
      [&] { nth_prime(negative); },
      [&] { PrimeIterator{negative}; },
      [&] { wide::PrimeIterator().jump_to(negative); },
      [&] { PrimeRange(0, negative); },
      [&] { static_cast<void>(Pattern().congruent(negative, 4)); },
      [&] { count_matches({}, 0, negative); },
      [&] { gap_histogram(negative, 100); },
      [&] {
        shard({0, 100}, 1, negative);
      },
      [&] { sum_table(Function::mu, 1, negative); },
      [&] { fill_table(Function::mu, negative, std::span<i64>(values)); },
      [&] { fill_additive([](u64, unsigned) { return 1; }, negative, std::span<i64>(values)); },
      [&] { static_cast<void>(LeastFactorTable(100).factor(negative)); },
      [&] { static_cast<void>(file.is_prime(negative)); },
      [&] { solve_bash(negative, 3); },
      [&] { solve_wythoff(3, negative); },
      [&] { sg_value(rule, negative); },
      [&] {
        static_cast<void>(GameGraph({{0, 1}}).value(negative));
      }};
  for (const auto& call : calls)
    EXPECT_TRUE(fails(ErrorKind::invalid_argument, "the argument -59 is negative", call))
        << &call - calls.data();
}

}  // namespace
}  // namespace sievekit::test
