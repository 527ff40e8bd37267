#include "io/rows/value_rows.hpp"

#include <charconv>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/rows/npy.hpp"

namespace sievekit::detail {
namespace {

template <class T>
constexpr bool kSigned = static_cast<T>(-1) < 0;

template <class To, class From>
bool fits(From value) {
  const auto narrow = static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): a number, not a character
  if constexpr (kSigned<To> && !kSigned<From>) {
    if (narrow < 0) return false;
  } else if constexpr (kSigned<From> && !kSigned<To>) {
    if (value < 0) return false;
  }
  return static_cast<From>(narrow) == value;
}

size_t element_size(const IntegerSpan& type) {
  return std::visit([]<class T>(std::span<T>) { return sizeof(T); }, type);
}

bool is_signed(const IntegerSpan& type) {
  return std::visit([]<class T>(std::span<T>) { return kSigned<T>; }, type);
}

template <class T>
char* put_value(char* out, T value) {
  if constexpr (sizeof(T) == sizeof(u128)) {
    return put(out, value);
  } else {
    return std::to_chars(out, out + kMaxDigits, value).ptr;
  }
}

Format format_of_table(const Output& output, size_t columns) {
  using enum Format;
  if (columns == 1) return choose_format(output, {text, csv, json, jsonl, bfile, npy}, "a table");
  return choose_format(output, {text, csv, json, jsonl, npy}, "a table of several functions");
}

}  // namespace

size_t size_of(const IntegerSpan& values) {
  return std::visit([](auto span) { return span.size(); }, values);
}

IntegerSpan part_of(const IntegerSpan& values, size_t offset, size_t count) {
  return std::visit([&](auto span) -> IntegerSpan { return span.subspan(offset, count); }, values);
}

IntegerSpan span_like(const IntegerSpan& type, size_t count, Buffer<u128>& memory) {
  void* const room = memory.room(ceil_div(count * element_size(type), sizeof(u128)));
  return std::visit(
      [&]<class T>(std::span<T>) -> IntegerSpan { return std::span(static_cast<T*>(room), count); }, type);
}

void convert(const IntegerSpan& from, const IntegerSpan& to, std::string_view name, u64 first) {
  // The index of the first value that does not fit, or the size.
  const auto copy = []<class From, class To>(std::span<From> source, std::span<To> target) {
    u8 lost = 0;
    for (size_t i = 0; i < source.size(); ++i) {
      lost |= static_cast<u8>(!fits<To>(source[i]));
      target[i] = static_cast<To>(source[i]);  // NOLINT(bugprone-signed-char-misuse): a number, not a character
    }
    size_t at = lost == 0 ? source.size() : 0;
    while (at < source.size() && fits<To>(source[at])) ++at;
    return at;
  };
  const size_t at = std::visit(copy, from, to);
  if (at == size_of(from)) return;
  const i128 value = std::visit([at](auto source) { return static_cast<i128>(source[at]); }, from);

  fail(ErrorKind::overflow, "{}({}) is {}, which does not fit {}{}", name, first + at, to_string(value),
       is_signed(to) ? "int" : "uint", 8 * element_size(to));
}

DecimalCounter::DecimalCounter(u64 first)
    : size_(static_cast<size_t>(std::to_chars(digits_.data(), &digits_[20], first).ptr - digits_.data())) {}

char* DecimalCounter::write(char* out) {
  std::memcpy(out, digits_.data(), digits_.size());
  out += size_;
  size_t at = size_;
  while (at > 0 && digits_[at - 1] == '9') digits_[--at] = '0';
  if (at > 0) {
    ++digits_[at - 1];
  } else {
    digits_[size_++] = '0';
    digits_[0] = '1';
  }
  return out;
}

