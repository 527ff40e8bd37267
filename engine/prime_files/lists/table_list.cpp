// The reader of tables. It learns the layout from the first rows, and then holds every row to it.
#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/rows/prime_rows.hpp"
#include "prime_files/lists/builder.hpp"
#include "prime_files/lists/numeral.hpp"
#include "prime_files/lists/readers.hpp"
#include "prime_files/lists/table_layout.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

// Enough that no column ascends by chance.
constexpr size_t kMaxSampleRows = 1000;
constexpr size_t kMaxSampleCells = 32768;

class TableReader {
 public:
  TableReader(TextInput& input, const Input& request, ListStore& store)
      : input_(input),
        request_(request),
        delimiter_(find_delimiter(input, expects_columns(request) ? ' ' : ',')),
        rows_(input, delimiter_),
        list_(input, request.pattern, store, "remove the line") {}

  ListFindings read() {
    const std::vector<TableRow> sample = read_sample();
    if (std::ranges::none_of(sample, has_number)) {
      require_empty_table(sample);
      return {Format::csv};
    }
    layout_ = find_table_layout(sample, delimiter_, request_, input_);
    for (size_t index = 0; index < sample.size(); ++index) {
      if (index + 1 < layout_.body) take_title(sample[index]);
      if (index + 1 == layout_.body) take_header(sample[index]);
      if (index >= layout_.body) take_row(sample[index]);
    }
    const bool may_have_plain_lines =
        layout_.columns.empty() ? layout_.first_cell == 0 : layout_.columns[0] == 0;
    for (TableRow row; rows_.read(row);) {
      take_row(row);
      if (may_have_plain_lines && !first_remark_ && !row.is_cut) list_.take_plain_lines();
    }
    list_.finish();
    return {Format::csv, lines_passed_over_};
  }

 private:
  struct Remark {
    u64 line;
    std::string fault;  // why it is no row of data
  };

  // Then spaces will do for a delimiter, if there is no other.
  static bool expects_columns(const Input& request) {
    return !request.column.empty() || request.pattern.members() > 1;
  }

  std::vector<TableRow> read_sample() {
    std::vector<TableRow> sample;
    size_t cells = 0;
    for (TableRow row; sample.size() < kMaxSampleRows && cells < kMaxSampleCells && rows_.read(row);) {
      cells += row.size();
      sample.push_back(row);
    }
    return sample;
  }

  [[nodiscard]] bool is_our_header(const TableRow& row) const {
    const RowFormat ours = prime_row_format({Format::csv}, request_.pattern.members(), 0);
    std::string names;
    for (const RowColumn& column : ours.columns()) names += column.name;
    std::string own = row.text;
    std::erase_if(own, [](char c) {
      return c == ',' || c == '\t';
    });  // without a row of numbers, the delimiter has not shown
    return own == names;
  }

  // A table without numbers is an empty list only if it is a header and nothing more.
  void require_empty_table(std::span<const TableRow> sample) const {
    if (sample.empty() || (sample.size() == 1 && (!has_digit(sample[0].text) || is_our_header(sample[0]))))
      return;
    input_.refuse_at(sample[0].line, formatted("{}, and no other cell of this table is",
                                               numeral_fault(leading_cell(sample[0]))));
  }

  void pass_over(const TableRow& row) {
    for (size_t column = 0; column < row.size(); ++column) list_.guard().note(row[column], row.line);
    ++lines_passed_over_;
  }

  // A prime in the list's column shows that what was taken for the header is a damaged row.
  void take_title(const TableRow& row) {
    for (const size_t column : layout_.columns) {
      const Numeral cell = read_numeral(row[column]);
      if (cell.is_whole() && is_prime_number(cell.value))
        input_.refuse_at(row.line,
                         formatted("the prime {} stands above a row of words; remove the line that is no "
                                   "part of the table",
                                   cell.value));
    }
    pass_over(row);
  }

  void take_header(const TableRow& row) {
    if (is_our_header(row) || !request_.column.empty()) return;
    for (size_t column = 0; column < row.size(); ++column) {
      if (layout_.columns.empty() || std::ranges::count(layout_.columns, column) != 0)
        list_.guard().note(row[column], row.line, true);
    }
  }

  void add_cell(std::string_view cell, u64 line) {
    const Numeral numeral = read_numeral(cell);
    if (!numeral.is_whole()) input_.refuse_at(line, numeral_fault(cell));
    list_.add(numeral.value, line);
  }

  void take_row(const TableRow& row) {
    if (!layout_.holds_data(row)) return take_remark(row);
    if (first_remark_)
      input_.refuse_at(first_remark_->line, first_remark_->fault + ", and the list goes on after it");
    if (row.is_cut && !layout_.columns.empty())
      input_.refuse_at(row.line, "this row has too many cells for a table");
    for (const size_t column : layout_.columns) add_cell(row[column], row.line);
    for (size_t column = layout_.first_cell; layout_.columns.empty() && column < row.size(); ++column) {
      if (!row[column].empty()) add_cell(row[column], row.line);
    }
  }

  void take_remark(const TableRow& row) {
    std::string_view cell = layout_.columns.empty() ? leading_cell(row) : row[layout_.columns[0]];
    if (read_numeral(cell).is_numeric()) cell = row[0];  // the word that makes this a remark
    const std::string fault = cell.empty() ? "the list's cell is empty" : numeral_fault(cell);
    const bool is_counted = layout_.counter && read_numeral(row[*layout_.counter]).is_whole();
    if (list_.is_empty() || (is_counted && read_numeral(leading_cell(row)).is_whole()))
      input_.refuse_at(row.line, fault);
    list_.guard().refuse_if_damaged_row(cell, row.line);
    if (!first_remark_) first_remark_ = {row.line, fault};
    pass_over(row);
  }

  TextInput& input_;
  const Input& request_;
  char delimiter_;
  TableRows rows_;
  ListBuilder list_;
  TableLayout layout_;
  std::optional<Remark> first_remark_;
  u64 lines_passed_over_ = 0;
};

}  // namespace

ListFindings read_table_list(TextInput& input, const Input& request, ListStore& store) {
  return TableReader(input, request, store).read();
}

}  // namespace sievekit::detail::inline prime_files_layer
