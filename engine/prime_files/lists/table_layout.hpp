// Finds, from the first rows of a table, where its data begin and which cells hold the list.
#pragma once

#include <optional>

#include "prime_files/lists/table_rows.hpp"
#include "sievekit/files.hpp"

namespace sievekit::detail::inline prime_files_layer {

struct TableLayout {
  size_t body = 0;                  // the first row of data; the one before it is the header
  std::vector<size_t> columns{};    // one for each member of a row; none if the list is all the cells
  size_t first_cell = 0;            // then, of each row
  std::optional<size_t> counter{};  // a column that counts the rows
  bool is_keyed = false;  // rows of data begin with a number, so one that begins with a word is a remark

  [[nodiscard]] bool holds_data(const TableRow& row) const;
};

// `sample` has at least one row.
TableLayout find_table_layout(std::span<const TableRow> sample, char delimiter, const Input& request,
                              const TextInput& input);

// The first cell that is not empty.
std::string_view leading_cell(const TableRow& row);

bool has_number(const TableRow& row);

}  // namespace sievekit::detail::inline prime_files_layer
