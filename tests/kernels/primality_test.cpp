// The kernels of the primality tests and the elliptic curves.
#include "kernel_test.hpp"
#include "kernels/primality/lucas_parameter.hpp"

namespace sievekit::test {
namespace {

// A curve modulo 1009 has at most 1074 points. So whatever their number, it divides the multiple of them all.
TEST_P(KernelTest, ACurveFindsAFactorWhoseGroupOrderIsSmooth) {
  std::vector<u64> multiplier{1};
  for (const u64 prime : oracle_primes({3, 1074})) {
    for (u64 power = prime; power <= 1074; power *= prime) {
      u128 carry = 0;
      for (u64& word : multiplier) word = static_cast<u64>(carry = (carry >> 64) + u128{word} * prime);
      if (carry >> 64 != 0) multiplier.push_back(static_cast<u64>(carry >> 64));
    }
  }
  const std::vector<u8> pairs{0xFF, 0x5A, 0x01};
  int proper_factors = 0;
  for (int round = 0; round < 20; ++round) {
    const u64 n = 1009 * (round % 2 == 0 ? u64{4'294'967'291} * 4'000'037
                                         : u64{4'294'967'291} * 266'009);  // either side of 2^60
    CurveTrials<u64> trials{.a24 = {any() % n}, .x = {any() % n}, .first_stage = {}, .second_stage = {}};
    CurveTrials<u64> expected = trials;
    kernels().run_curves(n, trials, {multiplier, 10, pairs});
    portable_kernels().run_curves(n, expected, {multiplier, 10, pairs});
    EXPECT_EQ(trials.first_stage[0] % 1009, 0U);
    EXPECT_EQ(trials.second_stage, expected.second_stage);
    if (trials.first_stage[0] % n != 0) ++proper_factors;
  }
  EXPECT_GE(proper_factors, 17);  // now and then a curve finds all three primes at once
}

// Moduli at both ends of every bit length meet each count of limbs at its limits.
TEST_P(KernelTest, WideCurvesAgreeWithTheScalarOnes) {
  const std::vector<u64> multiplier{any() | 1U, any() | 1U};
  const std::vector<u8> pairs{0xFF, 0x5A, 0x01};
  for (int bits = 65; bits <= 128; ++bits) {
    for (const u128 n : {(u128{1} << (bits - 1)) + 1, ~u128{0} >> (128 - bits)}) {
      CurveTrials<u128> trials{};
      for (u128& a24 : trials.a24) a24 = (u128{any()} << 64 | any()) % n;
      for (u128& x : trials.x) x = (u128{any()} << 64 | any()) % n;
      CurveTrials<u128> expected = trials;
      kernels().run_wide_curves(n, trials, {multiplier, 3, pairs});
      portable_kernels().run_wide_curves(n, expected, {multiplier, 3, pairs});
      for (size_t i = 0; i < trials.x.size(); ++i) {
        EXPECT_TRUE(trials.first_stage[i] % n == expected.first_stage[i] % n) << bits;
        EXPECT_TRUE(trials.second_stage[i] % n == expected.second_stage[i] % n) << bits;
      }
    }
  }
}

// Baillie-PSW is known to be exact only with the least parameter, so the table must give just what a search
// does.
TEST(LucasParameter, IsTheLeastWhoseSymbolIsNotOne) {
  for (const u128 first : {u128{11}, u128{kMax64} - 20'000, ~u128{0} - 20'000}) {
    for (u128 n = first; n < first + 20'000; n += 2) {
      u64 p = 3;
      while (detail::loops::jacobi(p * p - 4, n) == 1) ++p;
      const u64 expected = detail::loops::jacobi(p * p - 4, n) == 0 ? 0 : p;
      ASSERT_EQ(detail::loops::lucas_parameter(n), expected) << static_cast<double>(n);
      if (n > kMax64) continue;
      ASSERT_EQ(detail::loops::lucas_parameter(static_cast<u64>(n)), expected) << static_cast<u64>(n);
    }
  }
}

constexpr u128 kPassesTwelveBases = u128{399'165'290'221} * 798'330'580'441;

struct WideWindow {
  std::vector<u128> odd_numbers;
  std::vector<u128> primes;
};

// Below each size at which the arithmetic or the proof changes.
std::vector<WideWindow> wide_windows() {
  std::vector<u128> edges{u128{kMax64} + 1000, kPassesTwelveBases + 500, kFirstUnproved + 500, ~u128{0}};
  for (const int bits : {65, 74, 75, 96, 100, 101, 103, 104, 127}) edges.push_back((u128{1} << bits) - 1);
  std::vector<WideWindow> windows;
  for (const u128 last : edges) {
    WideWindow& window = windows.emplace_back();
    for (u128 n = last - 2600; n < last; n += 2) window.odd_numbers.push_back(n);
    std::ranges::copy_if(window.odd_numbers, std::back_inserter(window.primes), oracle_is_wide_prime);
  }
  return windows;
}

TEST_P(KernelTest, KeepsExactlyTheWidePrimes) {
  static const std::vector<WideWindow> windows = wide_windows();  // once, because the oracle is slow
  for (const WideWindow& window : windows) {
    std::vector<u128> candidates = window.odd_numbers;
    candidates.resize(kernels().keep_wide_primes(candidates));
    EXPECT_TRUE(candidates == window.primes) << static_cast<double>(window.odd_numbers.back());
  }
  // Forty at a time fill the vectors.
  for (const u128 pseudoprime :
       {kPassesTwelveBases, kFirstUnproved, (u128{1} << 67) - 1, (u128{1} << 101) - 1, (u128{1} << 113) - 1}) {
    std::vector<u128> copies(40, pseudoprime);
    EXPECT_EQ(kernels().keep_wide_primes(copies), 0U) << static_cast<double>(pseudoprime);
  }
}

TEST_P(KernelTest, KeepsExactlyThePrimes) {
  // Strong pseudoprimes to base 2 and beyond, extra strong Lucas pseudoprimes, and squares that pass base 2.
  std::vector<u64> candidates{2047,          3277,
                              1373653,       25326001,
                              3215031751,    2152302898747,
                              3474749660383, 341550071728321,
                              2744715551581, 3825123056546413051,
                              989,           3239,
                              5777,          10877,
                              27971,         1194649,
                              12327121,      kMax64};
  for (u64 n = 11; n < 60000; n += 2) candidates.push_back(n);
  for (u64 i = 0; i < 3000; ++i)
    candidates.insert(candidates.end(), {kMax64 - 2 * i, (u64{1} << 63) - 2999 + 2 * i, magnitude() | 17U});
  for (u64 found = 0; found < 300;) {  // a quarter of the products p * (2p - 1) of primes pass base 2
    const u64 p = (below(3'000'000'000) >> below(12)) | 5U;
    if (!oracle_is_prime(p) || !oracle_is_prime(2 * p - 1)) continue;
    candidates.push_back(p * (2 * p - 1));
    ++found;
  }
  std::vector<u64> expected;
  std::ranges::copy_if(candidates, std::back_inserter(expected), oracle_is_prime);
  for (u64 n : std::span(candidates).first(18)) EXPECT_EQ(kernels().keep_primes({&n, 1}), 0U) << n;
  std::vector<u128> wide(candidates.begin(), candidates.end());
  wide.resize(kernels().keep_wide_probable_primes(wide));
  std::vector<u64> probable = candidates;
  probable.resize(kernels().keep_probable_primes(probable));
  EXPECT_TRUE(std::ranges::equal(wide, probable));
  EXPECT_LT(probable.size(), expected.size() + 400);  // the pseudoprimes above
  std::erase_if(probable, [](u64 n) { return !oracle_is_prime(n); });
  EXPECT_EQ(probable, expected);
  candidates.resize(kernels().keep_primes(candidates));
  EXPECT_EQ(candidates, expected);
}

}  // namespace
}  // namespace sievekit::test
