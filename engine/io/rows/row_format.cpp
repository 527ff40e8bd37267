#include <nlohmann/json.hpp>

#include "io/rows/row_format.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/rows/cells.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

using Kind = RowColumn::Kind;

constexpr size_t kMaxCellBytes = 61;  // a WideSum with its sign
constexpr u64 kTenThousand = 10'000;

std::string_view separator_of(Format format) {
  if (format == Format::csv) return ",";
  return format == Format::tsv ? "\t" : " ";
}

char* put_four_decimals(char* out, u64 ten_thousandths) {
  char* const point = put(out, ten_thousandths / kTenThousand);
  char* const end = put(point, kTenThousand + ten_thousandths % kTenThousand);  // the 1 keeps the leading zeros
  *point = '.';
  return end;
}

char* put_sum(char* out, const WideSum& number) {
  if (number.high == 0) return put_cell(out, number.low);
  if (number.high == -1 && number.low != 0) return put_cell(put(out, "-"), 0 - number.low);
  return put(out, to_string(number));
}

}  // namespace

RowFormat::RowFormat(Form form, std::vector<RowColumn> columns, std::string_view array_key)
    : form_(form), columns_(std::move(columns)), word_(choose_word()) {
  if (format() == Format::json) {
    row_opening_ = ",\n";
    row_ending_ = "";
  }
  if (!is_json(format())) {
    punctuate_text();
  } else if (array_key.empty()) {
    punctuate_object();
  } else {
    punctuate_array(array_key);
  }
  punctuation_.front().insert(0, row_opening_);
  punctuation_.back() += row_ending_;
  for (const std::string& part : punctuation_) punctuation_bytes_ += part.size();
}

void RowFormat::punctuate_text() {
  for (const RowColumn& column : columns_) {
    const bool has_colon = column.kind == Kind::list && !is_delimited(format());  // as coreutils' factor has
    const std::string_view separator = has_colon ? ":" : separator_of(format());
    punctuation_.emplace_back(punctuation_.empty() ? "" : separator);
  }
  punctuation_.emplace_back();
}

void RowFormat::punctuate_object() {
  std::string_view closing;  // of the cell before
  for (const RowColumn& column : columns_) {
    const bool is_list = column.kind == Kind::list;
    const std::string_view quote = is_quoted(column) ? "\"" : "";
    const char separator = punctuation_.empty() ? '{' : ',';
    punctuation_.push_back(formatted("{}{}\"{}\":{}", closing, separator, column.name, is_list ? "[" : quote));
    closing = is_list ? "]" : quote;
  }
  punctuation_.push_back(formatted("{}}}", closing));
}

void RowFormat::punctuate_array(std::string_view key) {
  const std::string_view quote = is_quoted(columns_.back()) ? "\"" : "";
  punctuation_.assign(columns_.size(), formatted("{0},{0}", quote));
  punctuation_.front() = formatted("{{\"{}\":[{}", key, quote);
  punctuation_.push_back(formatted("{}]}}", quote));
}

bool RowFormat::is_quoted(const RowColumn& column) const {
  const bool type_can_be_inexact = column.type.bytes == sizeof(u64) && column.kind != Kind::four_decimals;
  return type_can_be_inexact && (form_.edition == Edition::first || column.largest >= kFirstInexactInteger);
}

size_t RowFormat::positions() const {
  return static_cast<size_t>(std::ranges::count(columns_, Kind::position, &RowColumn::kind));
}

