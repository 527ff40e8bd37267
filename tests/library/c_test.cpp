// The C interface's own work: statuses, buffers, handles and options. docs/c.md has examples that are compiled
// as C.
#include <thread>

#include "sievekit/sievekit.h"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

#define EXPECT_OK(call) EXPECT_EQ(call, SIEVEKIT_OK) << sievekit_last_error()

bool refused(sievekit_status found, sievekit_status wanted, const char* words) {
  return found == wanted && std::string(sievekit_last_error()).find(words) != std::string::npos;
}

TEST(C, PrimesAndBuffers) {
  std::array<u64, SIEVEKIT_MAX_FACTORS> wide{};
  std::array<u32, 25> narrow{};
  size_t count = 0;
  u64 n = 0;
  EXPECT_OK(sievekit_fill_primes32(0, 100, narrow.data(), 25, &count, nullptr));
  EXPECT_EQ(narrow.at(count - 1), 97U);
  EXPECT_TRUE(
      refused(sievekit_fill_primes(0, 100, wide.data(), 24, &count, nullptr), SIEVEKIT_ERROR_OVERFLOW, "24"));
  EXPECT_EQ(wide[24], 0U);
  EXPECT_OK(sievekit_fill_primes(24, 28, nullptr, 0, &count, nullptr));
  EXPECT_OK(sievekit_factor(u64{1} << 63, wide.data(), wide.size(), &count));
  EXPECT_EQ(count, 63U);
  EXPECT_EQ(sievekit_factor(8, wide.data(), 2, &count), SIEVEKIT_ERROR_OVERFLOW);
  EXPECT_TRUE(sievekit_count_tuplets(3, 0, 1000, &n, nullptr) == SIEVEKIT_OK && n == 30);
  EXPECT_TRUE(sievekit_nth_prime(25, &n, nullptr) == SIEVEKIT_OK && n == 97);
  EXPECT_TRUE(sievekit_nth_prime_after(2, 11, &n, nullptr) == SIEVEKIT_OK && n == 17);
  EXPECT_TRUE(sievekit_nth_prime_before(2, 11, &n, nullptr) == SIEVEKIT_OK && n == 5);
  EXPECT_TRUE(sievekit_next_prime(11, &n) == SIEVEKIT_OK && n == 13);
  EXPECT_TRUE(sievekit_is_prime(97) == 1 && sievekit_is_prime(91) == 0);
}

TEST(C, NullsAndWrongNamesAreErrors) {
  constexpr auto kWrong = SIEVEKIT_ERROR_INVALID_ARGUMENT;
  size_t count = 0;
  u64 n = 0;
  EXPECT_TRUE(refused(sievekit_count_primes(0, kMax64, nullptr, nullptr), kWrong, "count is NULL"));
  EXPECT_TRUE(refused(sievekit_fill_primes(0, 9, nullptr, 9, &count, nullptr), kWrong, "out is NULL"));
  EXPECT_TRUE(refused(sievekit_for_each_prime_block(0, 9, nullptr, nullptr, nullptr), kWrong, "visit is NULL"));
  EXPECT_TRUE(refused(sievekit_iterator_next(nullptr, &n), kWrong, "iterator is NULL"));
  EXPECT_TRUE(
      refused(sievekit_fill_table(nullptr, 1, SIEVEKIT_INT8, &n, 1, nullptr), kWrong, "function is NULL"));
  EXPECT_TRUE(refused(sievekit_fill_table("psi", 1, SIEVEKIT_INT8, &n, 1, nullptr), kWrong, "choose from"));
  EXPECT_TRUE(refused(sievekit_write_primes(0, 9, "", nullptr, 0, nullptr), kWrong, "path"));
  EXPECT_TRUE(refused(sievekit_write_primes(0, 9, "x", nullptr, 4, nullptr), kWrong, "flags"));
  auto* rule = reinterpret_cast<sievekit_rule*>(&n);
  EXPECT_TRUE(refused(sievekit_rule_new("0", &rule), kWrong, "0"));
  EXPECT_EQ(rule, nullptr);
  std::jthread([] { EXPECT_STREQ(sievekit_last_error(), ""); }).join();
  EXPECT_STREQ(sievekit_status_text(SIEVEKIT_ERROR_CANCELLED), "cancelled");
}

