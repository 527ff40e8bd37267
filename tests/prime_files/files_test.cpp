#include "sievekit/files.hpp"

#include <filesystem>

#include "prime_files/blocks/block_format.hpp"
#include "prime_files/write.hpp"
#include "sievekit/wide.hpp"
#include "support/jobs.hpp"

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
        random_setting(random, low ? random.pick({"sieve", "linear-blocked", "eratosthenes-bitset"}) : "sieve");
    SCOPED_TRACE(format + " " + std::to_string(range.first) + " to " + std::to_string(range.last) + ", " +
                 setting.describe());
    const std::string bytes = written(folder, {range.first, range.last}, format);
    const Output again{.path = folder.path("out"), .format = format, .force = true};
    {
      Job job(context_of(setting));
      plan_list(job, {range.first, range.last}, again)();
    }
    ASSERT_TRUE(folder.read("out") == bytes);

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
      if (name.ends_with(".manifest")) continue;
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
    newer[8] = 3;
    EXPECT_TRUE(fails(ErrorKind::bad_data, "version 3", [&] { PrimeFile(folder.write("new.primes", newer)); }));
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

TEST(Files, TheVersion2FixtureOpensAndIsWhatWeWrite) {
  const Scratch folder;
  const u128 first = (u128{1} << 64) - 5000;
  const u128 last = first + 10'000;
  std::vector<u128> expected;
  for (u128 n = first; n <= last; ++n) {
    if (oracle_is_wide_prime(n)) expected.push_back(n);
  }

  const std::string path = SIEVEKIT_FIXTURES "/v2-wide.primes";
  EXPECT_TRUE(wide::PrimeFile(path).primes(first, last) == expected);
  EXPECT_TRUE(fails(ErrorKind::overflow, "2^64", [&] { PrimeFile{path}; }));
  std::filesystem::copy_file(path, folder.path("old.primes"));
  wide::plan_write_primes({first, last}, {folder.path("new.primes")}).run();
  EXPECT_TRUE(folder.read("old.primes") == folder.read("new.primes"));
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

TEST(Files, ListsOfMatchesAreReadMergedAndVerified) {
  const Scratch folder;
  Random random(24);
  for (int round = 0; round < rounds(18); ++round) {
    const Pattern pattern =
        random.pick({Pattern::tuplet(2), Pattern::tuplet(3), Pattern::tuplet(4), Pattern({0, 6}),
                     Pattern().congruent(3, 4), Pattern::tuplet(2).congruent(11, 30)});
    const std::string format = std::array{"text", "csv", "json", "u32", "u64", "npy"}.at(round % 6);
    const Listing whole{random.magnitude(1000), 3'000'000, pattern};
    const Setting setting = random_setting(random);
    SCOPED_TRACE(format + " " + std::to_string(round) + ", " + setting.describe());
    std::vector<PrimeFile> parts;
    for (const u64 index : {2, 3, 1}) {
      const std::string path = folder.path("part" + std::to_string(index));
      write_primes(shard(whole, index, 3), {.path = path, .format = format, .force = true});
      parts.push_back(PrimeFile(path, {format, "", pattern}));
    }
    const Output merged{.path = folder.path("merged"), .format = format, .force = true};
    PrimeFile::merge(parts, merged, setting.options);
    ASSERT_TRUE(folder.read("merged") == written(folder, whole, format));
    const PrimeFile file = PrimeFile(merged.path, {format, "", pattern});
    file.verify(whole.start, whole.stop, setting.options);
    const u64 start = random.between(1000, 2'000'000);
    ASSERT_EQ(file.primes(start, start + 100'000), matches(pattern, start, start + 100'000));
    EXPECT_TRUE(fails(ErrorKind::bad_data, "is missing",
                      [&] { file.verify(whole.start, 4'000'000, setting.options); }));
    EXPECT_TRUE(fails(ErrorKind::bad_data, "gap", [&] { PrimeFile::merge(std::span(parts).last(2), merged); }));
  }
  std::string text = written(folder, {0, 100'000, Pattern::tuplet(2)}, "text");
  text.insert(text.find("99989 99991"), "99971 99973\n");  // beyond those that are tested on opening
  const PrimeFile false_twins(folder.write("p.txt", text), {.pattern = Pattern::tuplet(2)});
  EXPECT_TRUE(fails(ErrorKind::bad_data, "99971 is extra", [&] { false_twins.verify(0, 100'000); }));
}

TEST(Files, OnlyAllThePrimesOfARangeBecomeAPrimesFile) {
  const Scratch folder;
  for (const auto& fault : std::vector<std::pair<std::string, std::string>>{
           {"47 49 53", "49 is extra"}, {"103 109", "107 is missing"}, {"2 5 7 11", "3 is missing"}}) {
    EXPECT_TRUE(fails(ErrorKind::bad_data, fault.second, [&] {
      const PrimeFile file(folder.write("p.txt", fault.first));
      PrimeFile::merge({&file, 1}, {.path = folder.path("p.primes")});
    }));
    EXPECT_EQ(folder.names().size(), 1U);
  }
}

TEST(Files, ATextThatChangesAfterItIsOpenedIsNotMisread) {
  const Scratch folder;
  const std::string text = written(folder, {0, 2'000'000}, "text");
  const PrimeFile file(folder.path("out"));
  folder.write("out", text.substr(0, text.size() / 2));
  EXPECT_TRUE(fails(ErrorKind::bad_data, "has changed", [&] {
    PrimeFile::merge({&file, 1}, {.path = folder.path("p.u64")});
  }));
  EXPECT_EQ(folder.names().size(), 1U);
}

TEST(Files, ExtendingGivesTheBytesOfAFreshRun) {
  const Scratch folder;
  Random random(25);
  for (const std::string& format : kFormats) {
    const u64 start = next_prime(random.magnitude(format == "u32" ? 1'000'000 : u64{1} << 50));
    const u64 middle = start + random.between(1000, 1'500'000);
    const u64 stop = middle + random.between(1, 1'500'000);
    const auto first_index = format == "bfile" ? std::optional<u64>(26) : std::nullopt;
    const std::string path = folder.path("grown");
    write_primes({start, middle}, {.path = path, .format = format, .force = true, .first_index = first_index});
    write_primes({start, stop},
                 {.path = folder.path("fresh"), .format = format, .force = true, .first_index = first_index});
    PrimeFile(path, format).extend(stop, random_setting(random).options);
    EXPECT_TRUE(folder.read("grown") == folder.read("fresh")) << format;
  }
  EXPECT_TRUE(fails(ErrorKind::bad_data, "not laid out",
                    [&] { PrimeFile(folder.write("own.csv", "#mine\n2\n3\n")).extend(9); }));
  for (const char* text : {"My primes\n2\n3\n5\n", "3\n7\n11\n"}) {
    EXPECT_EQ(error_of([&] { PrimeFile(folder.write("own.txt", text)).extend(100); }).kind(),
              ErrorKind::bad_data);
    EXPECT_EQ(folder.read("own.txt"), text);
  }
}

TEST(Files, NeighboursAreAnsweredOnlyWhereTheFileKnows) {
  const Scratch folder;
  const PrimeFile file(folder.write("p.txt", "89 97 101 103"));
  EXPECT_EQ(file.next_prime(83), 89U);
  EXPECT_EQ(file.next_prime(97), 101U);
  EXPECT_EQ(file.prev_prime(107), 103U);
  EXPECT_TRUE(file.is_prime(97) && !file.is_prime(91) && !file.is_prime(105));
  EXPECT_TRUE(fails(ErrorKind::not_found, "cannot answer", [&] { return file.next_prime(82); }));
  EXPECT_TRUE(fails(ErrorKind::not_found, "cannot answer", [&] { return file.prev_prime(108); }));
  EXPECT_TRUE(fails(ErrorKind::not_found, "cannot answer", [&] { return file.is_prime(107); }));
  EXPECT_TRUE(fails(ErrorKind::not_found, "no prime after", [&] { return file.next_prime(103); }));
}

}  // namespace
}  // namespace sievekit::test
