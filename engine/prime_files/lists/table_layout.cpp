#include "prime_files/lists/table_layout.hpp"

#include <algorithm>
#include <numeric>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "prime_files/lists/guard.hpp"
#include "prime_files/lists/numeral.hpp"
#include "prime_files/reading/reader.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

using Rows = std::span<const TableRow>;

bool is_numeric_cell(std::string_view cell) { return read_numeral(cell).is_numeric(); }

bool is_prime_cell(std::string_view cell) {
  const Numeral numeral = read_numeral(cell);
  return numeral.is_whole() && is_prime_number(numeral.value);
}

template <class Test>
size_t count_cells(const TableRow& row, const Test& test) {
  size_t count = 0;
  for (size_t column = 0; column < row.size(); ++column) count += test(row[column]) ? 1 : 0;
  return count;
}

size_t filled_cells(const TableRow& row) {
  return count_cells(row, [](std::string_view cell) { return !cell.empty(); });
}

// What the rows of data have in one column. Words are left out, so that a damaged cell does not hide the list.
struct ColumnProfile {
  size_t numeric_cells = 0;
  size_t apparent_ascents = 0;  // going by their text, so also of those that are not whole numbers
  std::string_view last_text;
  size_t whole_numbers = 0;
  size_t ascents = 0;
  size_t steps_of_one = 0;
  u128 first = 0;
  u128 last = 0;

  void add(std::string_view text) {
    const Numeral cell = read_numeral(text);
    if (!cell.is_numeric()) return;
    ++numeric_cells;
    apparent_ascents += std::pair(text.size(), text) > std::pair(last_text.size(), last_text) ? 1 : 0;
    last_text = text;
    if (!cell.is_whole()) return;
    if (whole_numbers == 0) {
      first = cell.value;
    } else if (cell.value > last) {
      ++ascents;
      steps_of_one += cell.value == last + 1 ? 1 : 0;
    }
    last = cell.value;
    ++whole_numbers;
  }

  [[nodiscard]] bool ascends() const { return ascents + 1 == whole_numbers; }
  [[nodiscard]] bool counts_rows() const { return whole_numbers > 1 && steps_of_one + 1 == whole_numbers; }
};

class LayoutFinder {
 public:
  LayoutFinder(Rows sample, char delimiter, const Input& request, const TextInput& input)
      : sample_(sample), delimiter_(delimiter), request_(request), input_(input) {}

  TableLayout find() {
    const std::optional<size_t> named = named_column();
    if (!header_is_named_) layout_.body = first_row_of_data();
    if (body().empty()) return {.body = layout_.body};
    layout_.is_keyed = is_numeric_cell(body()[0][0]);
    if (!named) refuse_leading_zeros();
    if (!named && is_all_cells(0)) return layout_;

    profile_columns();
    const bool may_be_numbered_grid = layout_.counter == 0 && profiles_.size() > 1 + request_.pattern.members();
    if (!named && may_be_numbered_grid && is_all_cells(1)) {
      layout_.first_cell = 1;
      return layout_;
    }
    if (named) {
      layout_.columns.resize(request_.pattern.members());
      std::iota(layout_.columns.begin(), layout_.columns.end(), *named);
    } else {
      choose_columns();
      refuse_digit_groups();
    }
    return layout_;
  }

 private:
  [[nodiscard]] Rows body() const { return sample_.subspan(layout_.body); }
  [[nodiscard]] size_t header_names() const {
    return layout_.body == 0 ? 0 : filled_cells(sample_[layout_.body - 1]);
  }
  [[noreturn]] void refuse(const std::string& cause) const { input_.refuse_at(body()[0].line, cause); }

