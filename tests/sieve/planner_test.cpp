// The planner is pure, so these ask what it would do on machines that are not at hand.
#include "base/estimates.hpp"
#include "sieve/eratosthenes/blocked.hpp"
#include "sieve/registry.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

constexpr Request kCount = CountRequest();
constexpr Request kList = MatchRequest();
using enum CpuId::Level;
constexpr u64 kE10 = 10'000'000'000;
constexpr u64 kE18 = kE10 * 100'000'000;

const Tuning& server() {
  static const Tuning tuning =
      Tuning::for_caches(Processor::identify("AuthenticAMD", 0x19, avx2), {48 * kKiB, 2 * kMiB});
  return tuning;
}

SieveStage last_stage(const Query& query, unsigned threads = 1, u64 memory = kMax64,
                      const Variant& variant = kCheapestSieve) {
  return variant.plan(query, {server(), threads, memory, 256 * kMiB / threads}).back();
}

TEST(Planner, FillsALargeL1OnXeonsButNotOnZen) {
  const auto tile = [](const Processor& processor) {
    return Tuning::for_caches(processor, {48 * kKiB, 2 * kMiB}).tile_bytes;
  };
  EXPECT_EQ(tile(Processor::identify("GenuineIntel", 6, avx512vbmi2)), 48 * kKiB);
  EXPECT_EQ(tile(Processor::identify("AuthenticAMD", 0x1A, avx512bf16)), 32 * kKiB);
}

TEST(Planner, GivesTheMembersOfAPatternOneTableOfSievingPrimes) {
  const Pattern triplets = Pattern::tuplet(3);
  const Range range{10'000 * kE10, 10'000 * kE10 + kE10};
  const u64 for_primes = last_stage({range, kCount}).memory_bytes();
  EXPECT_LT(last_stage({range, kCount, &triplets}).memory_bytes(), 2 * for_primes);
}

TEST(Planner, PricesHygonAsAnEarlyZen) {
  EXPECT_EQ(&Processor::identify("HygonGenuine", 0x18, avx2), &Processor::identify("AuthenticAMD", 0x17, avx2));
}

TEST(Planner, TakesHalfOfALargeL2FromSapphireRapidsOn) {
  const auto block = [](CpuId::Level latest, u64 l2_bytes) {
    return Tuning::for_caches(Processor::identify("GenuineIntel", 6, latest), {48 * kKiB, l2_bytes})
        .block_bytes;
  };
  EXPECT_EQ(block(avx512bf16, 2 * kMiB), kMiB);
  EXPECT_EQ(block(avx512bf16, kMiB), 512 * kKiB);
  EXPECT_EQ(block(avx512vbmi2, 2 * kMiB), 512 * kKiB);
}

