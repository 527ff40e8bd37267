#include "io/rows/prime_rows.hpp"

#include "base/formatted.hpp"
#include "base/text.hpp"
#include "io/rows/npy.hpp"

namespace sievekit::detail {

Punctuation punctuation(Format format, size_t columns) {
  if (!is_json(format)) return {"", format == Format::csv ? "," : " ", "\n"};
  if (columns == 1) return {R"({"prime":")", "", "\"}\n"};
  return {R"({"primes":[")", R"(",")", "\"]}\n"};
}

std::vector<std::string> column_names(size_t columns) {
  if (columns == 1) return {"prime"};
  std::vector<std::string> names;
  for (size_t column = 1; column <= columns; ++column) names.push_back(formatted("p{}", column));
  return names;
}

u64 PrimeRows::row_bytes(u128 largest) const {
  if (is_binary(format_)) return columns_ * (format_ == Format::raw32 ? 4 : 8);
  const auto [before, between, after] = punctuation(format_, columns_);
  const u64 fields = columns_ + (numbered() ? 1 : 0);
  const u64 index = numbered()
                        ? std::to_string(saturating_add(static_cast<u64>(std::min<u128>(largest, kMax64)),
                                                        saturating_sub(first_index_, 1)))
                              .size()
                        : 0;
  const u64 array_comma = format_ == Format::json ? 1 : 0;
  return index + columns_ * to_string(largest).size() + before.size() + (fields - 1) * between.size() +
         after.size() + array_comma;
}

Layout PrimeRows::layout(std::string job, u64 expected_rows, u128 largest) const {
  if (first_index_ != 1) job += formatted(" from index {}", first_index_);
  Layout layout{format_, std::move(job), saturating_mul(expected_rows, row_bytes(largest))};
  if (format_ == Format::npy) {
    layout.header.resize(kNpyHeaderBytes);  // zeros: a count of 0 would load as a valid, empty array
    layout.late_header = true;
  }
  if (format_ == Format::csv) layout.header = joined(column_names(columns_), ",") + "\n";
  layout.estimate = saturating_add(layout.estimate, layout.header.size());
  return layout;
}

std::string PrimeRows::late_header(u64 rows) const {
  return format_ == Format::npy ? npy_header(npy_type<u64>(), rows, columns_) : "";
}

char* PrimeRows::text_rows(char* out, std::span<const u64> numbers, u64 rows_before) const {
  const auto [before, between, after] = punctuation(format_, columns_);
  for (size_t at = 0; at < numbers.size(); at += columns_) {
    out = put(out, before);
    if (numbered()) out = put(put(out, first_index_ + rows_before++), between);
    for (size_t column = 0; column < columns_; ++column) {
      const u128 member = forms_.empty() ? frame_.origin + numbers[at + column]
                                         : value_of(forms_[column], frame_.origin + numbers[at]);
      out = put(put(out, member), column + 1 < columns_ ? between : after);
    }
  }
  return out;
}

void PrimeRows::append(Bytes& bytes, std::span<const u64> numbers, u64 rows_before) const {
  char* out = bytes.room(numbers.size() / columns_ * max_row_bytes_ + kOverrun);
  if (format_ == Format::raw32) {
    for (const u64 number : numbers) {
      const auto narrow = static_cast<u32>(number);
      std::memcpy(out, &narrow, sizeof narrow);
      out += sizeof narrow;
    }
  } else if (is_binary(format_)) {
    out = std::copy_n(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes(), out);
  } else if (columns_ == 1 && !frame_.is_wide() && (format_ == Format::text || format_ == Format::csv)) {
    out = kernels_.format_lines(numbers, out);
  } else {
    out = text_rows(out, numbers, rows_before);
  }
  bytes.keep(out);
}

std::string_view PrimeRows::first_rows(std::string_view bytes, u64 rows) const {
  if (is_binary(format_)) return bytes.substr(0, rows * row_bytes(0));
  size_t end = 0;
  for (; rows > 0; --rows) end = bytes.find('\n', end) + 1;
  return bytes.substr(0, end);
}

}  // namespace sievekit::detail
