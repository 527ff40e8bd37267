#include <algorithm>

#include "kernel_test.hpp"

namespace sievekit::test {
namespace {

TEST_P(KernelTest, SievesStripsAndListsTheirSurvivors) {
  constexpr u32 kReach = 700;  // of a start, and of each phase
  for (int round = 0; round < 30; ++round) {
    std::vector<u8> table = bytes(size_t{3} * kReach + sizeof(Strip));
    for (u8& byte : table) byte |= static_cast<u8>(any() | any());
    const size_t strips = round == 0 ? kMaxBatchStrips : 1 + below(kMaxBatchStrips);
    const size_t primes = kStripGroup * (1 + below(8));
    std::vector<u32> starts(primes);
    std::vector<u32> phases(primes);
    std::vector<u16> own(primes * strips);
    for (u32& start : starts) start = below(kReach);
    for (u32& phase : phases) phase = below(kReach);
    for (u16& phase : own) phase = static_cast<u16>(below(kReach));

    std::vector<u32> expected;
    for (u32 place = 0; place < strips * kStripRows; ++place) {
      bool survives = true;
      for (size_t i = 0; i < primes && survives; ++i) {
        const size_t phase =
            own[(i / kStripGroup * strips + place / kStripRows) * kStripGroup + i % kStripGroup];
        survives = (table[starts[i] + phases[i] + phase + place % kStripRows / 8] >> place % 8 & 1U) != 0;
      }
      if (survives) expected.push_back(place);
    }

    std::vector<Strip> rows(strips);
    std::vector<u16> live(strips);
    live.resize(kernels().sieve_strips(
        {table.data(), starts.data(), phases.data(), own.data(), primes / kStripGroup, strips}, rows.data(),
        live.data()));
    std::vector<u32> found(strips * kStripRows);
    size_t count = 0;
    for (size_t at = 0; at < live.size(); at += kMaxListedStrips)
      count += kernels().list_survivors(
          rows.data(), std::span(live).subspan(at, std::min(kMaxListedStrips, live.size() - at)),
          &found[count]);
    found.resize(count);
    std::ranges::sort(found);
    EXPECT_EQ(found, expected) << round;
  }
}

}  // namespace
}  // namespace sievekit::test
