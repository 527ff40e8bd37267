#include "prime_files/lists/table_rows.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "prime_files/lists/numeral.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

constexpr size_t kMaxPieceCells = 16384;  // as many columns as a spreadsheet has
constexpr size_t kMaxCellBytes = 256;     // of a longer cell, which is no number, only the start is kept

bool is_number_cell(std::string_view cell) {
  cell = trim(cell);
  if (cell.size() > 2 && cell.front() == '"' && cell.back() == '"') cell = cell.substr(1, cell.size() - 2);
  return read_numeral(cell).is_numeric();
}

}  // namespace

char find_delimiter(TextInput& input, char otherwise) {
  constexpr size_t kSampleBytes = size_t{32} << 10;
  const std::vector<std::string_view> lines =
      split(input.look_ahead(kSampleBytes).substr(0, kSampleBytes), '\n');
  char best = otherwise;
  i64 most_lines = 0;
  for (const char delimiter : {'\t', '|', ';', ','}) {  // beside the others, a comma may be a decimal one
    const i64 fitting_lines = std::ranges::count_if(lines, [&](std::string_view line) {
      const std::vector<std::string_view> cells = split(line, delimiter);
      return cells.size() > 1 && std::ranges::any_of(cells, is_number_cell);
    });
    if (fitting_lines > most_lines) {
      best = delimiter;
      most_lines = fitting_lines;
    }
  }
  return best;
}

// Inside quotes, two quotes stand for one.
void TableRows::read_quoted(std::string& cell) {
  const u64 opening_line = input_.line();
  cell.clear();
  input_.skip();
  for (;;) {
    const int c = input_.peek();
    if (c == TextInput::kEnd) input_.refuse_at(opening_line, "a quote opens here and never closes");
    input_.skip();
    if (c == '"') {
      if (input_.peek() != '"') return;
      input_.skip();
    }
    if (cell.size() <= kMaxCellBytes) cell += static_cast<char>(c);
  }
}

void TableRows::read_cell(TableRow& row) {
  const auto is_delimiter = [delimiter = delimiter_](char c) { return c == delimiter; };
  while (input_.peek() == ' ') input_.skip();
  std::string_view cell;
  if (input_.peek() == '"') {
    const u64 opening_line = input_.line();
    read_quoted(quoted_);
    const std::string_view rest = trim(input_.take_part(is_delimiter));
    if (!rest.empty() && input_.line() != opening_line)  // then the quote has swallowed rows
      input_.refuse_at(opening_line, "a quote opens here and does not close at the end of a cell");
    cell = quoted_.append(rest);
  } else {
    cell = input_.take_part(is_delimiter);
  }

  if (cell.size() <= kMaxCellBytes) {
    row.text += trim(cell);
  } else {
    row.text.append(cell.substr(0, kMaxCellBytes)).append("...");
    while (!input_.take_part(is_delimiter).empty()) {
    }
  }
  row.ends.push_back(row.text.size());
}

void TableRows::skip_opening_bar() {
  while (input_.peek() == ' ') input_.skip();
  if (input_.peek() == '|') input_.skip();
}

bool TableRows::read(TableRow& row) {
  row.text.clear();
  while (row.text.empty() && input_.peek() != TextInput::kEnd) {
    row.ends.clear();
    row.line = input_.line();
    if (delimiter_ == '|') skip_opening_bar();
    do {
      read_cell(row);
      row.is_cut = input_.peek() == delimiter_;
      if (input_.peek() != TextInput::kEnd) input_.skip();
    } while (row.is_cut && row.size() < kMaxPieceCells);
    const bool is_markdown_rule = delimiter_ == '|' && row.text.find_first_not_of("-:") == std::string::npos;
    if (is_markdown_rule) row.text.clear();
  }
  return !row.text.empty();
}

}  // namespace sievekit::detail::inline prime_files_layer
