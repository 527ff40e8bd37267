// What most tests need: seeded random numbers, shrunken tiles, and every way to run a job.
#pragma once

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "machine/tuning.hpp"
#include "sievekit/error.hpp"
#include "sievekit/options.hpp"
#include "sievekit/primes.hpp"
#include "support/oracle.hpp"

namespace sievekit::test {

// `base` rounds, times the environment's SIEVEKIT_TEST_EFFORT.
int rounds(int base);

class Random {
 public:
  explicit Random(u64 seed) : engine_(seed) {}

  u64 between(u64 least, u64 most) { return least + static_cast<u64>(engine_() % (u128{most} - least + 1)); }

  // Every bit length up to that of `most` is as likely as any other.
  u64 magnitude(u64 most);

  template <class Items>
  auto pick(const Items& items) {
    return *std::next(std::begin(items), static_cast<i64>(between(0, std::size(items) - 1)));
  }
  template <class T>
  T pick(std::initializer_list<T> items) {
    return pick<std::initializer_list<T>>(items);
  }

 private:
  std::mt19937_64 engine_;
};

// Tiles of 4096 rows, and tiers that all begin below 3000, so that every edge lies below 1e8.
Tuning tiny_tuning();

// A way to run a job. The options have the tuning's tile and block, which is all of it that a public call
// takes. support/jobs.hpp runs jobs with the whole tuning.
struct Setting {
  Tuning tuning;
  Options options;

  [[nodiscard]] std::string describe() const;
};

Setting make_setting(const std::string& algorithm, unsigned threads, const std::string& isa,
                     const Tuning& tuning);

// Random threads, instruction set and small tuning.
Setting random_setting(Random& random, const std::string& algorithm = "sieve");

// factor(n), believed only once the oracle has checked it.
inline std::vector<u64> checked_factors(u64 n) {
  std::vector<u64> primes = factor(n);
  EXPECT_TRUE(std::ranges::is_sorted(primes) && std::ranges::all_of(primes, oracle_is_prime)) << n;
  EXPECT_TRUE(std::accumulate(primes.begin(), primes.end(), u128{1}, std::multiplies<>()) == n) << n;
  return primes;
}

// The error that `action` throws; a failure of the test if it throws none.
Error error_of(const std::function<void()>& action);

// Succeeds if `action` throws an Error of this kind whose message has these words.
::testing::AssertionResult fails(ErrorKind kind, const std::string& words, const std::function<void()>& action);

// A folder that is removed with all that is in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + "/" + name; }
  std::string write(const std::string& name, std::string_view bytes) const;  // NOLINT(*-nodiscard)
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::string folder_;
};

}  // namespace sievekit::test