std::string quoted_cell(std::string_view text) {
  std::string cell = trim(text).find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string quoted_if_spaced(std::string_view text) {
  return text.find(' ') == std::string_view::npos ? std::string(text) : formatted("\"{}\"", text);
}

std::string RowFormat::text_cell(std::string_view text) const {
  if (is_json(format()))
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  if (is_delimited(format())) return quoted_cell(text);
  return quoted_if_spaced(text);
}

// NumPy's differences of unsigned numbers wrap, so 64-bit words are signed wherever they can be.
WordType RowFormat::choose_word() const {
  if (format() == Format::raw32) return WordType::of<u32>();
  if (format() != Format::npy) return WordType::of<u64>();
  const auto stored = std::span(columns_).last(words_in_row());
  if (stored.size() == 1 && stored[0].type.bytes < sizeof(u64)) return stored[0].type;
  const bool has_signs = std::ranges::any_of(stored, [](const RowColumn& own) { return own.type.is_signed; });
  const bool all_fit = std::ranges::all_of(stored, [](const RowColumn& own) { return own.largest >> 63 == 0; });
  return {.is_signed = has_signs || (all_fit && form_.edition != Edition::first)};
}

RowFormat::ItemPunctuation RowFormat::items(size_t column) const {
  if (is_delimited(format())) return {"", " ", ""};
  if (!is_json(format())) return {" ", " ", ""};
  return is_quoted(columns_[column]) ? ItemPunctuation{"\"", ",\"", "\""} : ItemPunctuation{"", ",", ""};
}

u64 RowFormat::row_bytes(u64 digits) const {
  if (is_binary(format())) return word_.bytes * words_in_row();
  return punctuation_bytes_ + digits + (is_numbered() ? 1 : 0);
}

Layout RowFormat::layout(const std::string& job, u64 rows, u64 digits) const {
  Layout layout{.form = form_,
                .job = formatted("{} as {}", job, journal_name_of(format())),
                .header = header(rows),
                .late_header = format() == Format::npy && positions() == 0,
                .row_bytes = is_binary(format()) ? row_bytes(0) : 0};
  // Until the count is known, the file must not load as an array.
  if (layout.late_header) layout.header.assign(kNpyHeaderBytes, '\0');
  layout.estimate = saturating_add(saturating_mul(rows, row_bytes(digits)), layout.header.size());
  return layout;
}

std::string RowFormat::header(u64 rows) const {
  if (format() == Format::npy && positions() == 2) {
    const auto width = static_cast<u64>(columns_[1].largest + 1);
    return npy_header(word_, rows / width, width);
  }
  if (format() == Format::npy)
    return npy_header(word_, rows, words_in_row() == 1 ? std::nullopt : std::optional(words_in_row()));
  if (!is_delimited(format()) || columns_.empty()) return {};
  std::vector<std::string> names;
  for (const RowColumn& column : columns_) names.push_back(column.name);
  return joined(names, separator_of(format())) + "\n";
}

void RowFormat::open(std::span<char> first_rows) const {
  if (format() == Format::json) first_rows.front() = '[';
}

std::string_view RowFormat::ending(bool has_rows) const {
  if (format() != Format::json) return {};
  return has_rows ? "\n]\n" : "[]\n";
}

std::string_view RowFormat::first_rows(std::string_view rows, u64 count) const {
  if (is_binary(format())) return rows.substr(0, count * row_bytes(0));
  size_t end = 0;
  for (; count > 0; --count) end = rows.find(after().back(), end) + 1;
  return rows.substr(0, end);
}

char* RowFormat::put_word(char* out, const WideSum& number) const {
  const auto word = static_cast<u64>(number.low);
  const WideSum stored = word_.is_signed ? WideSum(i128{static_cast<i64>(word)}) : WideSum(word);
  if (stored != number)
    fail(ErrorKind::overflow, "{} does not fit a .npy array of {}int64; choose csv or text", to_string(number),
         word_.is_signed ? "" : "u");
  std::memcpy(out, &word, sizeof word);
  return out + sizeof word;
}

void RowFormat::append(Bytes& bytes, u64 index, std::span<const WideSum> cells) const {
  assert(cells.size() >= columns_.size());
  char* out = bytes.room(punctuation_bytes_ + (columns_.size() + 1) * kMaxCellBytes);
  if (is_binary(format())) {
    for (const WideSum& cell : cells.first(columns_.size())) out = put_word(out, cell);
    return bytes.keep(out);
  }
  if (is_numbered()) out = put(put_cell(out, index), " ");
  for (size_t column = 0; column < columns_.size(); ++column) {
    const WideSum& cell = cells[column];
    const bool has_decimals = columns_[column].kind == Kind::four_decimals;
    out = put(out, before(column));
    out = has_decimals ? put_four_decimals(out, static_cast<u64>(cell.low)) : put_sum(out, cell);
  }
  bytes.keep(put(out, after()));
}

void RowFormat::append_line(Bytes& bytes, std::string_view line) const {
  bytes.append(row_opening_);
  bytes.append(line);
  bytes.append(row_ending_);
}

}  // namespace sievekit::detail::inline io_layer