ValueRows::ValueRows(const Output& output, const char* key, std::vector<Column> columns)
    : format_(format_of_table(output, columns.size())),
      key_(key),
      columns_(std::move(columns)),
      type_(columns_.front().type),
      after_("\n") {
  if (columns_.size() > 1) {
    const bool has_signs = std::ranges::any_of(columns_, is_signed, &Column::type);
    type_ = has_signs ? IntegerSpan(std::span<i64>()) : IntegerSpan(std::span<u64>());
  }
  if (!is_json(format_)) {
    between_.assign(columns_.size(), format_ == Format::csv ? "," : " ");
    return;
  }
  before_ = formatted("{{\"{}\":\"", key_);
  std::string closing_quote = "\"";
  for (const auto& [name, type] : columns_) {
    const std::string quote = element_size(type) >= 8 ? "\"" : "";  // it can pass 2^53
    between_.push_back(formatted("{},\"{}\":{}", closing_quote, name, quote));
    closing_quote = quote;
  }
  after_ = closing_quote + "}\n";
}

u64 ValueRows::row_bytes(u64 last, u64 value_digits) const {
  if (format_ == Format::npy) return element_size(type_) * columns_.size();
  u64 bytes = before_.size() + std::to_string(last).size() + value_digits + after_.size();
  for (const std::string& between : between_) bytes += between.size();
  return bytes;
}

Layout ValueRows::layout(const std::string& job, Range range, u64 value_digits) const {
  Layout layout{format_, formatted("{} as {}", job, journal_name_of(format_)),
                saturating_mul(range.size(), row_bytes(range.last, value_digits))};
  if (format_ == Format::csv) {
    layout.header = key_;
    for (const Column& column : columns_) layout.header += "," + column.name;
    layout.header += "\n";
  }
  if (format_ == Format::npy) {
    layout.header = npy_header(std::visit([]<class T>(std::span<T>) { return npy_type<T>(); }, type_),
                               range.size(), columns_.size());
  }
  layout.estimate = saturating_add(layout.estimate, layout.header.size());
  return layout;
}

std::vector<u32> ValueRows::read_back(std::string_view rows) const {
  std::vector<u32> values(format_ == Format::npy ? rows.size() / sizeof(u32) : 0);
  if (!values.empty()) std::memcpy(values.data(), rows.data(), values.size() * sizeof(u32));
  for (size_t at = 0; format_ != Format::npy && (at = rows.find(between_[0], at)) != std::string_view::npos;) {
    at += between_[0].size();
    std::from_chars(rows.data() + at, rows.data() + rows.size(), values.emplace_back());
  }
  return values;
}

void ValueRows::append_words(Bytes& bytes, u64 first, std::span<const IntegerSpan> columns) const {
  const size_t count = size_of(columns[0]);
  char* const out = bytes.room(count * row_bytes(0, 0));  // aligned: all that came before is of this type
  const auto typed = [&](void* memory) {
    return std::visit(
        [&]<class T>(std::span<T>) -> IntegerSpan { return std::span(static_cast<T*>(memory), count); }, type_);
  };
  if (columns.size() == 1) {
    convert(columns[0], typed(out), columns_[0].name, first);
  } else {
    const Buffer<u64> words(count);
    for (size_t column = 0; column < columns.size(); ++column) {
      convert(columns[column], typed(words.data()), columns_[column].name, first);
      for (size_t i = 0; i < count; ++i)
        std::memcpy(out + (i * columns.size() + column) * sizeof(u64), &words[i], sizeof(u64));
    }
  }
  bytes.keep(out + count * row_bytes(0, 0));
}

void ValueRows::append(Bytes& bytes, u64 first, std::span<const IntegerSpan> columns) const {
  if (format_ == Format::npy) return append_words(bytes, first, columns);
  DecimalCounter counter(first);
  const u64 most = row_bytes(kMax64, kMaxDigits * columns.size()) + 4;
  const auto write = [&](auto leading) {
    for (size_t i = 0; i < leading.size(); ++i) {
      char* out = put_value(put(counter.write(put(bytes.room(most), before_)), between_[0]), leading[i]);
      for (size_t column = 1; column < columns.size(); ++column)
        out = std::visit([&](auto values) { return put_value(put(out, between_[column]), values[i]); },
                         columns[column]);
      bytes.keep(put(out, after_));
    }
  };
  std::visit(write, columns[0]);
}

}  // namespace sievekit::detail
