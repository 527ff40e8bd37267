#include "formats/input/list_table.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "formats/input/list_parser.hpp"

namespace sievekit::detail {
namespace {

// The kind of each column is judged from so many rows. Every later row is held to it.
constexpr size_t kSampleRows = 64;

bool counts_rows(const std::vector<u64>& values) {
  const bool is_first_primes = values.size() > 2 && values[0] == 2 && values[2] == 5;
  return values.size() > 1 ? values[1] == values[0] + 1 && !is_first_primes
                           : values.size() == 1 && values[0] <= 1;
}

bool ascends(const std::vector<u64>& values) {
  return !values.empty() && values[0] >= 2 &&
         std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

}  // namespace

ListTable::Row ListTable::row_at(ListTokens& tokens, size_t first) {
  const size_t size = tokens.line_size(first);
  return {first, size, tokens.ahead(first + size).cell};
}

// Rows agree in their separators, where cells may be empty or hold several words, or else in their words.
bool ListTable::fits(const Row& row) const {
  return row.size != 0 &&
         (row.size == shape_.size || (row.separators == shape_.separators && row.separators != 0));
}

const Token* ListTable::token_in(ListTokens& tokens, const Row& row, const Column& column) const {
  if (!column.alone || row.separators != shape_.separators || row.separators == 0)
    return row.size == shape_.size ? &tokens.ahead(row.first + column.place) : nullptr;
  const Token* found = nullptr;
  for (size_t at = row.first; at < row.first + row.size; ++at) {
    if (tokens.ahead(at).cell == column.cell && std::exchange(found, &tokens.ahead(at)) != nullptr)
      return nullptr;
  }
  return found;
}

std::string ListTable::name_of(const Column& column, const std::vector<Token>& header) const {
  std::string name;
  for (size_t place = 0; place < header.size(); ++place) {
    const Token& token = header[place];
    if (column.alone && shape_.separators != 0 ? token.cell == column.cell
                                               : place == column.place && header.size() == shape_.size)
      name += (name.empty() ? "" : " ") + (token.is_number() ? std::to_string(token.value) : token.text);
  }
  return name;
}

ListTable::Column ListTable::named(const std::vector<Column>& columns, ListTokens& tokens,
                                   const std::vector<Token>& header, const std::string& name) const {
  const auto number_of = [&](const Column& column) {
    return std::to_string(1 + (column.alone && shape_.separators != 0 ? column.cell : column.place));
  };
  std::string known;
  for (const Column& column : columns) {
    const std::string own = name_of(column, header);
    if (!name.empty() && (lower_case(own) == lower_case(name) || number_of(column) == name)) return column;
    known += formatted("{}{}{}", known.empty() ? "" : ", ", number_of(column),
                       own.empty() ? "" : formatted(" ({})", quote(own)));
  }
  tokens.refuse(tokens.ahead(0).line,
                name.empty()
                    ? formatted("the list could be in any of the columns {}; choose one with --column, or give "
                                "--tuplet or --pattern if each row is a match",
                                known)
                    : formatted("there is no column {} of numbers; choose from {}", quote(name), known));
}

std::optional<ListTable> ListTable::find(ListTokens& tokens, const std::vector<Token>& header,
                                         const Request& request) {
  ListTable table;
  const Row first = table.shape_ = row_at(tokens, 0);
  const bool is_named = !request.column.empty();
  table.starts_with_prose_ = tokens.ahead(0).is_prose();
  if (first.size < (is_named || first.separators != 0 ? 1 : 2) || first.size == ListTokens::kLongestLine)
    return std::nullopt;
  std::vector<Row> rows;
  bool has_words = false;
  u64 descents = 0;
  u64 last = 0;
  for (Row row = first; rows.size() < kSampleRows && table.fits(row);
       row = row_at(tokens, tokens.skip_empty_lines(row.first + row.size))) {
    if (tokens.ahead(row.first).is_prose() != table.starts_with_prose_) break;
    rows.push_back(row);
    for (size_t at = row.first; at < row.first + row.size; ++at) {
      const Token& token = tokens.ahead(at);
      has_words = has_words || (row.first == 0 && !token.is_number());
      if (token.is_number()) descents += token.value <= std::exchange(last, token.value) ? 1 : 0;
      if (token.is_prose() && row.first == 0 && (token.text.ends_with(':') || token.text.ends_with('=')))
        return std::nullopt;
    }
  }

  // A column is judged up to its first fault, which `take_row` will report.
  std::vector<Column> numeric;
  std::vector<Column> ascending;
  bool is_doubtful = false;
  bool has_pandas_index = false;  // whose header is empty
  for (size_t place = 0; place < first.size; ++place) {
    const size_t cell = tokens.ahead(place).cell;
    const Column column{place, cell,
                        (place == 0 || tokens.ahead(place - 1).cell != cell) &&
                            (place + 1 == first.size || tokens.ahead(place + 1).cell != cell)};
    std::vector<u64> values;
    bool may_be_grouped = header.empty();
    for (const Row& row : rows) {
      const Token* const token = table.token_in(tokens, row, column);
      if (token == nullptr || !token->is_number()) break;
      values.push_back(token->value);
      may_be_grouped = may_be_grouped && token->may_be_grouped;
    }
    const bool is_pandas_index = place == 0 && cell == 0 && !header.empty() && header[0].cell == 1;
    has_pandas_index = has_pandas_index || is_pandas_index;
    if (values.empty() || (is_pandas_index && !counts_rows(values))) continue;
    numeric.push_back(column);
    const bool is_index =
        counts_rows(values) || (place == 0 && rows.size() == 1 &&
                                (request.is_bfile || (header.size() == 2 && !is_prime_number(values[0]))));
    if (is_index && !table.counter_ &&
        (place == 0 || (values.size() > 2 && values.back() - values[0] + 1 == values.size()))) {
      table.counter_ = column;
      table.first_index_ = table.next_index_ = values[0];
    } else if (ascends(values) && (values.back() - values[0] >= values.size() || values.size() <= 2) &&
               (!has_words ||
                (values.size() > 1 && (column.alone || table.counter_) && is_prime_number(values[0])))) {
      ascending.push_back(column);
      is_doubtful = is_doubtful || may_be_grouped || !std::ranges::all_of(values, is_prime_number);
    }
  }
  if (is_named) {
    if (numeric.empty() || (has_words && ascending.empty())) return std::nullopt;
    table.members_ = table.named(numeric, tokens, header, request.column);
    table.counter_.reset();
    return table;
  }
  if (table.counter_ && first.size == 2 && numeric.size() == 2 && table.counter_->place == 0) {
    table.members_ = numeric[1];
    return table;
  }
  // The numbers of a table fall back at least once in every row. Those of a list in several columns do not.
  const bool falls_back =
      rows.size() > 1 && descents != 0 && descents + (first.size == 1 ? 2 : 1) >= rows.size();
  if (ascending.empty() || !(has_words || has_pandas_index || falls_back)) return std::nullopt;
  if (ascending.size() > 1) table.named(ascending, tokens, header, "");
  if (is_doubtful && !table.counter_) table.named(numeric, tokens, header, "");
  table.members_ = ascending[0];
  return table;
}

bool ListTable::could_be_a_row(const std::vector<Token>& line) const {
  if (line.empty()) return false;
  if (counter_)
    return counter_->place == 0 && line[0].is_number() && line[0].cell == counter_->cell &&
           line[0].value + 1 == first_index_;
  return shape_.separators != 0 && line.back().cell == shape_.separators &&
         std::ranges::any_of(line, [&](const Token& token) {
           return token.cell == members_.cell && !token.is_prose() && !(token.is_number() && token.value < 2);
         });
}

bool ListTable::is_at_row(ListTokens& tokens) const {
  return fits(row_at(tokens, 0)) && tokens.ahead(0).is_prose() == starts_with_prose_;
}

std::optional<Token> ListTable::take_row(ListTokens& tokens) {
  const Row row = row_at(tokens, 0);
  const u64 line = tokens.ahead(0).line;
  const Token* const member = is_at_row(tokens) ? token_in(tokens, row, members_) : nullptr;
  const Token* const index = counter_ && member != nullptr ? token_in(tokens, row, *counter_) : nullptr;
  if (member == nullptr || !member->is_number() || (counter_ && (index == nullptr || !index->is_number()))) {
    const bool has_cells = row.separators != 0 && is_at_row(tokens);
    for (size_t at = 0; at < row.size && !has_cells; ++at) {
      if (tokens.ahead(at).is_prose()) return std::nullopt;
    }
    for (const Token* const token : {member, index}) {
      if (token != nullptr && !token->is_number()) tokens.refuse_word(*token);
    }
    tokens.refuse(
        line, row.size > shape_.size ? "this row has more columns than the first" : "this row has no prime");
  }
  if (counter_ && index->value != next_index_++)
    tokens.refuse(line, formatted("row {} follows row {}, so one is missing or misplaced", index->value,
                                  next_index_ - 2));
  Token found = *member;
  tokens.drop(row.size);
  return found;
}

bool ListTable::is_at_member(ListTokens& tokens, u64 above) const {
  const Token* const member = is_at_row(tokens) ? token_in(tokens, row_at(tokens, 0), members_) : nullptr;
  return member != nullptr && member->is_number() && member->value > above;
}

}  // namespace sievekit::detail