TEST(C, OptionsCanGrow) {
  struct {
    sievekit_options known = SIEVEKIT_OPTIONS_INIT;
    u64 newer = 0;
  } options;
  const auto count = [&] {
    u64 found = 0;
    return sievekit_count_primes(0, 100, &found, &options.known);
  };
  options.known.size = sizeof options;
  EXPECT_OK(count());
  options.newer = 1;
  EXPECT_TRUE(refused(count(), SIEVEKIT_ERROR_INVALID_ARGUMENT, "does not have"));
  options.known.size = sizeof options.known;
  options.known.memory = 1;
  EXPECT_TRUE(refused(count(), SIEVEKIT_ERROR_MEMORY, "needs at least"));
  options.known.size = 0;
  EXPECT_TRUE(refused(count(), SIEVEKIT_ERROR_INVALID_ARGUMENT, "SIEVEKIT_OPTIONS_INIT"));
}

TEST(C, CallbacksCancelAndNoExceptionCrosses) {
  sievekit_options options = SIEVEKIT_OPTIONS_INIT;
  u64 seen = 0;
  options.algorithm = "sieve";
  options.context = &seen;
  options.progress = [](u64, u64 total, void* context) {
    return (*static_cast<u64*>(context) = total) != 0 ? 1 : 0;
  };
  u64 count = 0;
  EXPECT_EQ(sievekit_count_primes(1, 10'000'000'000'000, &count, &options), SIEVEKIT_ERROR_CANCELLED);
  EXPECT_EQ(seen, 10'000'000'000'000U);
  const auto first = [](const u64* primes, size_t, void* context) {
    return (*static_cast<u64*>(context) = *primes) != 0 ? 1 : 0;
  };
  EXPECT_EQ(sievekit_for_each_prime_block(90, kMax64, first, &seen, nullptr), SIEVEKIT_ERROR_CANCELLED);
  EXPECT_EQ(seen, 97U);
  const auto thrower = [](const u64*, size_t, void*) -> int { throw 7; };
  EXPECT_EQ(sievekit_for_each_prime_block(0, 9, thrower, nullptr, nullptr), SIEVEKIT_ERROR_OTHER);
}

