#include <numeric>
#include <thread>

#include "sieve/registry.hpp"
#include "sievekit/gaps.hpp"
#include "sievekit/primes.hpp"
#include "support/jobs.hpp"

namespace sievekit::test {
namespace {

TEST(Reductions, SumsBlocksAndGapsAgreeWithTheList) {
  Random random(7);
  for (int round = 0; round < rounds(80); ++round) {
    const bool low = round % 2 == 0;
    const Range range = Range::starting(random.magnitude(low ? 1'000'000 : kMax64),
                                        1 + random.between(0, low ? 900'000 : 9000));
    const Setting setting = random_setting(random);
    const Options& options = setting.options;
    SCOPED_TRACE(std::to_string(range.first) + " to " + std::to_string(range.last) + ", " + setting.describe());
    const std::vector<u64> expected = oracle_primes(range);
    const u128 sum = std::accumulate(expected.begin(), expected.end(), u128{0});
    ASSERT_TRUE(sum_primes(range.first, range.last, options) == sum);
    ASSERT_EQ(total_with(setting, Total::sum, range), WideSum(sum));

    std::vector<u64> ordered;
    for_each_prime_block(
        range.first, range.last, [&](auto block) { ordered.insert(ordered.end(), block.begin(), block.end()); },
        options);
    ASSERT_EQ(ordered, expected);
    std::vector<u64> counts(worker_count(options));
    for_each_prime_block_unordered(
        range.first, range.last, [&](auto block, unsigned worker) { counts.at(worker) += block.size(); },
        options);
    ASSERT_EQ(std::accumulate(counts.begin(), counts.end(), u64{0}), expected.size());

    const u64 least = random.between(0, 60);
    std::vector<Gap> large;
    std::vector<Gap> records;
    std::vector<Gap> firsts;
    std::map<u64, u64> histogram;
    for (size_t i = 1; i < expected.size(); ++i) {
      const Gap gap{expected[i - 1], expected[i] - expected[i - 1]};
      if (++histogram[gap.size] == 1) firsts.push_back(gap);
      if (gap.size >= least) large.push_back(gap);
      if (records.empty() || gap.size > records.back().size) records.push_back(gap);
    }
    std::vector<Gap> found;
    const auto keep = [&](const Gap& gap) { found.push_back(gap); };
    for_each_gap(range.first, range.last, least, keep, options);
    ASSERT_EQ(std::exchange(found, {}), large);
    for_each_record_gap(range.first, range.last, keep, options);
    ASSERT_EQ(found, records);
    ASSERT_EQ(gap_histogram(range.first, range.last, options), histogram);
    ASSERT_EQ(gaps_with(setting, range, GapKind::at_least, least).gaps, large);
    ASSERT_EQ(gaps_with(setting, range, GapKind::records).gaps, records);
    ASSERT_EQ(gaps_with(setting, range, GapKind::first_of_each_size).gaps, firsts);
    ASSERT_EQ(gaps_with(setting, range, GapKind::histogram).histogram, histogram);
  }
}

TEST(Reductions, ProgressComesOnTheCallingThreadAndCanEndTheJob) {
  const auto caller = std::this_thread::get_id();
  const auto stop = [&](const Progress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_LE(progress.done, progress.total);
    if (progress.done > 0) throw std::logic_error("enough");
  };
  EXPECT_THROW(count_primes(0, kMax64, {.threads = 3, .algorithm = "sieve", .progress = stop}),
               std::logic_error);
}

}  // namespace
}  // namespace sievekit::test
