// The kernels that cross off: in planes, through buckets, and by products.
#include <numeric>

#include "kernel_test.hpp"
#include "kernels/sieve/wheel30.hpp"

namespace sievekit::test {
namespace {

TEST_P(KernelTest, PresieveOrsTheBuffers) {
  std::vector<u8> table;
  std::vector<PresieveBuffer> buffers;
  std::vector<u8> expected(size_t{3} * kPlaneStep);
  for (const u32 period : {1U, 7U, 143U, 511U, 513U, 4999U}) {
    std::vector<u8> cycle(period);
    for (u8& byte : cycle) byte = static_cast<u8>(period == 1 ? 0 : 1U << below(8));
    buffers.push_back({static_cast<u32>(table.size()), period, kPlaneStep % period, below(period)});
    for (u32 i = 0; i < period + kPlaneStep; ++i) table.push_back(cycle[i % period]);
    for (size_t i = 0; i < expected.size(); ++i) expected[i] |= cycle[(buffers.back().phase + i) % period];
  }
  std::vector<u32> tile(expected.size() / 4, kMax32);
  kernels().presieve(std::span(tile).first(kPlaneStep / 4), table.data(), buffers);
  kernels().presieve(std::span(tile).subspan(kPlaneStep / 4), table.data(), buffers);
  EXPECT_TRUE(std::ranges::equal(std::span(reinterpret_cast<u8*>(tile.data()), expected.size()), expected));
}

TEST_P(KernelTest, CrossOffSetsExactlyTheMultiples) {
  for (int round = 0; round < 400; ++round) {
    const u32 bits = 1 + below(round % 4 == 0 ? 300 : 300'000);
    const u32 least = 3 + (below(u64{2} * bits) >> below(12));
    std::vector<u32> primes(below(round % 16 == 1 ? 3000 : 40));
    for (u32& prime : primes) prime = (least + below(round % 3 == 0 ? 50 * least : least)) | 1U;
    std::ranges::sort(primes);
    if (u64{bits} / least * primes.size() > 200'000) primes.resize(std::min<size_t>(primes.size(), 17));
    std::vector<u32> next;
    std::vector<u32> after;
    // Some kernels look at a bit before they set it.
    std::vector<u32> plane(ceil_div(bits, 32));
    if (round % 2 == 0) std::ranges::generate(plane, [&] { return static_cast<u32>(any()); });
    std::vector<u32> expected = plane;
    for (const u32 prime : primes) {
      u32 bit = next.emplace_back(below(prime));
      for (; bit < bits; bit += prime) expected[bit / 32] |= 1U << (bit % 32);
      after.push_back(bit - bits);
    }
    kernels().cross_off(plane.data(), bits, primes, next.data(), {primes.data(), primes.data()});
    ASSERT_EQ(plane, expected) << round;
    ASSERT_EQ(next, after) << round;
  }
}

TEST_P(KernelTest, FirstMultiplesAreExactAtEveryMagnitude) {
  for (int round = 0; round < 2000; ++round) {
    std::vector<u32> primes(37);
    std::vector<u32> zero;
    std::vector<u32> step;
    for (u32& prime : primes) prime = (3 + (below((1U << 30) - 4) >> below(29))) | 1U;
    std::ranges::sort(primes);
    for (const u32 prime : primes) {
      zero.push_back(below(prime));
      step.push_back(round % 5 == 0 ? prime - 1 : below(prime));
    }
    const u64 largest_for_doubles = (u64{primes[below(primes.size())]} << 48) - 1;
    const std::array<u64, 5> rows{kMax64 - below(3), round_down(any(), primes[0]), largest_for_doubles,
                                  magnitude(), magnitude()};
    const u64 row = rows[below(rows.size())];
    const u32 classes = round % 2 == 0 ? below(510510) : 510509;
    std::vector<u32> base(primes.size());
    std::vector<u32> shifted(primes.size());
    if (round % 3 == 0) std::ranges::fill(zero, 0);
    std::vector<u32> direct(primes.size());
    const u32* const zeros = round % 3 == 0 ? nullptr : zero.data();
    kernels().first_multiples({primes, step.data()}, zeros, 0, row, base.data());
    kernels().first_multiples({primes, step.data()}, zeros, classes, row, direct.data());
    kernels().shift_residue({primes, step.data()}, base.data(), classes, shifted.data());
    for (size_t i = 0; i < primes.size(); ++i) {
      ASSERT_EQ(base[i], (u64{zero[i]} + primes[i] - row % primes[i]) % primes[i]);
      ASSERT_EQ(shifted[i], (base[i] + u64{classes} * step[i]) % primes[i]);
      ASSERT_EQ(direct[i], shifted[i]);
    }
  }
}

TEST_P(KernelTest, MultiplesAreThoseWithNoSmallFactor) {
  constexpr u64 kPrimorial31 = 200'560'490'130;
  constexpr u32 kShift = 21;
  for (const u32 wheel : {30U, 210U, 2310U}) {
    std::vector<u32> rank;
    std::vector<u32> half;
    for (u32 m = 0; m < 20000; ++m) {
      rank.push_back(static_cast<u32>(half.size()));
      if (std::gcd(m, kMultiplierWheel) == 1) half.push_back(m / 2);
    }
    for (int round = 0; round < 30; ++round) {
      const u64 width =
          (round_down(kMaxWindowWidth / wheel, round % 2 == 0 ? 1 : 1U << kShift) >> below(3)) * wheel;
      const u64 origin = round_down(round == 0 ? kMax64 : magnitude(), wheel);
      std::vector<u64> primes{4294967291};
      while (primes.size() < 131) {
        const u64 p = (1U << 20) + (below(kMax32 - (1U << 20)) >> below(11));
        if (std::gcd(p, u64{2310}) == 1) primes.push_back(p);
      }
      std::vector<u32> expected;
      size_t with_dropped = 0;
      for (const u64 p : primes) {
        for (u64 x = (p - origin % p) % p; x < width; x += p) {
          const u64 common = std::gcd(x + origin % kPrimorial31, kPrimorial31);
          with_dropped += std::gcd(common, kMultiplierWheel) == 1 ? 1 : 0;
          if (common != 1) continue;
          const u64 row = x / wheel;
          expected.push_back(static_cast<u32>(((row >> kShift) * (wheel / 2) + x % wheel / 2) << kShift |
                                              row % (1U << kShift)));
        }
      }
      std::vector<u32> multiples(with_dropped + kOverrun);
      multiples.resize(kernels().list_multiples({origin, width, wheel, kShift, rank.data(), half.data()},
                                                primes, multiples.data()));
      ASSERT_EQ(multiples, expected) << wheel << " at " << origin;
    }
  }
}

TEST_P(KernelTest, BucketsLoseNoMultiple) {
  constexpr u32 kShift = 16;
  constexpr u32 kCapacity = 2 * kWriteBufferEntries;
  struct alignas(64) Bucket : std::array<u32, kCapacity> {};
  std::vector<Bucket> store(3);
  const std::array<u32*, 3> buckets{store[0].data(), store[1].data(), store[2].data()};
  std::array<u32, 3> counts{};
  alignas(sizeof(u32) * kWriteBufferSize) std::array<std::array<u32, kWriteBufferSize>, 3> buffers{};
  std::array<u32*, 3> cursors{buffers[0].data(), buffers[1].data(), buffers[2].data()};
  std::vector<u32> multiples;
  for (u32 i = 0; i < 605; ++i)
    multiples.push_back((i % 20 == 0 ? 0 : i % 4 == 1 ? 1U : 2U) << kShift | below(1U << kShift));
  std::vector<u32> plane(size_t{3} << kShift >> 5);
  std::vector<u32> expected = plane;
  for (const u32 multiple : multiples) expected[multiple / 32] |= 1U << (multiple % 32);

  u32* const words = plane.data();
  const auto overflow = [](const void* context, const u32* buffer) {
    for (const u32 multiple : std::span(buffer, kWriteBufferEntries))
      (*static_cast<u32* const*>(context))[multiple / 32] |= 1U << (multiple % 32);
  };
  kernels().fill_buckets(multiples,
                         {cursors.data(), counts.data(), buckets.data(), kCapacity, kShift, overflow, &words});
  EXPECT_NE(plane, std::vector<u32>(plane.size())) << "no bucket overflowed";
  for (size_t key = 0; key < 3; ++key) {
    u32* const block = words + (key << kShift >> 5);
    kernels().empty_bucket(block, {buckets[key], counts[key]}, (1U << kShift) - 1, expected);
    kernels().empty_bucket(block, {buffers[key].data(), cursors[key]}, (1U << kShift) - 1, {});
  }
  EXPECT_EQ(plane, expected);
}

TEST_P(KernelTest, EmptyingSetsExactlyTheBitsOfABucket) {
  constexpr u32 kRows = 1U << 16;
  for (int round = 0; round < 100; ++round) {
    std::vector<u32> plane(kRows / 32);
    if (round % 2 == 0) std::ranges::generate(plane, [&] { return static_cast<u32>(any() | any()); });
    std::vector<u32> multiples(below(5000) >> below(8));
    std::ranges::generate(multiples, [&] { return static_cast<u32>(any()); });
    std::vector<u32> expected = plane;
    for (const u32 multiple : multiples) expected[multiple % kRows / 32] |= 1U << (multiple % 32);
    kernels().empty_bucket(plane.data(), multiples, kRows - 1, std::span(expected).first(below(plane.size())));
    ASSERT_EQ(plane, expected) << round;
  }
}

TEST_P(KernelTest, ProductsLandOnTheirOwnBitsByEulersRule) {
  for (const u32 prime : {7U, 211U, 32771U, 1'400'017U}) {
    const u64 origin = round_down(prime * u64{1'234'567} + below(1000), 30);
    std::vector<u32> entries;
    std::vector<u32> plane(70'000);
    std::vector<u8> expected(4 * plane.size());
    u64 written = 0;
    for (u64 m = ceil_div(origin, prime);
         prime * m - origin < std::min<u64>(30 * expected.size(), u64{64'000} * prime); ++m) {
      if (kMask30[m % 30] == 0) continue;
      const u64 least = std::array<u64, 3>{std::min(prime, kNoLeastFactor) - 1, prime, kMax32}.at(below(3));
      entries.push_back(rough_entry(m, least));
      if (least >= prime) expected[(prime * m - origin) / 30] |= kMask30[prime * m % 30];
      written += least >= prime ? 1 : 0;
    }
    const auto count = static_cast<u32>(entries.size());
    entries.resize(count + kOverrun, rough_entry(1, kMax32));
    const std::vector<ProductRun> runs{
        {entries.data(), 1, prime}, {&entries[1], 0, prime}, {&entries[1], count - 1, prime}};
    EXPECT_EQ(kernels().cross_off_products(plane.data(), origin, runs), written);
    EXPECT_TRUE(std::ranges::equal(std::span(reinterpret_cast<u8*>(plane.data()), expected.size()), expected))
        << prime;
  }
}

TEST_P(KernelTest, RunsHoldThePrimesWhoseProductsAreInRange) {
  constexpr u64 kEnd = 60'000;
  std::vector<u32> primes;
  std::vector<RankedWord> words(kEnd / RankedWord::kWidth + 1);
  for (const u64 prime : oracle_primes({0, kEnd})) {
    primes.push_back(static_cast<u32>(prime));
    words[prime / RankedWord::kWidth].bits |= u32{kMask30[prime % 30]} << (prime % RankedWord::kWidth / 30 * 8);
  }
  u32 before = 3;  // 2, 3 and 5
  for (RankedWord& word : words) {
    word.before = before;
    before += static_cast<u32>(std::popcount(word.bits));
  }
  for (int round = 0; round < 50; ++round) {
    const u64 last = 1 + below(100 * kEnd);
    const u64 first = last - below(std::min<u64>(last, 20'000));
    std::vector<Cofactor> cofactors(1 + below(kCofactorBatch));
    for (Cofactor& cofactor : cofactors) cofactor = {100 + below(3000), primes[below(300)]};
    std::array<ProductRun, kCofactorBatch> runs{};
    std::array<u32, kCofactorBatch> indices{};
    const size_t count =
        kernels().find_runs(words.data(), primes.data(), cofactors, first, last, runs.data(), indices.data());

    std::vector<std::vector<u32>> found(cofactors.size());
    for (size_t i = 0; i < count; ++i) {
      ASSERT_EQ(runs[i].cofactor, cofactors[indices[i]].m);
      found[indices[i]].assign(runs[i].items, runs[i].items + runs[i].count);
    }
    for (size_t i = 0; i < cofactors.size(); ++i) {
      const Cofactor cofactor = cofactors[i];
      std::vector<u32> expected = primes;
      std::erase_if(expected, [&](u64 prime) {
        return prime < cofactor.largest || !Range{first, last}.contains(prime * cofactor.m);
      });
      ASSERT_EQ(found[i], expected) << cofactor.m << " from " << first << " to " << last;
    }
  }
}

}  // namespace
}  // namespace sievekit::test
