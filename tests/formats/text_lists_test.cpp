#include "formats/input/plain_lines.hpp"
#include "sievekit/files.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(TextLists, AreReadAsTheyAreFound) {
  const Scratch folder;
  using namespace std::string_view_literals;
  for (const auto text :
       {"2\n3\n5\n7\n1009"sv,
        "  The First 1,000,000 Primes (from 2 to 15,485,863)\r\n\r\n   2   3   5\r\n   7 1009\r\nend.\r\n"sv,
        "\xEF\xBB\xBFprime;\n2;3;\n\n5\t7,1009,\n"sv,
        "# b-file\n1 2\n2 3\n\n3 5 # third\n4 7\n5 1009\n"sv,
        "2 3\n5 7\n1009\n"sv,
        "n,prime\r1,\"2\"\r2,3.0\r3,5\r4,7\r5,\"1,009\"\r"sv,
        "[2, 3, 5, 7, 1'009]"sv,
        "primes = [2,\n  3, 5, 7, 1009,\n]\n"sv,
        "primes=2,3\n5 7 1009"sv,
        "p = 2, 3, 5\n7\n1009"sv,
        "/* 3 of (c) 2003 */\n#include <stdint.h>\nconst uint32_t p[5] = {2u, 3u, // two\n 5u, 0x7, 1009UL};"sv,
        "const P: [u32; 5] = [2, 3, 5, 7, 1_009];"sv,
        "int p[5]{2, 3, 5, 7, 1009};"sv,
        "export const p = [2n, 3n, 5n, 7n, 1009n];"sv,
        "%1 = [2, 3, 5, 7, 1009]"sv,
        "c(2, 3,\n5, 7, 1009)"sv,
        "{\"count\":2,\"primes\":[2,3,5,7,1009]}"sv,
        "n p gap\n1 2 -\n2 3 1\n3 5 2\n4 7 2\n5 1009 4\n"sv,
        "  p gap\n0 2 NaN\n1 3 1.0\n2 5 2.0\n3 7 2.0\n4 1009 4.0\n"sv,
        "p,gap\n2,\n3,1\n5,2\n7,2\n1009,4\n"sv,
        ",n\n0,2\n2,3\n4,5\n6,7\n1008,1009\n"sv,
        "c(2L, 3L, 5L,\n7L, 1009L)"sv,
        " [1] 2 3 5\n [4] 7 1009\n"sv,
        "array([   2,    3,    5,    7, 1009], dtype=uint64)"sv,
        "[np.int64(2), np.int64(3), np.int64(5), np.int64(7), np.int64(1009)]"sv,
        "{\"count\": 5, \"primes\": [2, 3, 5, 7, 1009], \"limit\": 1010}"sv,
        "{\n \"count\": 5,\n \"list\": [\n  2,\n  3,\n 5,\n 7,\n 1009\n ],\n \"seed\": 7919\n}"sv,
        "['2', '3', '5', '7', '1009']"sv,
        "2.000000e+00\n3.0\n5.000\n7E0\n1.009E+03\n"sv,
        "Took 0.2 s\nFound: 2, 3, 5, 7, 1009\n5 primes in 0.02 s\n"sv,
        ",0\n0,2\n1,3\n2,5\n3,7\n4,1009\n"sv,
        ",prime,gap,kind\n0,2,,even prime\n1,3,1.0,odd\n2,5,2.0,odd\n3,7,2.0,odd\n4,1009,NaN,odd\n"sv,
        "2\t0.69\t2\n3\t1.1\t3\n5\t1.61\t1\n7\t1.95\t3\n1009\t6.92\t1\nTotal: 5\n"sv,
        "1: 2\n2: 3\n3: 5\n4: 7\n5: 1009\n"sv,
        "2\r\n3\r\n5\r\n\x1A"
        "7\r\n1009\x1A"sv,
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
           {"2\n3\noops\n5\n", "line 3: 'oops'"},
           {"-2\n3\n", "line 1: '-2'"},
           {"prime\nNaN\n3\n", "line 2: 'NaN'"},
           {"2\n#DIV/0!\n5\n", "line 2: '#DIV/0!'"},
           {"prime\n\xEF\xBC\x92\n3\n", "line 2"},
           {"prime\nabout 2\n3\n", "line 2: 'about'"},
           {"2 7\n3 11\n5 13\n", "--column"},
           {"1 2\n2 3\n3", "no prime"},
           {"the prime 2\n3\n5\n", "line 1: 'the' stands beside the prime 2"},
           {"2\n3\nand then 5 came\n", "line 3"},
           {"2\n3\np5\n", "line 3"},
           {"n,prime\n1,x2\n2,3\n3,5\n4,7\n", "line 2"},
           {"1 2 even\n2 3\n3 5\n4 7\n", "line 1"},
           {"p,twin\n1009?,no\n1013,no\n1019,yes\n", "line 2"},
           {"n,prime\n1,NaN\n2,3\n", "line 2: 'NaN'"},
           {"[\n 2, 3, 5,\n ... 38 more items\n]", "left out"},
           {"Found: 211\nFound: 223\nFound: 227\n", "line 1: there are digits"},
           {"{\"a\": 211, \"b\": 223}", "line 1"},
           {"<html><h1>404 Not Found</h1></html>", "no list"},
           {"a = [2, 3, 5]\nb = [101, 103, 107]\n", "line 2"},
           {"array([2, 3, 5, ..., 89, 97])", "'...'"},
           {" [1] 2 3 5\n [5] 11 13\n", "line 2: this line should begin with [4]"},
           {"n,prime,sum\n1,2,2\n2,3,5\n3,5,10\n", "2 ('prime'), 3 ('sum')"},
           {"n,prime,gap\n1,2,1\n2,3,2\n3,5,2\n5,11,2\n", "line 5: row 5 follows row 3"},
           {"1,2,x\n2,3,y\n3,,z\n4,7,w\n", "line 3"},
           {"10,103\n10,111\n10,133\n", "--column"},
           {"2 3\n5 7\n1 13\n", "line 3"},
           {"3 5\n5 7\n11 13\n", "--tuplet"},
           {"9.007199254740997000e+15\n", "rounded"},
           {"2\n1\x1A"
            "3\n",
            "line 2"},
           {"2\n1\xEF\xBB\xBF"
            "3\n",
            "line 2"},
           {"2 3 /* 5\n", "never ends"},
           {std::string("\2\0\0\0\3\0\0\0", 8), "--from u32"},
           {"2\n18446744073709551629\n", "above 2^64-1"},
           {std::string(100'000, '7'), "over 4096"}}) {
    EXPECT_TRUE(fails(ErrorKind::bad_data, fault.second, [&] { PrimeFile(folder.write("list", fault.first)); }))
        << fault.first.substr(0, 40);
  }
  // Its kind depends on whether this build can unpack at all.
  const Error packed = error_of([&] { PrimeFile(folder.write("list", "\x1F\x8B\x08")); });
  EXPECT_NE(std::string(packed.what()).find("compressed"), std::string::npos);
}

TEST(TextLists, ANamedColumnIsTaken) {
  const Scratch folder;
  const std::string path = folder.write("p.csv", "Prime;Next prime\n2;3\n3;5\n5;7\n7;11\n");
  EXPECT_EQ(PrimeFile::open(path, {.column = "next PRIME"}).info().last, 11U);
  EXPECT_EQ(PrimeFile::open(path, {.column = "1"}).info().last, 7U);
  EXPECT_TRUE(fails(ErrorKind::bad_data, "no column 'gap'", [&] { PrimeFile::open(path, {.column = "gap"}); }));
}

TEST(TextLists, MatchesAreReadAsTheyAreWritten) {
  const Scratch folder;
  for (const char* text :
       {"(3, 5)\n(5, 7)\n(11, 13)\n", "3 - 5\n5-7\n11 - 13", "array([[ 3,  5],\n [ 5,  7],\n [11, 13]])",
        "twins = [(3, 5), (5, 7),\n (11, 13)]", "Twin primes\n3,5\n5,7\n11,13\n3 pairs"}) {
    const PrimeFile file = PrimeFile::open(folder.write("twins", text), {.pattern = Pattern::tuplet(2)});
    EXPECT_EQ(file.primes(0, 15), (std::vector<u64>{3, 5, 5, 7, 11, 13})) << text;
  }
  EXPECT_EQ(
      PrimeFile::open(folder.write("sexy", "t = [(5, 11), (7, 13), (11, 17), (13, 19), (17, 23), (23, 29)]"),
                      {.pattern = Pattern({0, 6})})
          .info()
          .count,
      6U);
  for (const char* text : {"3 5\n5 7\n11\n", "3 5\n5 7\n7 11\n"}) {
    EXPECT_TRUE(fails(ErrorKind::bad_data, "line 3",
                      [&] { PrimeFile::open(folder.write("twins", text), {.pattern = Pattern::tuplet(2)}); }));
  }
}

TEST(TextLists, PlainLinesAreParsedUpToTheFirstFault) {
  Random random(26);
  for (int round = 0; round < rounds(3000); ++round) {
    u64 power = 1;
    for (u64 digits = random.between(0, 19); digits != 0; --digits) power *= 10;
    std::vector<u64> numbers{
        1 + random.pick({random.magnitude(kMax64 - 9000), saturating_sub(power, 500), kMax64 - 9000})};
    while (numbers.size() < 40) numbers.push_back(numbers.back() + random.between(1, 200));
    const size_t good = random.between(0, numbers.size());
    std::string text;
    size_t size = 0;
    for (size_t i = 0; i < numbers.size(); size = i++ < good ? text.size() : size) {
      std::string line = std::to_string(numbers[i]) + "\n";
      if (i == good) line[random.between(0, line.size() - 1)] = random.pick({'/', ':', ' ', '\xB5', '\0'});
      text += line;
    }
    Appender<u64> found;
    ASSERT_EQ(parse_plain_lines(text, 0, found), size) << text;
    ASSERT_TRUE(std::ranges::equal(found.span(), std::span(numbers).first(good))) << text;
  }
}

TEST(TextLists, AFaultFarIntoALongListHasItsLine) {
  const Scratch folder;
  for (const char* ending : {"\n", "\r\n"}) {
    std::string text;
    for (const u64 prime : primes(0, 3'000'000))
      text += std::to_string(prime == 2'750'159 ? 275'015 : prime) + ending;
    EXPECT_TRUE(fails(ErrorKind::bad_data, "line 200000: 275015 comes after",
                      [&] { PrimeFile(folder.write("p", text)); }));
  }
}

}  // namespace
}  // namespace sievekit::test
