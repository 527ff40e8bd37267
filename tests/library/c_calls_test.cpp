// The C interface's patterns, gaps, running totals, arrays and wide numbers. Each passes on what C++ finds.
#include "sievekit/wide.h"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

using Words = std::vector<u64>;

u64 low_word(u64 value) { return value; }
u64 low_word(sievekit_int128 value) { return value.low; }
u64 low_word(sievekit_uint128 value) { return value.low; }
u64 low_word(sievekit_wide_sum value) { return value.low.low; }

// A visitor that keeps the low word of each argument.
template <class... Arguments>
int keep_words(Arguments... arguments, void* context) {
  (static_cast<Words*>(context)->push_back(low_word(arguments)), ...);
  return 0;
}

int keep_block(const u64* block, size_t count, void* context) {
  static_cast<Words*>(context)->insert(static_cast<Words*>(context)->end(), block, block + count);
  return 0;
}

int keep_offsets(sievekit_uint128 origin, const u64* offsets, size_t count, void* context) {
  for (const u64 offset : std::span(offsets, count))
    static_cast<Words*>(context)->push_back(origin.low + offset);
  return 0;
}

class CCalls : public ::testing::Test {
 protected:
  // Succeeds if the call did, and has kept just these words.
  ::testing::AssertionResult gives(sievekit_status status, const Words& expected) {
    const Words found = std::exchange(words, {});
    if (status == SIEVEKIT_OK && found == expected) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << ::testing::PrintToString(found) << " " << sievekit_last_error();
  }

  u64* room(size_t count) {
    words.resize(count);
    return words.data();
  }

  Words words;
};

TEST_F(CCalls, PatternsGapsAndRunningTotals) {
  constexpr auto kPairs = keep_words<u64, u64>;
  sievekit_pattern* pattern = nullptr;
  ASSERT_EQ(sievekit_pattern_new(std::array<u64, 2>{0, 2}.data(), 2, &pattern), SIEVEKIT_OK);
  EXPECT_EQ(sievekit_pattern_members(pattern), 2U);
  EXPECT_TRUE(gives(sievekit_count_by_residue(pattern, 0, 50, 3, kPairs, &words, nullptr), {0, 1, 2, 5}));
  ASSERT_EQ(sievekit_pattern_set_class(pattern, 1, 10), SIEVEKIT_OK);
  EXPECT_TRUE(
      gives(sievekit_for_each_match_block(pattern, 0, 50, keep_block, &words, nullptr), {11, 13, 41, 43}));
  sievekit_int128 sum{};
  EXPECT_TRUE(sievekit_sum_matches(pattern, 0, 50, &sum, nullptr) == SIEVEKIT_OK && sum.low == 52);
  sievekit_pattern_free(pattern);
  ASSERT_EQ(sievekit_pattern_new_forms("2n+1", &pattern), SIEVEKIT_OK);
  EXPECT_TRUE(gives(sievekit_count_matches(pattern, 0, 100, room(1), nullptr), {10}));
  sievekit_pattern_free(pattern);

  EXPECT_TRUE(
      gives(sievekit_for_each_gap(0, 100, SIEVEKIT_GAPS_AT_LEAST, 8, kPairs, &words, nullptr), {89, 8}));
  EXPECT_TRUE(gives(sievekit_gap_histogram(0, 11, kPairs, &words, nullptr), {1, 1, 2, 2, 4, 1}));
  constexpr auto kTotals = keep_words<u64, u64, sievekit_int128>;
  EXPECT_TRUE(
      gives(sievekit_for_each_running_total(nullptr, 3, 10, 10, SIEVEKIT_SUM, 4, kTotals, &words, nullptr),
            {10, 1, 5, 10, 3, 10}));
}

TEST_F(CCalls, ShardsAndCheckpoints) {
  const Scratch folder;
  const std::string path = folder.path("saved");
  sievekit_options options = SIEVEKIT_OPTIONS_INIT;
  options.checkpoint = path.c_str();
  u64 start = 1;
  u64 stop = 200;
  u64 count = 0;
  ASSERT_EQ(sievekit_shard(nullptr, 2, 2, &start, &stop), SIEVEKIT_OK);
  ASSERT_EQ(sievekit_count_primes(start, stop, &count, &options), SIEVEKIT_OK);
  EXPECT_EQ((Words{start, stop, count}), (Words{101, 200, 21}));
  EXPECT_EQ(sievekit_count_primes(0, stop, &count, &options), SIEVEKIT_ERROR_BAD_DATA);
  ASSERT_EQ(sievekit_shard_gaps(1, 2, &start, &stop), SIEVEKIT_OK);
  EXPECT_EQ(stop, 151U);

  sievekit_uint128 wide_start{0, 1};
  sievekit_uint128 wide_stop{99, 1};
  ASSERT_EQ(sievekit_wide_shard(nullptr, 1, 2, &wide_start, &wide_stop), SIEVEKIT_OK);
  ASSERT_EQ(sievekit_wide_shard_gaps(1, 2, &wide_start, &wide_stop), SIEVEKIT_OK);
  EXPECT_EQ((Words{wide_stop.low, wide_stop.high}), (Words{37, 1}));
  EXPECT_EQ(sievekit_shard(nullptr, 0, 2, &start, &stop), SIEVEKIT_ERROR_INVALID_ARGUMENT);
}

