#include "io/rows/row_format.hpp"

#include "support/support.hpp"

namespace sievekit::test {
namespace {

using Kind = RowColumn::Kind;

std::string one_row(const RowFormat& format, std::initializer_list<WideSum> cells) {
  Bytes bytes;
  format.append(bytes, 7, cells);
  format.open(bytes.span());
  return format.header(1) + std::string(view(bytes)) + std::string(format.ending(true));
}

TEST(RowFormat, EachTextFormatPunctuatesAnyColumns) {
  const std::vector<RowColumn> columns{{"a", 9}, {"b", kMax64}, {.name = "c", .kind = Kind::four_decimals}};
  const auto row_in = [&](Format format) {
    return one_row({{format}, columns}, {u64{1}, i128{-2}, u64{30'040}});
  };
  EXPECT_EQ(row_in(Format::text), "1 -2 3.0040\n");
  EXPECT_EQ(row_in(Format::csv), "a,b,c\n1,-2,3.0040\n");
  EXPECT_EQ(row_in(Format::tsv), "a\tb\tc\n1\t-2\t3.0040\n");
  EXPECT_EQ(row_in(Format::jsonl), "{\"a\":1,\"b\":\"-2\",\"c\":3.0040}\n");
  EXPECT_EQ(row_in(Format::json), "[\n{\"a\":1,\"b\":\"-2\",\"c\":3.0040}\n]\n");
  EXPECT_EQ(one_row({{Format::bfile}, {{"a"}}}, {u64{5}}), "7 5\n");
}

TEST(RowFormat, TheSizeOfARowIsExactForItsDigits) {
  for (const Format format :
       {Format::text, Format::csv, Format::json, Format::jsonl, Format::raw64, Format::npy}) {
    for (const u128 largest : {u128{999}, kMax128}) {
      const RowFormat rows({format}, {{"p1", largest}, {"p2", largest}}, "pair");
      Bytes bytes;
      rows.append(bytes, 1, std::array{WideSum(u64{11}), WideSum(u64{101})});
      const std::string first(view(bytes));
      EXPECT_EQ(first.size(), rows.row_bytes(5)) << name_of(format);
      rows.append(bytes, 2, std::array{WideSum(u64{13}), WideSum(u64{103})});
      EXPECT_EQ(rows.first_rows(view(bytes), 1), first) << name_of(format);
    }
  }
}

TEST(RowFormat, ABoundDecidesQuotesAndSigns) {
  const auto is_quoted = [](u128 largest, Edition edition) {
    return RowFormat({.format = Format::jsonl, .edition = edition}, {{"a", largest}}).after() == "\"}\n";
  };
  EXPECT_FALSE(is_quoted(kFirstInexactInteger - 1, Edition::second));
  EXPECT_TRUE(is_quoted(kFirstInexactInteger, Edition::second));
  EXPECT_TRUE(is_quoted(1, Edition::first));

  const auto is_signed = [](u128 largest, Edition edition) {
    return RowFormat({.format = Format::npy, .edition = edition}, {{"a", 1}, {"b", largest}}).word().is_signed;
  };
  EXPECT_TRUE(is_signed(kMax64 / 2, Edition::second));
  EXPECT_FALSE(is_signed(kMax64 / 2 + 1, Edition::second));
  EXPECT_FALSE(is_signed(1, Edition::first));
}

TEST(RowFormat, AnArrayRefusesWhatItsWordsCannotHold) {
  const RowFormat format({Format::npy}, {{"a", 1}});
  EXPECT_TRUE(fails(ErrorKind::overflow, "array of int64", [&] { one_row(format, {kMax64}); }));
}

}  // namespace
}  // namespace sievekit::test