  // The column that the caller asks for. A name also shows which row is the header.
  std::optional<size_t> named_column() {
    const std::string wanted = lower_case(trim(request_.column));
    if (wanted.empty()) return std::nullopt;
    if (const Numeral number = read_numeral(wanted); number.is_whole()) {
      if (number.value == 0) reject("columns are numbered from 1");
      return static_cast<size_t>(std::min<u128>(number.value - 1, kMax32));
    }
    const auto is_wanted = [&](std::string_view cell) { return lower_case(cell) == wanted; };
    std::optional<size_t> found;
    for (size_t index = 0; index < sample_.size() && !is_numeric_cell(leading_cell(sample_[index])); ++index) {
      const TableRow& row = sample_[index];
      if (count_cells(row, is_wanted) > 1)
        input_.refuse_at(row.line,
                         formatted("two columns are named {}; give a number from 1", quote(request_.column)));
      if (found && has_number(row)) break;
      for (size_t column = 0; column < row.size(); ++column) {
        if (!is_wanted(row[column])) continue;
        found = column;
        layout_.body = index + 1;
      }
    }
    if (!found) input_.refuse_at(sample_[0].line, formatted("there is no column {}", quote(request_.column)));
    header_is_named_ = true;
    return found;
  }

  // Titles begin with a word, and may hold numbers. The header is the last row among them that holds none,
  // unless an earlier one has the name that sievekit gives the column.
  [[nodiscard]] size_t first_row_of_data() const {
    size_t body = 0;
    for (size_t index = 0; index + 1 < sample_.size() && !is_numeric_cell(leading_cell(sample_[index]));
         ++index) {
      if (has_number(sample_[index])) continue;
      const bool has_our_name =
          count_cells(sample_[index], [](std::string_view cell) { return lower_case(cell) == "prime"; }) != 0;
      if (has_our_name && sample_[index + 1].line == sample_[index].line + 1) return index + 1;
      if (has_number(sample_[index + 1])) body = index + 1;
    }
    // Columns without names may be headed by their numbers from 0.
    const bool is_numbered = leading_cell(sample_[0]) == "0" && count_cells(sample_[0], is_prime_cell) == 0;
    return is_numbered && sample_.size() > 1 ? 1 : body;
  }

  // Whether the cells from this column on make a list, row after row.
  [[nodiscard]] bool is_all_cells(size_t first_cell) const {
    const size_t members = request_.pattern.members();
    std::vector<u128> numbers;
    size_t rows = 0;
    for (const TableRow& row : body()) {
      if (!layout_.holds_data(row)) continue;
      ++rows;
      for (size_t column = first_cell; column < row.size(); ++column) {
        if (row[column].empty()) continue;
        const Numeral cell = read_numeral(row[column]);
        if (!cell.is_whole()) return false;
        numbers.push_back(cell.value);
      }
    }
    if (!layout_.holds_data(body()[0]) || numbers.empty() || !is_prime_number(numbers[0])) return false;
    // Beside a counter, columns such as p and p + 1 ascend along the rows too.
    if (first_cell != 0 && !std::ranges::all_of(numbers, is_prime_number)) return false;
    if (rows == 1 && header_names() > members) return false;  // its cells are of different kinds
    for (size_t at = 0; at + members <= numbers.size(); at += members) {
      const u128 previous = at == 0 ? 0 : numbers[at - members];
      if (!row_fault(previous, std::span(numbers).subspan(at, members), request_.pattern).empty()) return false;
    }
    return true;
  }

  void profile_columns() {
    for (const TableRow& row : body()) {
      const bool begins_with_word = !row[0].empty() && !is_numeric_cell(row[0]);
      if (!has_number(row) || (layout_.is_keyed && begins_with_word)) continue;
      ++rows_of_data_;
      profiles_.resize(std::max(profiles_.size(), row.size()));
      for (size_t column = 0; column < row.size(); ++column) profiles_[column].add(row[column]);
    }
    const auto counter = std::ranges::find_if(profiles_, &ColumnProfile::counts_rows);
    if (counter != profiles_.end()) layout_.counter = counter - profiles_.begin();
  }

  template <class Test>
  [[nodiscard]] std::vector<size_t> columns_that(const Test& test) const {
    std::vector<size_t> columns;
    for (size_t column = 0; column < profiles_.size(); ++column) {
      if (test(profiles_[column])) columns.push_back(column);
    }
    return columns;
  }