TEST_F(CCalls, ArraysAndFactors) {
  const Words numbers{12, 7};
  EXPECT_TRUE(gives(sievekit_prime_pi_each(numbers.data(), 2, room(2), nullptr), {5, 4}));
  EXPECT_TRUE(gives(sievekit_nth_prime_each(numbers.data(), 2, room(2), nullptr), {37, 17}));
  EXPECT_TRUE(gives(sievekit_next_prime_each(numbers.data(), 2, room(2), nullptr), {13, 11}));
  EXPECT_TRUE(gives(sievekit_prev_prime_each(numbers.data(), 2, room(2), nullptr), {11, 5}));
  std::array<u8, 2> verdicts{};
  EXPECT_TRUE(sievekit_is_prime_each(numbers.data(), 2, verdicts.data(), nullptr) == SIEVEKIT_OK &&
              verdicts[0] == 0 && verdicts[1] == 1);

  Words offsets(3);
  EXPECT_TRUE(
      gives(sievekit_factor_each(numbers.data(), 2, offsets.data(), room(4), 4, nullptr), {2, 2, 3, 7}));
  EXPECT_EQ(offsets, (Words{0, 3, 4}));
  EXPECT_EQ(sievekit_factor_each(numbers.data(), 2, offsets.data(), Words(3).data(), 3, nullptr),
            SIEVEKIT_ERROR_OVERFLOW);
  const auto keep_factors = [](u64, const u32* ends, size_t count, const u64* primes, void* context) {
    return keep_block(primes, ends[count - 1], context);
  };
  EXPECT_TRUE(gives(sievekit_for_each_factor_block(9, 10, keep_factors, &words, nullptr), {3, 3, 2, 5}));

  sievekit_factor_table* table = nullptr;
  size_t count = 0;
  ASSERT_EQ(sievekit_factor_table_new(1000, &table, nullptr), SIEVEKIT_OK);
  EXPECT_TRUE(gives(sievekit_factor_table_least(table, 899, room(1)), {29}));
  EXPECT_TRUE(gives(sievekit_factor_table_factor(table, 899, room(2), 2, &count), {29, 31}));
  sievekit_factor_table_free(table);
}

TEST_F(CCalls, TablesAndFiles) {
  const std::array names{"phi", "sigma"};
  EXPECT_TRUE(
      gives(sievekit_fill_table_at("phi", Words{12, 7}.data(), SIEVEKIT_UINT64, room(2), 2, nullptr), {4, 6}));
  const std::array<void*, 2> columns{room(4), &words[2]};
  const std::array types{SIEVEKIT_UINT64, SIEVEKIT_INT64};
  EXPECT_TRUE(
      gives(sievekit_fill_tables(names.data(), 2, 5, types.data(), columns.data(), 2, nullptr), {4, 2, 6, 12}));
  const auto keep_sigma = [](u64, size_t count, const sievekit_type* own, const void* const* values,
                             void* context) {
    return own[1] == SIEVEKIT_UINT64 ? keep_block(static_cast<const u64*>(values[1]), count, context) : 1;
  };
  EXPECT_TRUE(
      gives(sievekit_for_each_table_block(names.data(), 2, 5, 6, keep_sigma, &words, nullptr), {6, 12}));
  const auto keep_sums = [](u64 x, const sievekit_int128* sums, void* context) {
    return keep_words<u64, u64, u64>(x, sums[0].low, sums[1].low, context);
  };
  EXPECT_TRUE(gives(sievekit_for_each_running_table_sum(names.data(), 2, 1, 3, 2, keep_sums, &words, nullptr),
                    {2, 2, 4, 3, 4, 8}));
  const auto prime_itself = [](u64 prime, unsigned, void*) { return prime; };
  EXPECT_TRUE(gives(sievekit_fill_multiplicative(prime_itself, nullptr, 12, room(1), 1, nullptr), {6}));
  EXPECT_TRUE(gives(sievekit_fill_additive(prime_itself, nullptr, 12, room(1), 1, nullptr), {5}));

  const Scratch folder;
  EXPECT_EQ(sievekit_write_gaps(0, 10, SIEVEKIT_GAPS_RECORDS, 0, folder.path("g").c_str(), nullptr, 0, nullptr),
            SIEVEKIT_OK);
  EXPECT_EQ(sievekit_write_tables(names.data(), 2, 6, 6, folder.path("t").c_str(), nullptr, 0, nullptr),
            SIEVEKIT_OK);
  EXPECT_EQ(sievekit_write_factors(6, 6, folder.path("f").c_str(), nullptr, 0, nullptr), SIEVEKIT_OK);
  EXPECT_EQ(folder.read("g") + folder.read("t") + folder.read("f"), "1 2\n2 3\n6 2 12\n6: 2 3\n");
}

