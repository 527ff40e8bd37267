#include "io/rows/value_rows.hpp"

#include <charconv>

#include "io/rows/cells.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

// Counts upwards in decimal text, which costs an increment of the last digit where formatting costs divisions.
class DecimalCounter {
 public:
  static constexpr size_t kRoom = 24;

  explicit DecimalCounter(u64 first)
      : size_(static_cast<size_t>(put(digits_.data(), first) - digits_.data())) {}

  // Writes the number, in room for kRoom characters, and moves on to the next.
  char* write(char* out) {
    std::memcpy(out, digits_.data(), kRoom);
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

 private:
  std::array<char, kRoom> digits_{};
  size_t size_;
};

RowFormat table_row_format(const Output& output, const char* key, u64 largest, std::vector<RowColumn> columns) {
  using enum Format;
  const Form form = columns.size() == 1 ? choose_form(output, {csv, tsv, bfile, npy}, "a table")
                                        : choose_form(output, {csv, tsv, npy}, "a table of several functions");
  columns.insert(columns.begin(), {key, largest, RowColumn::Kind::position});
  return {form, columns};
}

}  // namespace

ValueRows::ValueRows(const Output& output, const char* key, u64 largest, std::vector<RowColumn> values)
    : format_(table_row_format(output, key, largest, std::move(values))) {}

u64 ValueRows::row_bytes(u64 last, u64 value_digits) const {
  return format_.row_bytes(digits_in(last) + value_digits);
}

Layout ValueRows::layout(const std::string& job, Range range, u64 value_digits) const {
  return format_.layout(job, range.size(), digits_in(range.last) + value_digits);
}

std::vector<u32> ValueRows::read_back(std::string_view rows) const {
  std::vector<u32> values;
  if (is_binary(format_.format())) {
    values.resize(rows.size() / sizeof(u32));
    std::copy_n(rows.data(), values.size() * sizeof(u32), reinterpret_cast<char*>(values.data()));
    return values;
  }
  const std::string_view before_value = format_.before(1);
  for (size_t at = rows.find(before_value); at != std::string_view::npos; at = rows.find(before_value, at)) {
    at += before_value.size();
    std::from_chars(rows.data() + at, rows.data() + rows.size(), values.emplace_back());
  }
  return values;
}

void ValueRows::encode(Range numbers, std::span<const IntegerSpan> columns, RowWriter::Batch& batch) const {
  is_binary(format_.format()) ? append_words(batch.bytes, numbers.first, columns)
                              : append_text(batch.bytes, numbers.first, columns);
  batch.rows = numbers.size();
  batch.covered = numbers.last;
}

void ValueRows::append_words(Bytes& bytes, u64 first, std::span<const IntegerSpan> columns) const {
  const size_t count = size_of(columns[0]);
  const size_t size = count * format_.row_bytes(0);
  char* const out = bytes.room(size);  // aligned, since nothing has come before
  const auto convert_to = [&](size_t column, void* memory) {
    convert(columns[column], span_of_words(format_.word(), memory, count), format_.columns()[column + 1].name,
            first);
  };
  if (columns.size() == 1) {
    convert_to(0, out);
  } else {
    const Buffer<u64> words(count);
    for (size_t column = 0; column < columns.size(); ++column) {
      convert_to(column, words.data());
      for (size_t i = 0; i < count; ++i)
        std::memcpy(out + (i * columns.size() + column) * sizeof(u64), &words[i], sizeof(u64));
    }
  }
  bytes.keep(out + size);
}

void ValueRows::append_text(Bytes& bytes, u64 first, std::span<const IntegerSpan> columns) const {
  const u64 max_row_bytes = format_.row_bytes(DecimalCounter::kRoom + kMaxDigits * columns.size());
  const std::string_view before_number = format_.before(0);
  const std::string_view before_leading = format_.before(1);
  const std::string_view after = format_.after();
  DecimalCounter counter(first);
  const auto append_rows = [&](auto leading) {
    for (size_t i = 0; i < leading.size(); ++i) {
      char* out = counter.write(put(bytes.room(max_row_bytes), before_number));
      out = put_cell(put(out, before_leading), leading[i]);
      for (size_t column = 1; column < columns.size(); ++column) {
        out = put(out, format_.before(column + 1));
        out = std::visit([&](auto values) { return put_cell(out, values[i]); }, columns[column]);
      }
      bytes.keep(put(out, after));
    }
  };
  std::visit(append_rows, columns[0]);
}

}  // namespace sievekit::detail::inline io_layer
