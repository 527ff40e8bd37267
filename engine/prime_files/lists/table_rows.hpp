// Cuts text into the rows and cells of RFC 4180, or of a Markdown table.
#pragma once

#include <vector>

#include "io/text/text_input.hpp"

namespace sievekit::detail::inline prime_files_layer {

// A row, or a piece of a very long one. Cells have lost their quotes and the spaces around them.
struct TableRow {
  std::string text;          // of all the cells
  std::vector<size_t> ends;  // of each cell in it
  u64 line = 0;
  bool is_cut = false;  // the next piece goes on with this row

  [[nodiscard]] size_t size() const { return ends.size(); }

  // Empty beyond the last cell.
  std::string_view operator[](size_t column) const {
    if (column >= size()) return {};
    const size_t start = column == 0 ? 0 : ends[column - 1];
    return {text.data() + start, ends[column] - start};
  }
};

// The one of tab, bar, semicolon and comma that sets a number apart in the most lines at the start of the
// input. If none does, it is `otherwise`.
char find_delimiter(TextInput& input, char otherwise);

class TableRows {
 public:
  // As a delimiter, a space stands for any run of spaces.
  TableRows(TextInput& input, char delimiter) : input_(input), delimiter_(delimiter) {}

  // Reads the next row that is not empty. False at the end.
  bool read(TableRow& row);

 private:
  void skip_opening_bar();
  void read_cell(TableRow& row);
  void read_quoted(std::string& cell);

  TextInput& input_;
  char delimiter_;
  std::string quoted_;
};

}  // namespace sievekit::detail::inline prime_files_layer