  void choose_columns() {
    std::vector<size_t>& columns = layout_.columns;
    columns = columns_that([&](const ColumnProfile& column) {
      if (rows_of_data_ == 1) return column.whole_numbers == 1 && is_prime_number(column.first);
      return 2 * column.whole_numbers > rows_of_data_ && column.ascends() && !column.counts_rows();
    });
    if (columns.empty())  // 2 and 3 are the one list that counts its own rows
      columns = columns_that([](const ColumnProfile& column) {
        return column.first == 2 && column.last == 3 && column.counts_rows();
      });
    if (columns.size() == request_.pattern.members()) return;
    if (columns.size() > 1)
      refuse(formatted("the columns {} could each be the list; choose one with --column", names_of(columns)));

    // No column will do. Reading the likeliest one names the line at which it fails.
    columns = columns_that([&](const ColumnProfile& column) {
      return 2 * column.numeric_cells > rows_of_data_ && !column.counts_rows();
    });
    if (columns.empty() || request_.pattern.members() > 1) refuse("no column of this table holds the list");
    columns = {
        std::ranges::max(columns, {}, [&](size_t column) { return profiles_[column].apparent_ascents; })};
  }

  [[nodiscard]] std::string names_of(const std::vector<size_t>& columns) const {
    constexpr size_t kMaxNamed = 8;
    std::string names;
    for (const size_t column : std::span(columns).first(std::min(columns.size(), kMaxNamed))) {
      names += formatted("{}{}", names.empty() ? "" : ", ", column + 1);
      if (layout_.body != 0) names += formatted(" ({})", quote(sample_[layout_.body - 1][column]));
    }
    return names;
  }

  // 2,003 is one number, unless the header has a name for each of the two cells.
  void refuse_leading_zeros() const {
    for (const TableRow& row : body()) {
      for (size_t column = 1; delimiter_ == ',' && column < row.size() && header_names() < row.size();
           ++column) {
        if (may_be_digit_group(row[column], row[column - 1])) refuse_as_ambiguous(row, column);
      }
    }
  }

  [[noreturn]] void refuse_as_ambiguous(const TableRow& row, size_t column) const {
    const std::string joined = formatted("{},{}", row[column - 1], row[column]);
    input_.refuse_at(row.line,
                     formatted("{} may be one number or two; write numbers without groups, or give --column",
                               quote(joined)));
  }

  // Without quotes, the numbers 1,009 and 1,013 look like two columns.
  void refuse_digit_groups() const {
    const size_t column = layout_.columns[0];
    if (delimiter_ != ',' || column == 0 || layout_.counter == column - 1 || header_names() >= body()[0].size())
      return;
    const std::string joined = formatted("{},{}", body()[0][column - 1], body()[0][column]);
    if (body()[0][column].size() == 3 && read_numeral(joined).is_whole())
      refuse_as_ambiguous(body()[0], column);
  }

  Rows sample_;
  char delimiter_;
  const Input& request_;
  const TextInput& input_;
  TableLayout layout_;
  bool header_is_named_ = false;
  std::vector<ColumnProfile> profiles_;
  size_t rows_of_data_ = 0;
};

}  // namespace

std::string_view leading_cell(const TableRow& row) {
  size_t column = 0;
  while (column < row.size() && row[column].empty()) ++column;
  return row[column];
}

bool has_number(const TableRow& row) { return count_cells(row, is_numeric_cell) != 0; }

bool TableLayout::holds_data(const TableRow& row) const {
  if (columns.empty()) return is_numeric_cell(leading_cell(row));
  if (is_keyed && columns[0] != 0 && !row[0].empty() && !is_numeric_cell(row[0])) return false;
  return is_numeric_cell(row[columns[0]]);
}

TableLayout find_table_layout(Rows sample, char delimiter, const Input& request, const TextInput& input) {
  return LayoutFinder(sample, delimiter, request, input).find();
}

}  // namespace sievekit::detail::inline prime_files_layer
