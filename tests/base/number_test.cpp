#include "base/number.hpp"

#include "base/text.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Number, ReadsEverySpelling) {
  for (const char* text :
       {"1000000",   "1e6",      "1E6",       "10^6",         "10**6",   "1,000,000", "1_000_000",
        "1'000'000", "1M",       "1000k",     "0.1e7",        ".1e7",    "1e+6",      "0xF4240",
        "01000000",  "2*5e5",    " 1000000 ", "1e7 - 9e6",    "(3+7)^6", "1000000.0", "10000000e-1",
        "0.001G",    "15625<<6", "+1e6",      "2^70-2^70+1e6"}) {
    EXPECT_EQ(parse_number(text), 1'000'000U) << text;
  }
  EXPECT_EQ(parse_number("2^64-1"), kMax64);
  EXPECT_EQ(parse_number("1.8446744073709551615e19"), kMax64);
  EXPECT_EQ(parse_number("1e18+1e9"), 1'000'000'001'000'000'000U);
  EXPECT_EQ(parse_number("0e999999999"), 0U);
}

TEST(Number, HasPythonsPrecedence) {
  EXPECT_EQ(parse_number("2^3^2"), 512U);
  EXPECT_EQ(parse_number("1<<4+1"), 32U);
  EXPECT_EQ(parse_number("2+3*4^2"), 50U);
  EXPECT_EQ(parse_number("10-3-2"), 5U);
  EXPECT_EQ(parse_number("-2^2+5"), 1U);
  EXPECT_EQ(parse_number("1^1e18"), 1U);
}

TEST(Number, RefusalsNameTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{{"-5", "negative"},
                                                               {"3-4", "negative"},
                                                               {"2^-1", "negative"},
                                                               {"2.5", "whole"},
                                                               {"1e-1", "whole"},
                                                               {"1.000.000", "ambiguous"},
                                                               {"1.000", "ambiguous"},
                                                               {"1,5", "ambiguous"},
                                                               {"0,500", "ambiguous"},
                                                               {"1000,000", "ambiguous"},
                                                               {"2^64", "too large"},
                                                               {"1e999999999", "too large"},
                                                               {"9^9^9^9", "too large"},
                                                               {"1<<64", "too large"},
                                                               {"ten", "not a number"},
                                                               {"", "not a number"},
                                                               {"1 000", "not a number"},
                                                               {"1__0", "not a number"},
                                                               {"0x", "not a number"},
                                                               {"1m", "not a number"},
                                                               {"(1", "parenthesis"},
                                                               {std::string(5000, '('), "nested"},
                                                               {std::string(5000, '9'), "too large"}};
  for (const auto& refused : cases) {
    EXPECT_TRUE(fails(ErrorKind::invalid_argument, refused.second, [&] { parse_number(refused.first); }))
        << refused.first;
  }
}

TEST(Number, SizesAndLists) {
  for (const char* text : {"1572864", "1536K", "1536KiB", "1.5M", "1.5m", "1.5 MB", "3*512k"}) {
    EXPECT_EQ(parse_size(text), 1572864U) << text;
  }
  EXPECT_EQ(parse_number_list("1,100, 1e3"), (std::vector<u64>{1, 100, 1000}));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "empty", [] { parse_number_list("1,,2"); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "not a size", [] { parse_size("lots"); }));
}

}  // namespace
}  // namespace sievekit::test
