#include "games/builder.hpp"
#include "games/subtraction/value_sieve.hpp"
#include "games/values.hpp"
#include "support/jobs.hpp"

namespace sievekit::test {
namespace {

const Options kBaseline{.algorithm = "baseline"};

std::vector<u64> zeros_of(const std::vector<u32>& table) {
  std::vector<u64> heaps;
  for (u64 heap = 0; heap < table.size(); ++heap) {
    if (table[heap] == 0) heaps.push_back(heap);
  }
  return heaps;
}

std::vector<u64> cold_heaps(const Rule& rule, u64 last, const Options& options) {
  std::vector<u64> heaps;
  for_each_cold_block(
      rule, last, [&](std::span<const u64> block) { heaps.insert(heaps.end(), block.begin(), block.end()); },
      options);
  return heaps;
}

std::vector<u32> table_with(const Setting& setting, const Rule& rule, u64 last) {
  Job job(context_of(setting));
  SgValues values(job, RuleData::of(rule), last);
  values.finish();
  std::vector<u32> table(last + 1);
  values.copy({0, last}, table.data());
  return table;
}

// The sieve of values, in wavefronts of any shape. The table is solved in two steps.
void check_value_sieve(const Setting& setting, const Rule& rule, const std::vector<u32>& expected,
                       Random& random) {
  const u64 last = expected.size() - 1;
  const Array<u32> moves = table_moves(RuleData::of(rule), last + 1);
  if (moves.empty() || last < 2) return;
  Job job(context_of(setting));
  const unsigned workers = job.plan("a test", {"sieve", kMaxThreads}, {}, kMaxThreads).workers;
  const auto planner = [&](const SieveRequest& request) {
    return lay_out_value_sieve(
        request, {random.pick({1U, 9U, 128U, 200U}), random.between(1, 2), random.between(1, 3), workers});
  };
  sieve_cold_heaps(job, moves, last, planner, [&](std::span<const u64> bits) {
    for (u64 heap = 0; heap <= last; ++heap)
      ASSERT_EQ(bits[heap / 64] >> heap % 64 & 1U, expected[heap] == 0 ? 1U : 0U);
  });

  ValueTable table;
  u64 values = 0;
  const u64 middle = random.between(0, last - 1);
  for (const Range heaps : {Range{0, middle}, Range{middle + 1, last}}) {
    const Array<u32> in_play = table_moves(RuleData::of(rule), heaps.last + 1);
    if (in_play.empty()) return;
    table.grow_to(heaps.last + 1);
    values = sieve_values(job, {heaps, in_play.size(), in_play.back(), 1 + random.magnitude(40)}, in_play,
                          planner, values, table);
  }
  for (u64 heap = 0; heap <= last; ++heap) ASSERT_EQ(table[heap], expected[heap]) << heap;
}

void check_builders(const std::string& text, u64 last, Random& random) {
  const Rule rule(text);
  const std::vector<u32> expected = sg_table(rule, last, kBaseline);
  for (const unsigned threads : {1U, 2U, 7U}) {
    Setting setting = make_setting("auto", threads, random.pick(supported_kernels())->name, tiny_tuning());
    if (random.between(0, 2) != 0) setting.tuning.thread_grain = 1;
    setting.tuning.narrow_values = random.pick({65536U, 65536U, 256U});
    setting.tuning.quiet_heaps = random.pick({1024U, 16U, 2U});
    setting.tuning.plain_heaps = random.pick({0U, 0U, 20U});
    ASSERT_EQ(cold_heaps(rule, last, setting.options), zeros_of(expected)) << text.substr(0, 60);
    ASSERT_EQ(count_cold_heaps(rule, last, setting.options), zeros_of(expected).size());
    ASSERT_EQ(table_with(setting, rule, last), expected)
        << text.substr(0, 60) << " with " << setting.describe() << ", grain " << setting.tuning.thread_grain
        << ", narrow " << setting.tuning.narrow_values << ", quiet " << setting.tuning.quiet_heaps;
    if (RuleData::of(rule).is_subtraction()) check_value_sieve(setting, rule, expected, random);
  }
  const auto start = std::span(expected).first(std::min<size_t>(expected.size(), 3000));
  for (const SgAlgorithm& algorithm : sg_registry()) {
    if (RuleData::of(rule).is_subtraction() && algorithm.name == std::string("rare-baseline")) continue;
    ASSERT_TRUE(std::ranges::equal(sg_table(rule, start.size() - 1, {.algorithm = algorithm.name}), start))
        << text << " by " << algorithm.name;
  }
}

TEST(SgTables, RandomSubtractionGames) {
  Random random(19);
  for (int round = 0; round < rounds(40) && !HasFailure(); ++round) {
    const u64 largest = 1 + random.magnitude(8) * 2500 + random.magnitude(30);
    const u64 odd = round % 4 == 0 ? 1 : 0;  // mostly odd moves keep the values few
    std::string text = std::to_string(random.between(1, largest));
    for (u64 more = random.pick({2, 30, 200, 1500}); more > 0; --more) {
      const u64 move = random.between(1, largest) | (more > 3 ? odd : 0);
      text += "," + std::to_string(move) +
              (round % 5 == 1 && more < 4 ? ".." + std::to_string(move + random.magnitude(2000)) : "");
    }
    check_builders(text, random.between(0, 20'000), random);
  }
  for (const char* text :
       {"squares", "cubes", "primes", "fibonacci", "factorials", "powers:3", "1..700", "5..900,2000..2100"}) {
    check_builders(text, 30'000, random);
  }
}

TEST(SgTables, RandomOctalGames) {
  Random random(20);
  for (int round = 0; round < rounds(60) && !HasFailure(); ++round) {
    std::string text = round % 6 == 0 ? "4." : ".";
    for (u64 digits = random.between(1, 4); digits > 0; --digits) text += std::to_string(random.between(0, 7));
    check_builders(text, random.between(0, 6000), random);
  }
  for (const char* text :
       {".6", "grundy", ".16", ".56", ".127", ".354", ".007", ".104", ".106", ".205", ".142"})
    check_builders(text, std::min(25'000, 5000 + rounds(20'000)), random);
}

// The least period that the table's second half has, and where it starts.
Period apparent_period(const std::vector<u32>& table) {
  for (u64 period = 1;; ++period) {
    u64 start = table.size() - period;
    while (start > 0 && table[start - 1] == table[start - 1 + period]) --start;
    if (start < table.size() / 3) return {start, period};
  }
}

TEST(SgPeriod, WhatIsProvedHoldsFarBeyond) {
  Random random(21);
  int proved = 0;
  for (int round = 0; round < rounds(600); ++round) {
    std::string text = round % 2 == 0 ? std::to_string(random.between(1, 9)) : round % 3 == 0 ? "4." : ".";
    for (u64 more = random.between(1, 3); more > 0; --more)
      text +=
          round % 2 == 0 ? "," + std::to_string(random.between(1, 14)) : std::to_string(random.between(0, 7));
    const Rule rule(text);
    try {
      const Period period =
          sg_period(rule, random.magnitude(200));  // tight limits, where a wrong bound would show
      const std::vector<u32> table = sg_table(rule, 1500, kBaseline);
      ASSERT_EQ(period, apparent_period(table)) << text;
      ASSERT_EQ(sg_value(rule, 1500), table.back()) << text;
      ASSERT_TRUE(sg_stats(rule, 1500).counts == sg_stats(rule, 1500, kBaseline).counts) << text;
      ++proved;
    } catch (const Error& error) {
      ASSERT_EQ(error.kind(), ErrorKind::not_found);
    }
  }
  EXPECT_GT(proved, rounds(600) / 10);
}

TEST(SgPeriod, NoOctalCodeOfTwoDigitsIsMisjudgedFromAFewHeaps) {
  for (int code = 0; code < 128; ++code) {
    const Rule rule(std::to_string(code / 64 * 4) + "." + std::to_string(code / 8 % 8) +
                    std::to_string(code % 8));
    const std::vector<u32> table = sg_table(rule, 300, kBaseline);
    for (u64 limit = 0; limit < 14; ++limit) {
      try {
        const Period period = sg_period(rule, limit);
        ASSERT_EQ(period, apparent_period(table)) << code << " from " << limit;
      } catch (const Error& error) {
        ASSERT_EQ(error.kind(), ErrorKind::not_found);
      }
    }
  }
}

TEST(SgTables, HugeOnesAreAnsweredFromAPeriodOrRefused) {
  EXPECT_EQ(to_string(sg_stats(Rule("1"), kMax64).counts.at(1)), "9223372036854775808");
  EXPECT_EQ(sg_value(Rule("1..1000"), kMax64), kMax64 % 1001);
  EXPECT_EQ(sg_value(Rule("1,1e15"), 1e14), 0U);
  EXPECT_TRUE(fails(ErrorKind::memory, "squares", [] { sg_value(Rule("squares"), 1e15); }));
  EXPECT_TRUE(fails(ErrorKind::memory, "heap", [] { sg_stats(Rule("1,3..1e15"), 1e18); }));
  EXPECT_TRUE(fails(ErrorKind::overflow, "uint32", [] { sg_value(Rule("1..1e15"), 1e14); }));
  EXPECT_TRUE(fails(ErrorKind::not_found, "finite", [] { sg_period(Rule("cubes")); }));
}

TEST(SgTables, ClosedFormsAndPowersAgreeWithTheTable) {
  for (u64 a = 1; a <= 9; ++a) {
    for (u64 b = a + 1; b <= 12; ++b) {
      for (const std::string& text : {formatted("{}..{}", a, b), formatted("{},{}", a, b),
                                      formatted("powers:{}", b), formatted("{}..{},50", a, b)}) {
        const std::vector<u32> table = sg_table(Rule(text), 200, kBaseline);
        ASSERT_EQ(sg_table(Rule(text), 200), table) << text;
        for (u64 heap = 0; heap <= 200; ++heap)
          ASSERT_EQ(sg_value(Rule(text), heap), table[heap]) << text << " at " << heap;
      }
    }
  }
}

TEST(SgTables, ValuesOutgrowOneByteAndTwo) {
  Random random(22);
  std::string text = "1";  // too many runs to slide, and over 256 values
  for (u64 move = 3; move < 9000; move += random.between(1, 3)) text += formatted(",{}", move);
  check_builders(text, 12'000, random);
  const std::vector<u32> table = sg_table(Rule("1..70000"), 70'005);
  for (u32 heap = 0; heap < table.size(); ++heap) ASSERT_EQ(table[heap], heap % 70'001);
}

TEST(SgSurvey, RareHeapsAreThoseOfTheMaskAndAsPublished) {
  for (const auto& [text, last] :
       {std::pair{".6", 30'000}, {".104", 9000}, {".77", 5001}, {".137", 4000}, {".15", 999}, {".44", 900}}) {
    const RareHeaps rare = sg_stats(Rule(text), last).rare.value();
    std::vector<u64> heaps;
    for (u64 heap = 0; const u32 value : sg_table(Rule(text), last, kBaseline)) {
      if ((std::popcount(value & rare.mask) + (rare.parity ? heap + *rare.parity : 0)) % 2 == 0)
        heaps.push_back(heap);
      ++heap;
    }
    EXPECT_EQ(rare.count, heaps.size()) << text;
    EXPECT_EQ(rare.last, heaps.empty() ? std::nullopt : std::optional(heaps.back())) << text;
  }
  const RareHeaps officers = sg_stats(Rule("officers"), 30'000).rare.value();
  EXPECT_EQ(officers.count, 1584U);
  EXPECT_EQ(officers.last, 20627U);
  EXPECT_EQ(sg_stats(Rule(".104"), 100'000).rare.value().count, 20U);
  EXPECT_FALSE(sg_stats(Rule("squares"), 100).rare);
}

TEST(SgCheckpoint, IsContinuedFromWhereverItWasCutOrDamaged) {
  Random random(23);
  for (const char* text : {"squares", ".6", ".007", "kayles", "1..300,700..720"}) {
    const Scratch folder;
    const Rule kept = Rule(text).with_checkpoint(folder.path("kept"));
    const std::vector<u32> expected = sg_table(Rule(text), 6000, kBaseline);
    for (int round = 0; round < 8; ++round) {
      const u64 last = random.between(0, 6000);
      const Options options{.algorithm = random.pick({"auto", "auto", "baseline", "dfs"})};
      ASSERT_TRUE(std::ranges::equal(sg_table(kept, last, options), std::span(expected).first(last + 1)))
          << text;
      std::string bytes = folder.read("kept");
      if (round % 2 == 0) bytes[bytes.size() - random.between(1, 40)] ^= 1;
      if (round % 3 == 0) bytes.resize(random.between(0, bytes.size()));
      folder.write("kept", bytes);
    }
  }
}

TEST(SgCheckpoint, SparesTheWorkAndRefusesOtherFiles) {
  const Scratch folder;
  const std::string path = folder.path("kept");
  sg_stats(Rule("squares").with_checkpoint(path), 5000);
  const std::string squares = folder.read("kept");
  EXPECT_LT(squares.size(), 6000U);
  EXPECT_TRUE(fails(ErrorKind::bad_data, "'squares', not of 'cubes'",
                    [&] { sg_stats(Rule("cubes").with_checkpoint(path), 9); }));
  EXPECT_EQ(folder.read("kept"), squares);

  // Under another name, the stored values show that they are read and not worked out again.
  folder.write("kept", std::string(squares).replace(squares.find("squares"), 7, "cubes"));
  EXPECT_EQ(sg_table(Rule("cubes").with_checkpoint(path), 5000), sg_table(Rule("squares"), 5000));

  folder.write("kept", "my notes\n");
  EXPECT_TRUE(fails(ErrorKind::bad_data, "not a checkpoint",
                    [&] { sg_stats(Rule("cubes").with_checkpoint(path), 9); }));
  EXPECT_EQ(folder.read("kept"), "my notes\n");
}

TEST(Rules, FilesAreReadAsPeopleTypeThem) {
  const Scratch folder;
  const std::vector<u32> expected = sg_table(Rule("1,3,4,7..9"), 60);
  using namespace std::string_view_literals;
  for (const auto text :
       {"1,3,4,7..9"sv, "# moves\r\n1\r\n3\r\n\r\n4 # four\r\n7 .. 9\r\n"sv, "\xEF\xBB\xBF{1, 3; 4,\t7,8,9,}"sv,
        "\xFF\xFE"
        "1\0 \0"
        "3\0 \0"
        "4\0\r\0"
        "7\0.\0.\0"
        "9\0"sv}) {
    EXPECT_EQ(sg_table(Rule("@" + folder.write("moves", text)), 60), expected) << text;
  }
  EXPECT_TRUE(
      fails(ErrorKind::bad_data, "line 2: 'three'", [&] { Rule("@" + folder.write("moves", "1\nthree\n4")); }));
  EXPECT_TRUE(fails(ErrorKind::bad_data, "no moves", [&] { Rule("@" + folder.write("moves", "# none")); }));
  EXPECT_TRUE(fails(ErrorKind::io, "absent", [&] { Rule("@" + folder.path("absent")); }));
  for (const char* text : {"", "0", "1,,2", "5..2", "1...5", ".8", "1.3", ".", "powers:1", "sqares"}) {
    EXPECT_EQ(error_of([&] { Rule{text}; }).kind(), ErrorKind::invalid_argument) << text;
  }
}

}  // namespace
}  // namespace sievekit::test
