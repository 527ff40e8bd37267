// Any cutting of a range into chunks, done in any order, gives the answer of one pass.
#include "primes/folds.hpp"

#include "support/support.hpp"

namespace sievekit::test {
namespace {

template <class Result>
Result in_random_chunks(const Fold<Result>& fold, Random& random) {
  const ChunkedJob& job = fold.chunks;
  Ledger ledger(job.range);
  while (!ledger.unfinished().empty()) {
    const Range part = random.pick(ledger.unfinished());
    const u64 first = random.pick({part.first, random.between(part.first, part.last)});
    const Range chunk = part & Range::starting(first, 1 + random.magnitude(job.range.size()));
    ledger.add(chunk, [&](WordsVisitor keep) { job.summarise(chunk, {}, keep); });
  }
  return fold.merge(ledger, {});
}

Output into(std::string& text) {
  return {.writer = [&text](std::string_view bytes) { text += bytes; }};
}

WideRange random_range(Random& random) {
  const u128 start = random.pick({u128{0}, u128{random.magnitude(kMax32)}, u128{kMax64} - 2000, u128{1} << 70});
  return WideRange::starting(start, 1 + random.between(0, 5000));
}

TEST(Folds, TotalsAndClasses) {
  Random random(71);
  for (int round = 0; round < rounds(30); ++round) {
    const auto [start, stop] = random_range(random);
    const Pattern pattern =
        random.pick({Pattern(), Pattern::tuplet(2), Pattern({0, 30}), Pattern().congruent(1, 4)});
    const wide::Listing listing{start, stop, pattern};
    ASSERT_EQ(in_random_chunks(fold_of_count(listing), random).totals()[0],
              WideSum(wide::count_matches(pattern, start, stop)));
    ASSERT_EQ(in_random_chunks(fold_of_sum(listing), random).totals()[0],
              wide::sum_matches(pattern, start, stop));

    const u64 modulus = 1 + random.magnitude(100'000);
    std::string joined;
    std::string whole;
    in_random_chunks(fold_of_counts_by_residue(listing, modulus, into(joined)), random);
    wide::write_counts_by_residue(pattern, start, stop, modulus, into(whole));
    ASSERT_EQ(joined, whole) << round;
  }
}

TEST(Folds, Gaps) {
  Random random(72);
  for (int round = 0; round < rounds(40); ++round) {
    const auto [start, stop] = random_range(random);
    const wide::GapListing listing{start, stop, static_cast<GapKind>(round % 4), random.between(0, 130)};
    std::string joined;
    std::string whole;
    in_random_chunks(fold_of_gaps(listing, into(joined)), random);
    wide::write_gaps(listing, into(whole));
    ASSERT_EQ(joined, whole) << round;
  }
}

TEST(Folds, ACheckpointServesTheCallsThatVisit) {
  const Scratch folder;
  const auto saved = [&](const char* name) { return Options{.checkpoint = folder.path(name)}; };
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(count_primes(0, 1000, saved("count")), 168U);
    EXPECT_TRUE(sum_primes(0, 10, saved("sum")) == 17);
    EXPECT_EQ(gap_histogram(0, 12, saved("sizes")), (std::map<u64, u64>{{1, 1}, {2, 2}, {4, 1}}));
    std::vector<Gap> gaps;
    for_each_gap(
        0, 100, 8, [&](const Gap& gap) { gaps.push_back(gap); }, saved("gaps"));
    EXPECT_EQ(gaps, (std::vector<Gap>{{89, 8}}));
    Words counts;
    count_by_residue(
        {}, 0, 100, 4, [&](u64 /*residue*/, u64 count) { counts.push_back(count); }, saved("classes"));
    EXPECT_EQ(counts, (Words{11, 1, 13}));
    EXPECT_EQ(folder.names().size(), 5U);
  }
  EXPECT_TRUE(fails(ErrorKind::bad_data, "different job", [&] { count_primes(0, 1001, saved("count")); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "take a checkpoint", [&] { primes(0, 100, saved("list")); }));
}

}  // namespace
}  // namespace sievekit::test