TEST(C, TheIteratorFillsAcrossRunsAndOffTheEnd) {
  sievekit_iterator* it = nullptr;
  ASSERT_EQ(sievekit_iterator_new(0, &it, nullptr), SIEVEKIT_OK);
  const auto expected = oracle_primes({0, 300'000});
  std::vector<u64> found(expected.size());
  EXPECT_OK(sievekit_iterator_fill(it, found.data(), found.size()));
  EXPECT_EQ(found, expected);
  u64 prime = 0;
  EXPECT_OK(sievekit_iterator_prev(it, &prime));
  EXPECT_EQ(prime, expected[expected.size() - 2]);
  EXPECT_OK(sievekit_iterator_jump_to(it, kMax64 - 70, kMax64));
  EXPECT_OK(sievekit_iterator_fill(it, found.data(), 3));
  EXPECT_TRUE(found[0] == kMax64 - 58 && found[1] == 0 && found[2] == 0);
  sievekit_iterator_free(it);
}

TEST(C, TablesOfEveryType) {
  for (int type = SIEVEKIT_UINT8; type <= SIEVEKIT_INT64; ++type) {
    u64 cell = 0;
    const auto status = sievekit_fill_table("mu", 2, static_cast<sievekit_type>(type), &cell, 1, nullptr);
    EXPECT_EQ(status, type % 2 == 0 ? SIEVEKIT_ERROR_OVERFLOW : SIEVEKIT_OK);
    EXPECT_TRUE(type % 2 == 0 || cell == kMax64 >> (64 - (8 << type / 2)));
  }
  sievekit_int128 sum{};
  std::array<char, SIEVEKIT_INT128_TEXT_SIZE> text{};
  EXPECT_OK(sievekit_sum_table("mu", 1, 10'000, &sum, nullptr));
  EXPECT_STREQ(sievekit_int128_text(sum, text.data()), "-23");
}

TEST(C, Files) {
  const Scratch scratch;
  const std::string path = scratch.path("p");
  sievekit_file* file = nullptr;
  EXPECT_EQ(sievekit_file_open(path.c_str(), nullptr, &file, nullptr), SIEVEKIT_ERROR_IO);
  EXPECT_OK(sievekit_write_primes(10, 100, path.c_str(), "primes", SIEVEKIT_RESUME, nullptr));
  EXPECT_TRUE(refused(sievekit_write_primes(0, 9, path.c_str(), nullptr, 0, nullptr), SIEVEKIT_ERROR_IO,
                      "; SIEVEKIT_FORCE replaces"));
  ASSERT_EQ(sievekit_file_open(path.c_str(), nullptr, &file, nullptr), SIEVEKIT_OK);
  std::array<u64, 4> n{};
  size_t count = 0;
  EXPECT_TRUE(sievekit_file_range(file, &n[0], &n[1]) == SIEVEKIT_OK && n[0] == 10 && n[1] == 100);
  EXPECT_TRUE(sievekit_file_count(file, 10, 20, &n[0], nullptr) == SIEVEKIT_OK && n[0] == 4);
  EXPECT_TRUE(sievekit_file_fill(file, 10, 20, n.data(), 4, &count, nullptr) == SIEVEKIT_OK && count == 4 &&
              n[3] == 19);
  EXPECT_EQ(sievekit_file_fill(file, 10, 23, n.data(), 4, &count, nullptr), SIEVEKIT_ERROR_OVERFLOW);
  EXPECT_OK(sievekit_file_verify(file, 10, 100, nullptr));
  EXPECT_TRUE(refused(sievekit_file_verify(file, 7, 100, nullptr), SIEVEKIT_ERROR_BAD_DATA, "7 is missing"));
  sievekit_file_free(file);
}

TEST(C, Games) {
  std::array<u64, 2> after{};
  sievekit_outcome outcome{after.data(), 2, 0, 0};
  EXPECT_TRUE(sievekit_solve_bash(10, 3, SIEVEKIT_MISERE, &outcome) == SIEVEKIT_OK && after[0] == 9);
  EXPECT_TRUE(sievekit_solve_wythoff(3, 5, &outcome) == SIEVEKIT_OK && outcome.first_wins == 0 &&
              outcome.count == 0);
  sievekit_rule* rule = nullptr;
  ASSERT_EQ(sievekit_rule_new(".77", &rule), SIEVEKIT_OK);
  const u64 heap = 5;
  u32 value = 0;
  EXPECT_TRUE(sievekit_solve_sum(rule, &heap, 1, &outcome, nullptr) == SIEVEKIT_OK && after[0] == 2 &&
              after[1] == 2);
  outcome.capacity = 1;
  EXPECT_EQ(sievekit_solve_sum(rule, &heap, 1, &outcome, nullptr), SIEVEKIT_ERROR_OVERFLOW);
  outcome.after = nullptr;
  EXPECT_TRUE(sievekit_solve_sum(rule, &heap, 1, &outcome, nullptr) == SIEVEKIT_OK && outcome.first_wins == 1);
  EXPECT_TRUE(sievekit_sg_value(rule, 5, &value, nullptr) == SIEVEKIT_OK && value == 4);
  EXPECT_TRUE(sievekit_sg_period(rule, 1000, &after[0], &after[1], nullptr) == SIEVEKIT_OK && after[0] == 71 &&
              after[1] == 12);
  EXPECT_EQ(sievekit_sg_period(rule, 10, &after[0], &after[1], nullptr), SIEVEKIT_ERROR_NOT_FOUND);
  sievekit_rule_free(rule);
}

}  // namespace
}  // namespace sievekit::test
