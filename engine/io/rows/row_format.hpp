// How rows of named, typed columns look in each format: the header, the punctuation and the size. This is the
// only code that knows. The loops that turn primes, tables and factors into digits ask it for their
// punctuation.
#pragma once

#include <vector>

#include "io/output/sink.hpp"
#include "io/rows/npy.hpp"
#include "machine/buffer.hpp"

namespace sievekit::detail::inline io_layer {

// Many readers of JSON round integers from here on, so those are written as strings.
inline constexpr u64 kFirstInexactInteger = u64{1} << 53;

struct RowColumn {
  enum class Kind {
    integer,
    position,       // it counts the rows, so an array leaves it out; two of them are its axes
    four_decimals,  // it is given in ten-thousandths
    list,           // of integers
  };

  std::string name;
  u128 largest = kMax128;  // a bound on the size of its values, which is the same for all shards of the job
  Kind kind = Kind::integer;
  WordType type{};
};

class RowFormat {
 public:
  // With an `array_key`, JSON has the columns as one array under that key.
  RowFormat(Form form, std::vector<RowColumn> columns, std::string_view array_key = {});

  [[nodiscard]] const Form& form() const { return form_; }
  [[nodiscard]] Format format() const { return form_.format; }
  [[nodiscard]] const std::vector<RowColumn>& columns() const { return columns_; }

  // What stands before each cell of a text row, and after the last.
  [[nodiscard]] std::string_view before(size_t column) const { return punctuation_[column]; }
  [[nodiscard]] std::string_view after() const { return punctuation_.back(); }

  // What stands around each item in a cell of the kind `list`.
  struct ItemPunctuation {
    std::string_view before_first;
    std::string_view before_next;
    std::string_view after;
  };
  [[nodiscard]] ItemPunctuation items(size_t column) const;

  // A b-file of one column has each row's index, and a space, in front.
  [[nodiscard]] bool is_numbered() const { return format() == Format::bfile && columns_.size() == 1; }

  // The type of every cell in a binary format.
  [[nodiscard]] WordType word() const { return word_; }

  // A user's text as a cell, in quotes where the format needs them.
  [[nodiscard]] std::string text_cell(std::string_view text) const;

  // The size of a row whose cells, and any index, have so many characters together.
  [[nodiscard]] u64 row_bytes(u64 digits) const;

  // `job` is without its format. The number of rows is exact if a column counts them, and otherwise an
  // estimate.
  [[nodiscard]] Layout layout(const std::string& job, u64 rows, u64 digits) const;

  [[nodiscard]] std::string header(u64 rows) const;

  // In a JSON array each row begins with the comma after the row before it. This mends the first row, and
  // `ending` follows the last.
  void open(std::span<char> first_rows) const;
  [[nodiscard]] std::string_view ending(bool has_rows) const;

  // The first `count` of some whole rows.
  [[nodiscard]] std::string_view first_rows(std::string_view rows, u64 count) const;

  // Appends a row without lists or positions. Cells beyond the columns are left out.
  void append(Bytes& bytes, u64 index, std::span<const WideSum> cells) const;

  // Appends a row that the caller has spelled out: a line of text, or an object of JSON.
  void append_line(Bytes& bytes, std::string_view line) const;

 private:
  [[nodiscard]] bool is_quoted(const RowColumn& column) const;
  [[nodiscard]] size_t positions() const;
  [[nodiscard]] size_t words_in_row() const { return columns_.size() - positions(); }
  [[nodiscard]] WordType choose_word() const;
  void punctuate_text();
  void punctuate_object();
  void punctuate_array(std::string_view key);
  char* put_word(char* out, const WideSum& number) const;

  Form form_;
  std::vector<RowColumn> columns_;
  std::string_view row_opening_;
  std::string_view row_ending_ = "\n";
  std::vector<std::string> punctuation_;
  u64 punctuation_bytes_ = 0;
  WordType word_;
};

// Text in CSV's quotes. A ' precedes any that a spreadsheet would take for a formula.
std::string quoted_cell(std::string_view text);

// The same among words that spaces set apart.
std::string quoted_if_spaced(std::string_view text);

// The characters of a number.
inline u64 digits_in(u128 number) { return to_string(number).size(); }

}  // namespace sievekit::detail::inline io_layer