TEST(Planner, FindsMultiplesAfreshWhereKeepingThemWouldOutgrowTheCaches) {
  const auto keeps_little = [](const Processor& processor, u64 start) {
    const Tuning tuning = Tuning::for_caches(processor, {48 * kKiB, kMiB});
    const Query query{.range = {start, start + kE10}, .request = kCount};
    return kCheapestSieve.plan(query, {tuning, 1, kMax64, 32 * kMiB}).back().blocking.tiers.keeps_little;
  };
  const Processor& ice_lake = Processor::identify("GenuineIntel", 6, avx512vbmi2);
  EXPECT_TRUE(keeps_little(ice_lake, 10'000 * kE10));
  EXPECT_FALSE(keeps_little(ice_lake, 100 * kE10));
  EXPECT_FALSE(keeps_little(Processor::identify("AuthenticAMD", 0x19, avx2), 10'000 * kE10));
}

TEST(Planner, GivesOlderProcessorsThePricesOfTheirRelatives) {
  const auto prices = [](const char* vendor, unsigned family, bool has_avx512) {
    return Processor::identify(vendor, family, has_avx512 ? avx512 : avx2).cross_off;
  };
  EXPECT_EQ(prices("AuthenticAMD", 0x17, false), prices("AuthenticAMD", 0x19, false));
  EXPECT_EQ(prices("GenuineIntel", 6, false), prices("GenuineIntel", 6, true));
  EXPECT_NE(prices("GenuineIntel", 6, false), prices("Other", 6, false));
}

TEST(Planner, CountsClassesAsPlanesIfTheWheelCanHoldTheModulus) {
  const auto as_planes = [](u64 modulus) {
    return last_stage({.range = {0, kE10}, .request = ClassRequest{modulus}}).counts_classes;
  };
  EXPECT_TRUE(as_planes(4) && as_planes(1000) && as_planes(2310));
  EXPECT_FALSE(as_planes(101));
}

TEST(Planner, AnOrderedJobHighUpStartsWithNarrowStages) {
  const Query query{.range = Range::starting(kE18, 100 * kE10), .starts_small = true};
  const SievePlan plan = kCheapestSieve.plan(query, {server(), 2, kMax64, 16 * kMiB});
  EXPECT_LT(plan.front().range.size(), 1'000'000U);
  EXPECT_GT(plan.back().range.size(), 99 * kE10);
  u64 next = kE18;
  for (const SieveStage& stage : plan) {
    EXPECT_EQ(stage.range.first, next);
    next = stage.range.last + 1;
  }
}

// With the wheel 2310 a plane is 3% longer than the block, so it hardly pays a Xeon's high price for L3.
TEST(Planner, PricesAPlaneThatNearlyFitsL2AsL2) {
  const Tuning xeon = Tuning::for_caches(Processor::identify("GenuineIntel", 6, avx512), {32 * kKiB, kMiB});
  const Query query{Range::starting(10'000 * kE10, kE10), kCount};
  const Blocking blocking = kCheapestSieve.plan(query, {xeon, 1, kMax64, 2 * kMiB}).back().blocking;
  EXPECT_EQ(blocking.wheel, 2310U);
  EXPECT_GT(blocking.segment_rows, xeon.block_rows());
  EXPECT_EQ(blocking.bucket_passes, 0U);
}

TEST(Planner, KeepsAHundredCoresBusyInEveryPhase) {
  for (const u64 start : {u64{0}, 10'000 * kE10, kE18}) {
    for (const Request& use : {kCount, kList}) {
      const SieveStage stage = last_stage({Range::starting(start, 100 * kE10), use}, 128);
      EXPECT_EQ(stage.workers, 128U) << start;
      for (const Phase& phase : stage.phases) EXPECT_GE(phase.tasks, 128U) << start << ": " << phase.name;
      EXPECT_LT(stage.memory_bytes(), 4096 * kMiB) << start;
    }
  }
}

TEST(Planner, MemoryIsFlatInThreads) {
  const auto text = [](Range part) { return 11 * likely_max_primes(part); };
  EXPECT_LT(last_stage({Range::starting(10'000 * kE10, kE10), kCount}, 128).memory_bytes(), 384 * kMiB);
  EXPECT_LT(last_stage({Range::starting(kE18, kE10), kCount}, 128).memory_bytes(), 640 * kMiB);
  EXPECT_LT(last_stage({.range = {0, kE10}, .result_bytes = text}, 128).memory_bytes(), 320 * kMiB);
}

#ifdef SIEVEKIT_HAVE_HWLOC

Topology synthetic(const char* description) {
  setenv("HWLOC_SYNTHETIC", description, 1);
  Topology topology = Topology::load();
  unsetenv("HWLOC_SYNTHETIC");
  return topology;
}

SieveStage stage_on(const Topology& topology, unsigned threads, const Query& query) {
  static Tuning tuning;
  tuning = Tuning::for_caches(*server().processor, topology.share(threads));
  return kCheapestSieve
      .plan(query, {tuning, threads, kMax64, topology.share(threads)[2], topology.has_mixed_cores()})
      .back();
}

TEST(Planner, KeepsEachWorkersPlaneWithinItsShareOfTheCache) {
  struct Chip {
    const char* topology;
    const Processor& processor;
    unsigned threads;
  };
  const Processor& zen = Processor::identify("AuthenticAMD", 0x19, avx2);
  const Processor& core = Processor::identify("GenuineIntel", 6, avx2);
  const Processor& other = Processor::identify("Apple", 0, avx2);
  // A 96-core EPYC, a 16-core Ryzen, a hybrid Core as its small cores see it, and a chip with no L3.
  for (const Chip& chip :
       {Chip{"pack:1 l3:12(size=33554432) l2:8(size=1048576) l1d:1(size=32768) core:1 pu:2", zen, 192},
        Chip{"pack:1 l3:2(size=33554432) l2:8(size=524288) l1d:1(size=32768) core:1 pu:2", zen, 32},
        Chip{"pack:1 l3:1(size=37748736) l2:8(size=4194304) l1d:4(size=32768) core:1 pu:1", core, 32},
        Chip{"pack:1 l2:2(size=8388608) l1d:6(size=131072) core:1 pu:1", other, 12}}) {
    const Topology topology = synthetic(chip.topology);
    for (const unsigned threads : {chip.threads / 2, chip.threads}) {
      const Caches share = topology.share(threads);
      const Tuning tuning = Tuning::for_caches(chip.processor, share);
      for (const u64 start : {100 * kE10, 10'000 * kE10, 1'000'000 * kE10, kE18}) {
        const Query query{.range = {start, start + 1000 * kE10}, .request = kCount};
        const Blocking blocking =
            kCheapestSieve.plan(query, {tuning, threads, kMax64, last_level_of(share)}).back().blocking;
        const u64 rows = blocking.has_windows() ? blocking.task_rows : blocking.segment_rows;
        EXPECT_LE(rows / 8, last_level_of(share))
            << chip.topology << ", " << threads << " threads at " << start;
        EXPECT_LE(tuning.block_bytes, share[1]);
        EXPECT_LE(tuning.tile_bytes, share[0]);
      }
    }
  }
}

TEST(Planner, FitsTwoSocketsOfSixtyFourCores) {
  const Topology topology =
      synthetic("package:2 [numa] l3:8(size=33554432) l2:8(size=1048576) l1d:1(size=32768) core:1 pu:2");
  EXPECT_EQ(topology.nodes(), 2U);
  EXPECT_EQ(topology.node_of(127) + 1, topology.node_of(128));
  EXPECT_EQ(topology.share(128), (Caches{32 * kKiB, kMiB, 4 * kMiB}));
  EXPECT_EQ(topology.share(256), (Caches{16 * kKiB, kMiB / 2, 2 * kMiB}));
  EXPECT_FALSE(topology.has_mixed_cores());
  const SieveStage stage = stage_on(topology, 128, {Range::starting(kE18, 10 * kE10), kCount});
  EXPECT_EQ(stage.workers, 128U);
  EXPECT_EQ(stage.blocking.bucket_sets, 2U);
  for (const Phase& phase : std::span(stage.phases).first(stage.phases.size() - 1))
    EXPECT_GE(phase.local_tasks, 128U);
}

// A synthetic description has only one kind of core, so this machine is XML: 8 cores with an L2 each, and 16
// that share one in fours.
TEST(Planner, GivesFastAndSlowCoresTasksEnoughToEndTogether) {
  const auto object = [](const char* type, u32 cpus, const std::string& more, const std::string& inside) {
    return formatted(
        R"(<object type="{0}" cpuset="{1:#x}" complete_cpuset="{1:#x}" nodeset="0x1" complete_nodeset="0x1" {2}>{3}</object>)",
        type, cpus, more, inside);
  };
  std::string cores;
  for (u32 cpu = 0, sharers = 1; cpu < 24; cpu += sharers, sharers = cpu < 8 ? 1 : 4) {
    std::string units;
    for (u32 one = cpu; one < cpu + sharers; ++one)
      units += object("PU", 1U << one, formatted(R"(os_index="{}")", one), "");
    cores +=
        object("L2Cache", ((1U << sharers) - 1) << cpu,
               formatted(R"(cache_size="{}" depth="2" cache_type="0")", (sharers == 1 ? 2 : 4) * kMiB), units);
  }
  const Scratch folder;
  const std::string machine =
      object("Machine", 0xFFFFFF, R"(os_index="0" allowed_cpuset="0xffffff" allowed_nodeset="0x1")",
             object("NUMANode", 0xFFFFFF, R"(os_index="0")", "") + cores);
  setenv("HWLOC_XMLFILE",
         folder.write("machine.xml", R"(<topology version="2.0">)" + machine + "</topology>").c_str(), 1);
  const Topology topology = Topology::load();
  unsetenv("HWLOC_XMLFILE");
  EXPECT_TRUE(topology.has_mixed_cores());
  EXPECT_EQ(topology.share(24)[1], kMiB);
  for (const u64 start : {u64{0}, 10'000 * kE10})
    EXPECT_GE(stage_on(topology, 24, {Range::starting(start, kE10), kCount}).phases.back().tasks, 8U * 24);
}

#endif

TEST(Planner, SmallJobsStayOnOneThread) {
  for (const Range range : {Range{0, 1'000'000}, Range::starting(kE18, 1000)})
    EXPECT_EQ(last_stage({range, kCount}, 128).workers, 1U);
}

TEST(Planner, SixteenMebibytesAreEnoughAtAnyHeight) {
  for (const u64 last : {kE10, 10'000 * kE10, kE18, kMax64}) {
    for (const Request& use : {kCount, kList}) {
      for (const Variant* variant : {&kCheapestSieve, &kEratosthenesBlocked})
        EXPECT_LE(last_stage({Range::ending(last, kE10), use}, 128, 16 * kMiB, *variant).memory_bytes(),
                  16 * kMiB);
    }
  }
}

TEST(Planner, ASmallerBudgetNarrowsTheWindows) {
  const Query query{Range::starting(kE18, kE10), kCount};
  EXPECT_GT(last_stage(query, 2, 64 * kMiB).rounds, 2 * last_stage(query, 2).rounds);
}

TEST(Planner, OnlyAutoTestsAndOnlyInNarrowRanges) {
  const u64 root = 1'000'000'000;
  EXPECT_LT(last_stage({Range::starting(kE18, 100'000)}).blocking.tiers.sieving, root / 1000);
  EXPECT_EQ(
      last_stage({Range::starting(kE18, 100'000)}, 1, kMax64, kEratosthenesBlocked).blocking.tiers.sieving,
      root);
  EXPECT_GE(last_stage({Range::starting(kE18, kE10)}).blocking.tiers.sieving, root);
}

TEST(Planner, WiderRangesCountWithLargerWheels) {
  EXPECT_LE(last_stage({{0, 100'000}, kCount}).blocking.wheel, 30U);
  EXPECT_GE(last_stage({{0, kE10}, kCount}).blocking.wheel, 2310U);
  EXPECT_EQ(last_stage({{0, kE10}, kList}).blocking.wheel, 30U);
}

TEST(Planner, DensePatternsAreFilteredAndSparseOnesGetTheirOwnPlanes) {
  const auto is_filtered = [](const Pattern& pattern, Range range, Request use) {
    return last_stage({range, use, &pattern}).filtered;
  };
  EXPECT_TRUE(is_filtered(Pattern().congruent(1, 2), {0, kE10}, kList));
  EXPECT_FALSE(is_filtered(Pattern().congruent(1, 1000), {0, kE10}, kList));
  EXPECT_FALSE(is_filtered(Pattern::tuplet(6), {0, kE10}, kList));
  EXPECT_FALSE(is_filtered(Pattern::tuplet(2), Range::starting(100'000 * kE10, kE10), kCount));
}

TEST(Planner, EveryPlanCoversItsRangeWithinItsMeans) {
  Random random(21);
  for (int round = 0; round < rounds(1500); ++round) {
    const Range range = Range::starting(random.magnitude(kMax64), 1 + random.magnitude(kMax64 - 1));
    const Resources machine{server(), static_cast<unsigned>(1 + random.magnitude(255)),
                            16 * kMiB + random.magnitude(u64{1} << 36), 32 * kMiB};
    const SievePlan plan = random.pick({&kCheapestSieve, &kEratosthenesBlocked})
                               ->plan({range, random.pick({kCount, kList})}, machine);
    SCOPED_TRACE(
        formatted("{} to {}, {} threads, {} bytes", range.first, range.last, machine.threads, machine.memory));
    u64 next = range.first;
    for (const SieveStage& stage : plan) {
      ASSERT_EQ(std::exchange(next, stage.range.last + 1), stage.range.first);
      ASSERT_LE(stage.workers, machine.threads);
      ASSERT_LE(stage.memory_bytes(), machine.memory);
      ASSERT_GE(stage.rounds * stage.phases.back().tasks, stage.segments.count() * stage.tasks_per_segment);
      const Tiers& tiers = stage.blocking.tiers;
      ASSERT_TRUE(
          std::ranges::is_sorted(std::array{tiers.presieve, tiers.tile, tiers.block, tiers.l3, tiers.sieving}));
    }
    ASSERT_EQ(plan.back().range.last, range.last);
  }
}

}  // namespace
}  // namespace sievekit::test
