#include "prime_files/lists/plain_lines.hpp"
#include "sievekit/files.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

using Texts = std::initializer_list<std::string_view>;
using Faults = std::initializer_list<std::pair<std::string, std::string>>;

const std::vector<u64> kList{991, 997, 1009, 1013, 1019};

std::vector<u64> list_in(const std::string& name, std::string_view text, const Input& input = {}) {
  const Scratch folder;
  const PrimeFile file = PrimeFile(folder.write(name, text), input);
  return file.primes(file.info().start, file.info().stop);
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a long sample is cut into several literals
void expect_read(const std::string& name, Texts texts, const std::vector<u64>& list = kList,
                 const Input& input = {}) {
  for (const std::string_view text : texts) {
    try {
      EXPECT_EQ(list_in(name, text, input), list) << text;
    } catch (const Error& error) {
      ADD_FAILURE() << error.what() << "\n" << text;
    }
  }
}

void expect_refused(const std::string& name, Faults faults, const Input& input = {}) {
  for (const auto& fault : faults)
    EXPECT_TRUE(fails(ErrorKind::bad_data, fault.second, [&] { list_in(name, fault.first, input); }))
        << fault.first.substr(0, 60);
}

std::string utf16(std::string_view ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

TEST(PlainLists, NumbersAreReadWithAnySeparators) {
  expect_read("list", {"991\n997\n1009\n1013\n1019", "991\r997\r1009\r\n1013\r\n\r\n1019\r",
                       "991;997|1009\t1013, 1019,\n",
                       "\xEF\xBB\xBF"
                       "991\xC2\xA0"
                       "997\n1009\n\xEF\xBB\xBF"
                       "1013\n1019\x1A",
                       "0991 0997\n1009 1013\n1019", "9.91e+02\n997.0\n1.009E3\n1013.\n1.019000e+03\n",
                       "\"991\" '997' 1_009 1'013 0x3FB", utf16("991 997\r\n1009 1013 1019\r\n", true),
                       utf16("991\n997\n1009\n1013\n1019\n", false)});
}

TEST(Lists, TheFirstThousandMembersMustBePrime) {
  expect_refused("flags.csv",
                 {{"n,is_prime\n3,1\n5,1\n7,1\n9,0\n11,1", "line 5: 9 is extra: it is not prime"}});
  expect_refused("odd.txt", {{"3\n5\n7\n9\n11\n13\n", "line 4: 9 is extra: it is not prime"}});
  expect_refused("odd.json", {{"[3, 5, 7, 9, 11]", "9 is extra: it is not prime"}});
  expect_refused("odd.u32", {{std::string("\7\0\0\0\11\0\0\0\13\0\0\0", 12), "item 2: 9 is extra"}});
}

TEST(Lists, ALeadingZeroAfterACommaIsAGroupOfDigits) {
  expect_refused("p.csv", {{"2,003", "'2,003' may be one number or two"},
                           {"prime\n2,003\n3,001\n5,003", "'2,003' may be one number or two"}});
  expect_refused("p.txt", {{"2,003", "may be a group"}});
  expect_read("p.csv", {"002,003\n005,007", "prime,code\n2,003\n3,001\n5,003\n7,001"}, {2, 3, 5, 7});
}

TEST(Lists, AGridMayNumberItsRows) {
  expect_read("p.csv", {"1,991,997\n2,1009,1013\n3,1019", "row;a;b;c\n0;991;997;1009\n1;1013;1019;"});
  expect_refused("p.csv", {{"1,5,6\n2,7,8\n3,11,12", "choose one with --column"}});
}

TEST(Lists, ABFileOfMatchesHasTheirFirstMembers) {
  const Input twins{.pattern = Pattern::tuplet(2)};
  expect_read("b", {"1 3\n2 5\n3 11", "# Twins\n7 3\n8 5\n9 11", "3 5\n5 7\n11 13"}, {3, 5, 5, 7, 11, 13},
              twins);
  expect_read("b", {"1 5\n2 7"}, {5, 7, 11, 7, 11, 13}, {.pattern = Pattern::tuplet(3)});
  expect_read("b", {"2 5\n3 7", "1 2\n2 3"}, {2, 5, 3, 7},
              {.pattern = Pattern::with_forms(parse_forms("2n+1"))});
  expect_refused("b", {{"1 3\n2 7", "line 2: 7 is extra: no match begins there"}}, twins);
}

TEST(Lists, AMarkdownTableHasColumns) {
  for (const char* column : {"Prime", "2"}) {
    expect_read("p.md",
                {"# Title\n\n| n | prime |\n|---|--:|\n| 1 | 2 |\n| 2 | 3 |\n| 3 | 5 |\n\nThe end",
                 "n | prime\n:-: | -\n1 | 2\n2 | 3\n3 | 5"},
                {2, 3, 5}, {.column = column});
  }
}

TEST(PlainLists, WordsMayStandBeforeAndAfter) {
  expect_read("list",
              {"  The 1,000 Primes (from 991 to 1,019)\r\n\r\n 991 997 1009\r\n 1013 1019\r\nend.\r\n",
               "Took 0.2 s\nUp to 1020: 991, 997, 1009\n1013, 1019\n5 primes in 0.02 s\n",
               "Limit: 1020\nCount = 5\n991 997 1009 1013 1019\nTotal: 5", "A000040\n991 997 1009 1013 1019",
               "# after 983\n991 997 # and so on\n#\n1009 1013 1019\n# 1021", "p=991,997\n1009 1013 1019"});
}

TEST(PlainLists, OneArrayIsRead) {
  expect_read(
      "list",
      {"[991, 997, 1009, 1013, 1019]", "primes = [991,\n  997, 1009, 1013, 1019,\n]\n",
       "#include <stdint.h>\nconst uint32_t p[5] =\n{991u, 997u,\n 1009UL, 1013, 1019};",
       "const P: [u32; 5] = [991_u32, 997, 1009, 1013, 1_019];", "let p = vec![991u64, 997, 1009, 1013, 1019];",
       "export const p = [991n, 997n, 1009n, 1013n, 1019n] as const;", "%1 = [991, 997, 1009, 1013, 1019]",
       "c(991L, 997L,\n1009L, 1013L, 1019L)", "[ 991  997 1009\n 1013 1019]",
       "[[991, 997], [1009, 1013], [1019]]", "array([ 991,  997, 1009, 1013, 1019],\n      dtype=uint64)",
       "[np.int64(991), np.int64(997), np.int64(1009), np.int64(1013), np.int64(1019)]"});
}

TEST(PlainLists, AFirstNumberIsACountUnlessItIsThePrimeBefore) {
  expect_read("list", {"5\n991 997 1009 1013 1019\n", "5 991 997 1009 1013 1019"});
  expect_read("list", {"4\n2\n3\n5\n7\n", "2\n3\n5\n7\n"}, {2, 3, 5, 7});
  expect_read("list", {"2\n3\n5\n", "3\n2 3 5"}, {2, 3, 5});
  expect_read("list", {"3\n7\n31\n"}, {3, 7, 31});
  expect_refused("list", {{"6\n991 997 1009\n",
                           "line 1: 6 can be neither the list's first prime nor its count, which is 3"}});
}

TEST(PlainLists, RowsOfABFileAreRead) {
  expect_read("list", {"# b-file\n167 991\n168 997\n\n169 1009 # third\n170 1013\n171 1019\nThat is all\n"});
  expect_read("list", {"26 101\n"}, {101});
  expect_read("list.bfile", {"5 11\n"}, {11});
  expect_read("list", {"11 13\n"}, {11, 13});
  expect_refused("list", {{"1 2\n2 3\n4 7\n", "line 3: row 4 follows row 2"},
                          {"1 2\n2 3\n3", "line 3: a row of a b-file"},
                          {"1 2\n2 3\n3 r\n", "line 3: a row of a b-file"},
                          {"5 11\n", "--from bfile"}});
}

TEST(PlainLists, WhatIsOutsideTheGrammarIsRefusedWithItsLine) {
  expect_refused("list", {{"997\n1,009\n", "line 2"},
                          {"2,003\n", "line 1: '003' may be a group"},
                          {"997\n1.009\n", "line 2: '1.009' is not a plain"},
                          {"2\n1.00E+18\n", "rounded"},
                          {"9.007199254740997000e+15\n", "rounded"},
                          {"2\n18446744073709551629\n", "too wide"},
                          {"2\n340282366920938463463374607431768211507\n", "above 2^128-1"},
                          {"2\n3\noops\n5\n", "line 3: 'oops'"},
                          {"2\n#DIV/0!\n5\n", "line 2: '#DIV/0!'"},
                          {"2 7\n3 11\n5 13\n7 17\n", "--column"},
                          {"3 5\n5 7\n11 13\n", "--tuplet"},
                          {"[\n 2, 3, 5,\n ... 38 more items\n]", "line 3: '...'"},
                          {"array([2, 3, 5, ..., 89, 97], shape=(1229,))", "line 1: '...'"},
                          {"[2, 3,\n5, 7,\n", "line 1: a bracket opens here and never closes"},
                          {"a = [2, 3, 5]\nb = [101, 103, 107]\n", "line 2: a second list"},
                          {"Found: 211\nFound: 223\n", "no list"},
                          {"<html><h1>404 Not Found</h1></html>", "no list"},
                          {"Not Found", "no list"},
                          {std::string("\2\0\0\0\3\0\0\0", 8), "--from u32"},
                          {utf16("2\n3\n", false).substr(2), "byte order mark"},
                          {utf16("2\n3\n", false) + "5", "middle of a UTF-16 character"},
                          {std::string(100'000, '7'), "over 4096"}});
}

TEST(ListGuard, NoMemberIsLeftInTheWordsAroundAList) {
  expect_refused("list", {{"the prime 2\n3\n5\n", "line 1: '2' holds 2, the prime just before the list"},
                          {"#define FIRST 991, 997,\n1009, 1013\n", "line 1: '997' holds 997"},
                          {"Primes: 2\n3\n5\n", "put '# ' before the line"},
                          {"-2\n3\n", "line 1: '-2'"},
                          {"2\n3\nand then 5 came\n", "line 3: '5' holds 5, the prime just after the list"},
                          {"991\n997\n1001\n", "line 3: the list ends with 1001"},
                          {"[989, 991, 997]", "line 1: the list begins with 989"}});
}

// Whichever digit of a list is overwritten, the result is an error and never a shorter list.
TEST(ListGuard, ADamagedDigitIsNeverPassedOver) {
  for (const auto& [name, text] : std::initializer_list<std::pair<std::string, std::string>>{
           {"list", "991\n997\n1009\n"},
           {"list", "991 997\n1009 1013\n1019 1021\nFound them all\n"},
           {"list", "167 991\n168 997\n169 1009\n"},
           {"list", "p = [991, 997,\n1009]"},
           {"list.csv", "991\n997\n1009\n"},
           {"list.csv", "prime,kind\n991,a\n997,b\n1009,c\n"},
           {"list.csv", "kind,prime\na,991\nb,997\nc,1009\n"},
           {"list.json", R"(["991","997","1009"])"},
           {"list.jsonl", "{\"prime\":\"991\"}\n{\"prime\":\"997\"}\n{\"prime\":\"1009\"}\n"}}) {
    for (size_t at = 0; (at = text.find_first_of("0123456789", at)) != std::string::npos; ++at) {
      std::string damaged = text;
      damaged[at] = 'r';
      EXPECT_TRUE(fails(ErrorKind::bad_data, "line", [&, &file = name] { list_in(file, damaged); })) << damaged;
    }
  }
}

TEST(ListGuard, ASpreadsheetsErrorIsNeverPassedOver) {
  for (const auto& [name, text] : std::initializer_list<std::pair<std::string, std::string>>{
           {"list", "#N/A\n997\n1009\n"},
           {"list", "991\n#N/A\n1009\n"},
           {"list", "991\n997\n#N/A\n"},
           {"list.csv", "#VALUE!\n997\n1009\n"},
           {"list.csv", "991\n997\n#REF!\n"},
           {"list.csv", "prime,kind\n#NUM!,a\n997,b\n1009,c\n"},
           {"list.csv", "kind,prime\na,991\nb,997\nc,#NAME?\n"}}) {
    EXPECT_TRUE(fails(ErrorKind::bad_data, "'#", [&, &file = name, &rows = text] { list_in(file, rows); }))
        << text;
  }
}

TEST(Tables, AreReadAsSpreadsheetsSaveThem) {
  expect_read("list.csv",
              {"prime\n991\n997\n\"1,009\"\n\"1 013\"\n1019.0\n", "991,997\n1009,1013\n1019\n",
               "0\n991\n997\n1009\n1013\n1019\n",
               "Primes near "
               "1000;\r\nLimit;1020\r\n;\r\nPrime;Log\r\n991;6,9\r\n997;6,9\r\n;\r\n1009;6,92\r\n1013;6,"
               "92\r\n1019;6,93\r\n;\r\n",
               "n\tprime\tgap\n1\t991\t\n2\t997\t6\n3\t1009\t12\n4\t1013\t4\n5\t1019\t6\nSum\t5029\t28\n",
               ",0\n0,991\n1,997\n2,1009\n3,1013\n4,1019\n",
               "page,prime\nhttp://a/b,991\n#c,997\n/* d,1009\n\"e \"\"f\"\"\",1013\n\"g\n1021,h\",1019\n",
               "991, 1\n997, 7\n1009, 9\n1013, 3\n1019, 9\n"});
  expect_read("list.csv", {"n,prime\n1,2\n2,3\n"}, {2, 3});
  expect_read("list.csv", {"n,prime,gap\n26,101,4\n"}, {101});
}

TEST(Tables, WhatIsAmbiguousIsRefused) {
  expect_refused("list.csv", {{"n,prime,sum\n1,2,2\n2,3,5\n3,5,10\n", "2 ('prime'), 3 ('sum')"},
                              {"n,prime\n5,11\n", "--column"},
                              {"Prime\nNaN\n3\n5\n", "line 2: 'NaN'"},
                              {"p\n\xEF\xBC\x92\n3\n5\n", "full-width"},
                              {"p;gap\n1.009;12\n1.013;4\n1.019;6\n", "the dot may group digits"},
                              {"n,prime\n1,NaN\n2,3\n3,5\n4,7\n", "line 2: 'NaN'"},
                              {"1,2,x\n2,3,y\n3,,z\n4,7,w\n5,11,v\n", "line 3: the list's cell is empty"},
                              {"n,prime\n1,2\n2,3\n3,5\n4,NaN\n", "line 5: 'NaN'"},
                              {"k,p\na,2\nb,oops\nc,5\nd,7\n", "line 2: the prime 2 stands above"},
                              {"prime\n2\n5\n3\n7\n", "line 4: 3 comes after 5"},
                              {"10,103\n10,111\n10,133\n", "may be one number or two"},
                              {"prime,note\n2,\"a\n3,b\n", "line 2: a quote opens here and never closes"},
                              {"prime,note\n2,\"a\n3,b\n5,\"c\n", "line 2: a quote opens here"},
                              {"404: Not Found", "line 1"},
                              {"stored elsewhere\nsize 4099\n", "line 1"}});
}

TEST(Tables, ANamedColumnIsTaken) {
  const std::string_view table = "Pairs\nPrime;Next prime\n2;3\n3;5\n5;7\n7;11\n";
  expect_read("list.csv", {table}, {3, 5, 7, 11}, {.column = "next PRIME"});
  expect_read("list", {table, "p  q\n2  3\n3  5\n5  7\n7 11\n"}, {2, 3, 5, 7}, {.column = "1"});
  expect_refused("list.csv", {{std::string(table), "no column 'gap'"}, {"gap,gap\n2,3\n", "two columns"}},
                 {.column = "gap"});
}

TEST(JsonLists, TheOneArrayOrTheRowsAreRead) {
  const Texts texts{
      R"({"count": 5, "primes": [991, 997, 1009, 1013, 1019], "tags": ["a"], "limit": 1020})",
      R"([{"prime": 991, "before": 983}, {"prime": 997}, {"prime": 1009}, {"prime": 1013}, {"prime": 1019.0}])",
      "{\"prime\":\"991\"}\r\n{\"prime\":\"997\"}\n\n{\"Prime\": "
      "1009}\n{\"prime\":\"1013\"}\n{\"prime\":\"1019\"}"};
  expect_read("list", texts);
  expect_read("list.json", texts);
  expect_read("list.json", {R"(["991", "997", "1009", "1013", "1019"])", "991\n997\n1009\n1013\n1019"});
  expect_read("list.json", {R"({"range": [983, 1021], "p": [991, 997, 1009, 1013, 1019]})"}, kList,
              {.column = "p"});
}

TEST(JsonLists, AnythingElseIsRefused) {
  expect_refused("list.json", {{R"({"a": 211, "b": 223})", "neither an array"},
                               {R"({"a": [2, 3], "b": [5, 7]})", "a second list"},
                               {R"({"first": 2, "rest": [3, 5]})", "holds 2"},
                               {"[2, 3,\n5", "line 2: the JSON does not close"},
                               {"[{\"prime\":\"2\"},\n{\"prime\":\"3\"}", "does not close"},
                               {"[2, 3]\n]", "line 2: this is not valid JSON"},
                               {"2\n3x\n", "line 2: this is not valid JSON"},
                               {"[2, null, 5]", "'null' is not a number"},
                               {"[2, 340282366920938463463374607431768211507]", "above 2^128-1"},
                               {"{\"prime\":\"2\"}\n{\"prlme\":\"3\"}\n{\"prime\":\"5\"}\n",
                                "line 2: this row has no prime"},
                               {std::string("[2, 3]\0[5]", 10), "NUL"},
                               {std::string(1000, '['), "nested too deeply"}});
}

TEST(TextLists, MatchesAreRead) {
  const Input twins{.pattern = Pattern::tuplet(2)};
  const std::vector<u64> members{3, 5, 5, 7, 11, 13};
  expect_read(
      "twins",
      {"(3, 5)\n(5, 7)\n(11, 13)\n", "3 - 5\n5-7\n11 - 13", "array([[ 3,  5],\n [ 5,  7],\n [11, 13]])",
       "twins = [(3, 5), (5, 7),\n (11, 13)]", "Twin primes\n3,5\n5,7\n11,13\n3 pairs", "3\n3 5\n5 7\n11 13\n"},
      members, twins);
  expect_read("twins.csv", {"n,p,q\n1,3,5\n2,5,7\n3,11,13\n"}, members, twins);
  expect_refused("twins",
                 {{"3 5\n5 7\n11\n", "line 3: the last match has 1 of its 2"},
                  {"3 5\n5 7\n7 11\n", "line 3"},
                  {"r1 13\n17 19\n", "line 1"}},
                 twins);
}

// Under the format's own name, and under one that says nothing, as through a pipe.
TEST(TextLists, AllThatIsWrittenIsReadBack) {
  Random random(25);
  for (int round = 0; round < rounds(400); ++round) {
    const Pattern pattern =
        random.pick({Pattern(), Pattern(), Pattern().congruent(3, 4), Pattern::tuplet(2), Pattern::tuplet(5)});
    const std::string format =
        random.pick({"text", "csv", "json", "jsonl", pattern.members() == 1 ? "bfile" : "text"});
    const u64 start = random.pick({u64{0}, random.magnitude(kMax64 - 200'000)});
    const u64 stop = start + random.magnitude(round % 20 == 0 ? 200'000 : 2000);
    std::string text;
    write_primes({start, stop, pattern},
                 {.writer = [&](std::string_view bytes) { text += bytes; }, .format = format});
    for (const std::string& name : {std::string("list"), "list." + format})
      expect_read(name, {text}, matches(pattern, start, stop), {.pattern = pattern});
  }
}

TEST(TextLists, OneEndlessLineIsRead) {
  const std::vector<u64> all = primes(0, 2'000'000);
  std::string line;
  for (const u64 prime : all) line += (line.empty() ? "" : ",") + std::to_string(prime);
  expect_read("list", {line, "p = [" + line + "]"}, all);
  expect_read("list.csv", {line}, all);
  expect_read("list.json", {"[" + line + "]"}, all);
}

TEST(TextLists, LinesThatArePassedOverAreCounted) {
  const Scratch folder;
  EXPECT_EQ(PrimeFile(folder.write("a", "Title\n\n# note\n2 3 # two\n5\nThe end\n")).info().lines_passed_over,
            3U);
  EXPECT_EQ(PrimeFile(folder.write("a.csv", "Title\nprime\n2\n3\nThe end\n")).info().lines_passed_over, 2U);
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
    const char* const ending = random.pick({"\n", "\r\n"});
    std::string text;
    size_t size = 0;
    for (size_t i = 0; i < numbers.size(); size = i++ < good ? text.size() : size) {
      std::string line = std::to_string(numbers[i]) + ending;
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

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace sievekit::test
