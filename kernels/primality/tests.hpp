// The primality tests. Every candidate first takes a strong probable-prime test to base 2. What follows depends
// on its size:
//
// - Below 2^64, an extra strong Lucas test, which makes it the Baillie-PSW test (Baillie and Wagstaff, 1980).
//   All base-2 pseudoprimes of that size are known and fail it, so the answer is exact.
// - Below kFirstUnproved, strong tests to the primes from 3 to 41. That is exact too (Sorenson and Webster,
//   "Strong pseudoprimes to twelve prime bases", 2017).
// - From there on, the Lucas test again. No composite is known to pass both.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/primality/ladders.hpp"
#include "kernels/primality/lucas_parameter.hpp"

namespace sievekit::detail::loops {

//
// Where nearly every candidate that passes is dropped later anyway, Fermat's test can go before all these.
enum class Test { fermat, base_two, other_bases, lucas };

// Is 2^(n - 1) = 1? Unlike a strong test, this has no loop whose length varies.
template <class Ladders, size_t kLanes = Ladders::kPowerLanes, class Word = typename Ladders::Word>
SIEVEKIT_LOOP std::array<bool, kLanes> fermat_tests(const Word* n) {
  std::array<Montgomery<Word>, kLanes> m;
  std::array<Word, kLanes> half;
  Word any = 0;
  for (size_t i = 0; i < kLanes; ++i) {
    m[i] = Montgomery<Word>::of(n[i]);
    half[i] = n[i] / 2;
    any |= half[i];
  }
  std::array<Word, kLanes> root;  // of 2^(n - 1), which for a prime is 1 or -1
  Ladders::power(m.data(), half.data(), bit_length(any), 2, root.data());
  std::array<bool, kLanes> passed;
  for (size_t i = 0; i < kLanes; ++i) passed[i] = root[i] == m[i].one || root[i] == n[i] - m[i].one;
  return passed;
}

// With n - 1 = d * 2^s: is base^d = 1, or base^(d * 2^r) = -1 for some r < s, for each of the bases?
template <class Ladders, size_t kLanes = Ladders::kPowerLanes, class Word = typename Ladders::Word>
SIEVEKIT_LOOP std::array<bool, kLanes> strong_tests(const Word* n, std::span<const u32> bases) {
  std::array<Montgomery<Word>, kLanes> m;
  std::array<Word, kLanes> d;
  std::array<bool, kLanes> passed;
  Word any = 0;
  for (size_t i = 0; i < kLanes; ++i) {
    m[i] = Montgomery<Word>::of(n[i]);
    d[i] = (n[i] - 1) >> trailing_zeros(n[i] - 1);
    any |= d[i];
    passed[i] = true;
  }
  for (const u32 base : bases) {
    std::array<Word, kLanes> x;
    Ladders::power(m.data(), d.data(), bit_length(any), base, x.data());
    for (size_t i = 0; i < kLanes; ++i) {
      const Word minus_one = n[i] - m[i].one;
      bool is_met = x[i] == m[i].one || x[i] == minus_one;
      for (int r = trailing_zeros(n[i] - 1); r > 1; --r) {
        x[i] = m[i].mul(x[i], x[i]);
        is_met |= x[i] == minus_one;
      }
      passed[i] &= is_met;
    }
  }
  return passed;
}

// With n + 1 = d * 2^s and Q = 1: is U(d) = 0 and V(d) = +-2, or V(d * 2^r) = 0 for some r < s - 1?
template <class Ladders, size_t kLanes = Ladders::kLucasLanes, class Word = typename Ladders::Word>
SIEVEKIT_LOOP std::array<bool, kLanes> extra_strong_lucas(const Word* n) {
  std::array<Montgomery<Word>, kLanes> m;
  std::array<Word, kLanes> d;
  std::array<Word, kLanes> p;
  std::array<Word, kLanes> even;
  std::array<Word, kLanes> odd;
  Word any = 0;
  for (size_t i = 0; i < kLanes; ++i) {
    m[i] = Montgomery<Word>::of(n[i]);
    d[i] = (n[i] / 2 + 1) >> trailing_zeros(n[i] / 2 + 1);
    p[i] = m[i].scaled(m[i].one, lucas_parameter(n[i]));
    any |= d[i];
  }
  Ladders::lucas_pair(m.data(), d.data(), bit_length(any), p.data(), even.data(), odd.data());
  std::array<bool, kLanes> passed;
  for (size_t i = 0; i < kLanes; ++i) {
    const Word two = m[i].add(m[i].one, m[i].one);
    Word v = odd[i];  // given V(d) = +-2, U(d) = 0 exactly when V(d + 1) = +-P
    passed[i] = (v == two && even[i] == p[i]) || (v == n[i] - two && even[i] == n[i] - p[i]);
    for (int r = trailing_zeros(n[i] / 2 + 1); r > 0; --r) {
      passed[i] |= v == 0;
      v = m[i].sub(m[i].mul(v, v), two);
    }
    passed[i] &= p[i] != 0;
  }
  return passed;
}

template <Test kTest, class Ladders, class Word>
SIEVEKIT_LOOP void keep_passing(std::span<Word> numbers, size_t& read, size_t& kept) {
  static constexpr std::array<u32, 13> kBases{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41};
  constexpr size_t kLanes = kTest == Test::lucas ? Ladders::kLucasLanes : Ladders::kPowerLanes;
  for (; read + kLanes <= numbers.size(); read += kLanes) {
    if (std::ranges::max(numbers.subspan(read, kLanes)) > Ladders::kLargestModulus) return;
    std::array<bool, kLanes> passed;
    if constexpr (kTest == Test::lucas) {
      passed = extra_strong_lucas<Ladders>(&numbers[read]);
    } else if constexpr (kTest == Test::fermat) {
      passed = fermat_tests<Ladders>(&numbers[read]);
    } else {
      const std::span<const u32> bases(kBases);
      passed =
          strong_tests<Ladders>(&numbers[read], kTest == Test::base_two ? bases.first(1) : bases.subspan(1));
    }
    for (size_t i = 0; i < kLanes; ++i) {
      numbers[kept] = numbers[read + i];
      kept += passed[i] ? 1 : 0;
    }
  }
}

// The widest ladders take what they can, and leave the rest to narrower ones. Four scalar chains keep the
// multiplier busy; a Lucas step has two of its own.
template <Test kTest, class... VectorLadders, class Word>
SIEVEKIT_LOOP std::span<Word> passing(std::span<Word> numbers) {
  size_t read = 0;
  size_t kept = 0;
  (keep_passing<kTest, VectorLadders>(numbers, read, kept), ...);
  keep_passing<kTest, ScalarLadders<Word, 4, 2>>(numbers, read, kept);
  keep_passing<kTest, ScalarLadders<Word, 1, 1>>(numbers, read, kept);
  return numbers.first(kept);
}

template <class Word, class... VectorLadders>
SIEVEKIT_LOOP size_t keep_probable_primes(std::span<Word> candidates) {
  return passing<Test::fermat, VectorLadders...>(candidates).size();
}

template <class... VectorLadders>
SIEVEKIT_LOOP size_t keep_primes(std::span<u64> candidates) {
  return passing<Test::lucas, VectorLadders...>(passing<Test::base_two, VectorLadders...>(candidates)).size();
}

// After base 2, the candidates go in runs that take the same test.
template <class... VectorLadders>
SIEVEKIT_LOOP size_t keep_wide_primes(std::span<u128> candidates) {
  const auto takes_bases = [](u128 n) { return n > kMax64 && n < kFirstUnproved; };
  size_t kept = 0;
  for (auto rest = passing<Test::base_two, VectorLadders...>(candidates); !rest.empty();) {
    const bool is_for_bases = takes_bases(rest.front());
    const std::span run(rest.begin(), std::ranges::find(rest, !is_for_bases, takes_bases));
    const std::span primes = is_for_bases ? passing<Test::other_bases, VectorLadders...>(run)
                                          : passing<Test::lucas, VectorLadders...>(run);
    for (const u128 prime : primes) candidates[kept++] = prime;
    rest = rest.subspan(run.size());
  }
  return kept;
}

}  // namespace sievekit::detail::loops