// The primes from 2^64 to 2^64 + 60 have the low words 13, 37 and 51.
TEST_F(CCalls, WideNumbers) {
  const sievekit_uint128 first{0, 1};
  const sievekit_uint128 last{60, 1};
  sievekit_uint128 prime{};
  EXPECT_TRUE(sievekit_wide_is_prime({13, 1}) == 1 && sievekit_wide_is_prime({15, 1}) == 0);
  EXPECT_TRUE(sievekit_wide_prev_prime(first, &prime) == SIEVEKIT_OK && prime.low == kLargestPrime &&
              prime.high == 0);
  EXPECT_TRUE(sievekit_wide_nth_prime_after(2, first, &prime, nullptr) == SIEVEKIT_OK && prime.low == 37);
  EXPECT_TRUE(sievekit_wide_nth_prime_before(3, last, &prime, nullptr) == SIEVEKIT_OK && prime.low == 13);
  std::array<sievekit_uint128, 2> factors{};
  size_t count = 0;
  EXPECT_TRUE(sievekit_wide_factor({1, 1}, factors.data(), 2, &count) == SIEVEKIT_OK &&
              factors[0].low == 274177);
  EXPECT_EQ(sievekit_wide_factor(first, factors.data(), 2, &count), SIEVEKIT_ERROR_OVERFLOW);

  EXPECT_TRUE(gives(sievekit_wide_for_each_match_block(nullptr, first, last, keep_offsets, &words, nullptr),
                    {13, 37, 51}));
  constexpr auto kGaps = keep_words<sievekit_uint128, u64>;
  EXPECT_TRUE(gives(sievekit_wide_for_each_gap(first, last, SIEVEKIT_GAPS_FIRST, 0, kGaps, &words, nullptr),
                    {13, 24, 37, 14}));
  constexpr auto kTotals = keep_words<sievekit_uint128, u64, sievekit_wide_sum>;
  EXPECT_TRUE(gives(sievekit_wide_for_each_running_total(nullptr, {1, 1}, last, 32, SIEVEKIT_COUNT, 0, kTotals,
                                                         &words, nullptr),
                    {32, 0, 1, 60, 0, 3}));

  sievekit_wide_iterator* cursor = nullptr;
  ASSERT_EQ(sievekit_wide_iterator_new({kLargestPrime + 1, 0}, &cursor, nullptr), SIEVEKIT_OK);
  EXPECT_TRUE(sievekit_wide_iterator_next(cursor, &prime) == SIEVEKIT_OK && prime.low == 13 && prime.high == 1);
  EXPECT_EQ(sievekit_wide_iterator_jump_to(cursor, last), SIEVEKIT_OK);
  EXPECT_TRUE(sievekit_wide_iterator_prev(cursor, &prime) == SIEVEKIT_OK && prime.low == 51);
  sievekit_wide_iterator_free(cursor);

  const Scratch folder;
  const std::string path = folder.path("p.primes");
  sievekit_wide_file* file = nullptr;
  ASSERT_EQ(sievekit_wide_write_matches(nullptr, first, last, path.c_str(), nullptr, 0, nullptr), SIEVEKIT_OK);
  ASSERT_EQ(sievekit_wide_file_open(path.c_str(), nullptr, &file, nullptr), SIEVEKIT_OK);
  sievekit_uint128 stop{};
  EXPECT_TRUE(sievekit_wide_file_range(file, &prime, &stop) == SIEVEKIT_OK && prime.low == 0 && stop.low == 60);
  EXPECT_TRUE(gives(sievekit_wide_file_count(file, first, last, room(1), nullptr), {3}));
  EXPECT_TRUE(
      gives(sievekit_wide_file_for_each_block(file, {14, 1}, last, keep_offsets, &words, nullptr), {37, 51}));
  EXPECT_TRUE(sievekit_wide_file_nth(file, 2, &prime, nullptr) == SIEVEKIT_OK && prime.low == 37);
  EXPECT_EQ(sievekit_wide_file_verify(file, first, last, nullptr), SIEVEKIT_OK);
  sievekit_wide_file_free(file);
}

}  // namespace
}  // namespace sievekit::test
