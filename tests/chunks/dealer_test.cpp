// How chunks are sized, on machines that are only imagined.
#include "chunks/dealer.hpp"

#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Dealer, UnequalMachinesFinishTogetherAndCoverTheRangeOnce) {
  const std::vector<double> paces{1e9, 3e10, 2e8, 1e10};
  Dealer dealer({{0, 999'999'999'999}}, {100'000'000, kMax64}, paces.size());
  std::multimap<double, size_t> free_at{{0, 0}, {0, 1}, {0, 2}, {0, 3}};
  std::vector<Range> held(paces.size(), Range{1, 0});
  std::vector<double> ends;
  u64 next = 0;
  u64 chunks = 0;
  for (; !free_at.empty(); free_at.erase(free_at.begin())) {
    const auto [now, rank] = *free_at.begin();
    if (!held[rank].empty()) dealer.report(rank, held[rank], real(held[rank].size()) / paces[rank]);
    held[rank] = dealer.deal(rank);
    if (held[rank].empty()) {
      ends.push_back(now);
      continue;
    }
    ASSERT_EQ(held[rank].first, std::exchange(next, held[rank].last + 1));
    free_at.emplace(now + real(held[rank].size()) / paces[rank], rank);
    ++chunks;
  }
  EXPECT_EQ(next, 1'000'000'000'000U);
  EXPECT_LT(ends.back(), 1.03 * 1e12 / 4.12e10);
  EXPECT_LT(chunks, 100U);
}

}  // namespace
}  // namespace sievekit::test
