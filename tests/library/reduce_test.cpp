// A caller's own reduction.
#include "sievekit/reduce.hpp"

#include <thread>

#include "library/gathering.hpp"
#include "sievekit/sievekit.h"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

using Blocks = std::vector<std::vector<u64>>;

Blocks joined(Blocks so_far, Blocks next) {
  so_far.push_back(std::move(next.at(0)));
  return so_far;
}

TEST(Reduce, TheBlocksDependOnTheRangeAlone) {
  const ThreadLimit limit(8);
  Random random(402);
  for (int round = 0; round < rounds(60); ++round) {
    const Pattern pattern =
        random.pick({Pattern(), Pattern(), Pattern::tuplet(3), Pattern({0, 2, 4}), Pattern().congruent(3, 1001),
                     Pattern({0, 6}).consecutive().congruent(1, 10), Pattern::with_forms(parse_forms("2n+1"))});
    const u64 start = random.pick<u64>({0, random.magnitude(1'000'000), random.magnitude(kMax64 / 4)});
    const Listing listing{start, start + random.magnitude(start > 1'000'000 ? 1'000'000 : 30'000'000), pattern};
    const auto blocks_with = [&](const Options& options) {
      return reduce_blocks(
          listing, Blocks(),
          [](std::span<const u64> block) {
            return Blocks{{block.begin(), block.end()}};
          },
          joined, options);
    };
    const Blocks blocks = blocks_with({.threads = 1});
    std::vector<u64> members;
    for (const std::vector<u64>& block : blocks) members.insert(members.end(), block.begin(), block.end());
    ASSERT_EQ(members, matches(pattern, listing.start, listing.stop)) << round;
    const char* const algorithm =
        start > 1'000'000 ? random.pick({"sieve", "search"})
                          : random.pick({"sieve", "search", "linear-blocked", "eratosthenes-segmented"});
    ASSERT_TRUE(blocks_with(random_setting(random, algorithm).options) == blocks) << round;
  }
}

TEST(Reduce, SoDoThoseOfFactorisations) {
  const ThreadLimit limit(8);
  Random random(403);
  for (int round = 0; round < rounds(20); ++round) {
    const u64 start = 1 + random.magnitude(1'000'000'000);
    const FactorRange range{start, start + random.magnitude(400'000) - 1};
    const auto products = [](const FactorBlock& block) {
      Blocks own(1);
      for (size_t i = 0; i < block.size(); ++i) {
        own[0].push_back(std::reduce(block[i].begin(), block[i].end(), u64{1}, std::multiplies()));
        EXPECT_EQ(own[0].back(), block.first + i);
      }
      return own;
    };
    const Blocks blocks = reduce_blocks(range, Blocks(), products, joined, {.threads = 1});
    u64 next = start;
    for (const std::vector<u64>& block : blocks) {
      ASSERT_EQ(block.front(), next);
      next += block.size();
    }
    ASSERT_EQ(next, range.stop + 1);
    ASSERT_TRUE(reduce_blocks(range, Blocks(), products, joined, random_setting(random).options) == blocks)
        << round;
  }
}

TEST(Reduce, ADearMapGetsEveryThread) {
  constexpr unsigned kThreads = 8;
  const ThreadLimit limit(kThreads);
  auto gathering = std::make_unique<Gathering>(kThreads);
  const auto size_of = [&](const auto& block) {
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
    gathering->arrive();
    return block.size();
  };
  EXPECT_EQ(reduce_blocks({0, 1'000'000}, size_t{0}, size_of, std::plus(), {.threads = kThreads}), 78498U);
  EXPECT_GE(gathering->arrived(), kThreads);
  gathering = std::make_unique<Gathering>(kThreads);
  EXPECT_EQ(reduce_blocks(FactorRange{1, 10'000}, size_t{0}, size_of, std::plus(), {.threads = kThreads}),
            10'000U);
  EXPECT_GE(gathering->arrived(), kThreads);
}

TEST(Reduce, InC) {
  const auto map = [](const u64* members, size_t count, void* summary, void* /*context*/) {
    for (size_t i = 0; i < count; ++i) *static_cast<double*>(summary) += 1 / real(members[i]);
    return 0;
  };
  const auto merge = [](void* total, const void* summary, void* context) {
    *static_cast<double*>(total) += *static_cast<const double*>(summary);
    return context != nullptr ? 1 : 0;
  };
  double total = 0;
  ASSERT_EQ(sievekit_reduce_blocks(nullptr, 0, 1'000'000, sizeof total, map, merge, &total, nullptr, nullptr),
            SIEVEKIT_OK);
  EXPECT_NEAR(total, 2.887328099567673, 1e-13);
  EXPECT_EQ(sievekit_reduce_blocks(nullptr, 0, 1'000'000, sizeof total, map, merge, &total, &total, nullptr),
            SIEVEKIT_ERROR_CANCELLED);
  EXPECT_EQ(sievekit_reduce_blocks(nullptr, 0, 9, sizeof total, nullptr, merge, &total, nullptr, nullptr),
            SIEVEKIT_ERROR_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace sievekit::test
