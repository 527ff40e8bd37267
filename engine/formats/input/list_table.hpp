// A list that is one column of a table. A b-file is such a table.
#pragma once

#include <vector>

#include "formats/input/list_tokens.hpp"

namespace sievekit::detail {

class ListTable {
 public:
  struct Request {
    std::string column;  // its name or its number from 1, or empty
    bool is_bfile;
  };

  // Whether a table begins at the next token. `header` is the line above. Refuses a table in which more than
  // one column could be the list, unless one is named.
  static std::optional<ListTable> find(ListTokens& tokens, const std::vector<Token>& header,
                                       const Request& request);

  // Takes the line that begins at the next token, and returns its member of the list. Leaves a line that is
  // prose and no row.
  std::optional<Token> take_row(ListTokens& tokens);

  // Whether the line above the table is a damaged row, and not its header.
  [[nodiscard]] bool could_be_a_row(const std::vector<Token>& line) const;

  // Whether the line that begins at the next token is a row with a member above this one.
  bool is_at_member(ListTokens& tokens, u64 above) const;

  // Of the column that counts the rows, if there is one.
  [[nodiscard]] std::optional<u64> first_index() const { return first_index_; }

 private:
  // Where the tokens of a line lie among those ahead.
  struct Row {
    size_t first;
    size_t size;
    size_t separators;
  };
  struct Column {
    size_t place;  // among the first row's tokens
    size_t cell;
    bool alone;  // in that cell
  };

  static Row row_at(ListTokens& tokens, size_t first);
  [[nodiscard]] bool fits(const Row& row) const;
  bool is_at_row(ListTokens& tokens) const;
  const Token* token_in(ListTokens& tokens, const Row& row, const Column& column) const;
  [[nodiscard]] std::string name_of(const Column& column, const std::vector<Token>& header) const;
  Column named(const std::vector<Column>& columns, ListTokens& tokens, const std::vector<Token>& header,
               const std::string& name) const;

  Row shape_{};  // of the first row
  bool starts_with_prose_ = false;
  Column members_{};
  std::optional<Column> counter_;
  std::optional<u64> first_index_;
  u64 next_index_ = 0;
};

}  // namespace sievekit::detail
