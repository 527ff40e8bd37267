#include "sievekit/files.hpp"

#include <filesystem>

#include "formats/blocks/block_format.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

const std::vector<std::string> kFormats{"text", "csv", "json", "bfile", "u32", "u64", "npy", "primes"};

std::string written(const Scratch& folder, const Listing& listing, const std::string& format,
                    const Options& options = {}) {
  write_primes(listing, {.path = folder.path("out"), .format = format, .force = true}, options);
  return folder.read("out");
}

TEST(Files, EveryFormatRoundTripsWithTheSameBytesForAnyOptions) {
  const Scratch folder;
  Random random(22);
  for (int round = 0; round < rounds(32); ++round) {
    const std::string& format = kFormats[round % 2 == 0 ? 7 : static_cast<size_t>(round / 2) % 7];
    const bool low = format == "u32" || round % 4 < 2;
    const u64 start =
        low ? random.magnitude(1'000'000)
            : random.pick({blocks::kGapsFrom - 1'000'000, u64{1693182318746000}, kMax64 - 200'000});
    const Range range = Range::starting(start, 1 + random.between(0, format == "primes" ? 2'500'000 : 300'000));
    const Setting setting =
        random_setting(random, low ? random.pick({"auto", "linear-blocked", "eratosthenes-bitset"}) : "auto");
    SCOPED_TRACE(format + " " + std::to_string(range.first) + " to " + std::to_string(range.last) + ", " +
                 setting.describe());
    const std::string bytes = written(folder, {range.first, range.last}, format);
    ASSERT_TRUE(written(folder, {range.first, range.last}, format, setting.options) == bytes);

    const std::vector<u64> expected = primes(range.first, range.last);
    const PrimeFile file(folder.path("out"), format);
    ASSERT_EQ(file.primes(range.first, range.last), expected);
    file.verify(range.first, range.last);
    for (int query = 0; query < 4 && !expected.empty(); ++query) {
      const u64 a = random.between(0, expected.size() - 1);
      const u64 b = random.between(a, expected.size() - 1);
      ASSERT_EQ(file.nth(a + 1), expected[a]);
      ASSERT_EQ(file.count(expected[a], expected[b]), b - a + 1);
      ASSERT_EQ(file.count(expected[a] + 1, expected[b]), b - a);
    }
    const std::string other = low ? random.pick(kFormats) : "primes";
    file.write(range.first, range.last, {.path = folder.path("copy"), .format = other, .force = true},
               setting.options);
    ASSERT_TRUE(folder.read("copy") == written(folder, {range.first, range.last}, other)) << other;
  }
}

TEST(Files, ShardsAndSplitsMergeIntoTheWhole) {
  for (const std::string format : {"text", "npy", "primes"}) {
    const Scratch folder;
    const Listing whole{3, 3'000'000};
    write_primes(whole, {.path = folder.path("split"), .format = format, .split = 40'000});
    std::vector<PrimeFile> splits;
    for (const std::string& name : folder.names()) {
      splits.emplace_back(folder.path(name));
      EXPECT_LE(splits.back().info().bytes, 40'000U);
    }
    EXPECT_GT(splits.size(), 2U);
    std::vector<PrimeFile> shards;
    for (const u64 index : {3, 1, 4, 2}) {
      write_primes(shard(whole, index, 4),
                   {.path = folder.path("shard" + std::to_string(index)), .format = format});
      shards.emplace_back(folder.path("shard" + std::to_string(index)));
    }
    const Output merged{.path = folder.path("merged"), .format = format, .force = true};
    for (const auto& parts : {splits, shards}) {
      PrimeFile::merge(parts, merged);
      EXPECT_TRUE(folder.read("merged") == written(folder, whole, format));
    }
    EXPECT_TRUE(
        fails(ErrorKind::bad_data, "gap", [&] { PrimeFile::merge(std::span(shards).first(3), merged); }));
    shards.push_back(splits[1]);
    EXPECT_TRUE(fails(ErrorKind::bad_data, "overlap", [&] { PrimeFile::merge(shards, merged); }));
  }
}

TEST(Files, ShardsOfAPatternLoseNoMatch) {
  const Listing whole{0, 200, Pattern::tuplet(3)};
  std::vector<u64> joined;
  for (u64 index = 1; index <= 300; ++index) {
    const Listing part = shard(whole, index, 300);
    std::ranges::copy(matches(part.pattern, part.start, part.stop), std::back_inserter(joined));
  }
  EXPECT_EQ(joined, matches(whole.pattern, 0, 200));
}

TEST(Files, DamageAnywhereInAPrimesFileIsFound) {
  const Scratch folder;
  Random random(23);
  for (const Range range :
       {Range{0, 5000}, Range::starting(blocks::kGapsFrom - blocks::kWidth, 2 * blocks::kWidth + 99)}) {
    const std::string bytes = written(folder, {range.first, range.last}, "primes");
    const u64 middle = nth_prime_after(300, range.first);
    for (size_t at = 0; at < bytes.size(); at += at < 300 ? 1 : random.between(1, 1500)) {
      std::string flipped = bytes;
      flipped[at] = static_cast<char>(flipped[at] ^ 1 << random.between(0, 7));
      for (const std::string& damaged : {flipped, bytes.substr(0, at), bytes + bytes.substr(at)}) {
        const std::string path = folder.write("bad.primes", damaged);
        const Error error = error_of([&] {
          const PrimeFile file(path);
          EXPECT_EQ(file.nth(300), middle);  // an error or the truth
          file.check();
        });
        ASSERT_EQ(error.kind(), ErrorKind::bad_data) << at;
      }
    }
    std::string newer = bytes;
    newer[8] = 2;
    EXPECT_TRUE(fails(ErrorKind::bad_data, "version 2", [&] { PrimeFile(folder.write("new.primes", newer)); }));
  }
}

TEST(Files, Version1FixturesOpenAndAreWhatWeWrite) {
  const Scratch folder;
  for (const auto& [name, range] : {std::pair{"v1-bitmap.primes", Range{0, 10'000}},
                                    {"v1-gaps.primes", {1693182318740000, 1693182318750000}}}) {
    const std::string path = SIEVEKIT_FIXTURES "/" + std::string(name);
    EXPECT_EQ(PrimeFile(path).primes(range.first, range.last), oracle_primes(range));
    std::filesystem::copy_file(path, folder.path(name));
    EXPECT_TRUE(folder.read(name) == written(folder, {range.first, range.last}, "primes"));
  }
}

TEST(Files, QueriesStayInsideTheRange) {
  const Scratch folder;
  written(folder, {10, 100}, "primes");
  EXPECT_TRUE(fails(ErrorKind::not_found, "covers 10 to 100",
                    [&] { return PrimeFile(folder.path("out")).count(9, 50); }));
  const PrimeFile text(folder.write("p.txt", "11 13 17 19 23"));
  EXPECT_EQ(text.count(8, 28), 5U);
  EXPECT_TRUE(fails(ErrorKind::not_found, "covers 11 to 23", [&] { return text.count(8, 29); }));
  EXPECT_TRUE(fails(ErrorKind::not_found, "holds 5", [&] { return text.nth(6); }));
}

TEST(Files, VerifyNamesTheFirstFault) {
  const Scratch folder;
  for (const auto& fault :
       std::vector<std::pair<std::string, std::string>>{{"2 3 7 11 13", "prime 5 is missing"},
                                                        {"2 3 5 7 11", "prime 13 is missing"},
                                                        {"2 3 5 7 9 11 13", "9 is extra"},
                                                        {"2 3 5 7 11 13 17", "17 is extra: it lies outside"},
                                                        {"2 3 5 5 7 11 13", "5 is extra"},
                                                        {"2 3 7 5 11 13", "misplaced"}}) {
    EXPECT_TRUE(fails(ErrorKind::bad_data, fault.second, [&] {
      PrimeFile(folder.write("p.txt", fault.first)).verify(0, 15);
    })) << fault.first;
  }
}

TEST(TextLists, AreReadAsTheyAreFound) {
  const Scratch folder;
  using namespace std::string_view_literals;
  for (const auto text :
       {"2\n3\n5\n7\n1009"sv,
        "  The First 1,000,000 Primes (from 2 to 15,485,863)\r\n\r\n   2   3   5\r\n   7 1009\r\nend.\r\n"sv,
        "\xEF\xBB\xBFprime;\n2;3;\n\n5\t7,1009,\n"sv, "# b-file\n1 2\n2 3\n\n3 5 # third\n4 7\n5 1009\n"sv,
        "2 3\n5 7\n1009\n"sv, "n,prime\r1,\"2\"\r2,3.0\r3,5\r4,7\r5,\"1,009\"\r"sv, "[2, 3, 5, 7, 1'009]"sv,
        "\xFE\xFF\0"
        "2\0 \0"
        "3\0\r\0\n\0"
        "5\0,\0"
        "7\0 \0"
        "1\0"
        "0\0"
        "0\0"
        "9"sv}) {
    std::vector<u64> found;
    const PrimeFile file(folder.write("list", text));
    file.for_each_block(2, 1009,
                        [&](std::span<const u64> run) { found.insert(found.end(), run.begin(), run.end()); });
    EXPECT_EQ(found, (std::vector<u64>{2, 3, 5, 7, 1009})) << text;
  }
}

TEST(TextLists, WhatIsAmbiguousIsRefusedWithItsLine) {
  const Scratch folder;
  for (const auto& fault : std::vector<std::pair<std::string, std::string>>{
           {"997\n1,009\n", "line 2"},
           {"2,003\n", "line 1: '003' follows a comma"},
           {"997\n1.009\n", "line 2: '1.009' is not a plain"},
           {"2\n1.00E+18\n", "rounded"},
           {"primes = 2, 3, 5\n7\n", "line 1: 'primes' stands among"},
           {"2\n3\noops\n5\n", "line 3: 'oops'"},
           {"-2\n3\n", "line 1: '-2'"},
           {"prime\nNaN\n3\n", "line 2: 'NaN'"},
           {"2\n#DIV/0!\n5\n", "line 2: '#DIV/0!'"},
           {"prime\n\xEF\xBC\x92\n3\n", "line 2"},
           {"prime\nabout 2\n3\n", "line 2: 'about'"},
           {"2 7\n3 11\n5 13\n", "line 3"},
           {"1 2\n2 3\n3", "no prime"},
           {"2\n18446744073709551629\n", "above 2^64-1"},
           {std::string(100'000, '7'), "over 4096"},
           {"\x1F\x8B\x08", "compressed"}}) {
    EXPECT_TRUE(fails(ErrorKind::bad_data, fault.second, [&] { PrimeFile(folder.write("list", fault.first)); }))
        << fault.first.substr(0, 40);
  }
}

}  // namespace
}  // namespace sievekit::test
