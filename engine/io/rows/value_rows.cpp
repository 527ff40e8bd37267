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
  const bool is_signed = std::visit([]<class T>(std::span<T>) { return kSigned<T>; }, to);
  fail(ErrorKind::overflow, "{}({}) is {}, which does not fit {}{}", name, first + at, to_string(value),
       is_signed ? "int" : "uint", 8 * element_size(to));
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

ValueRows::ValueRows(const Output& output, const char* key, std::string name, IntegerSpan type)
    : format_(choose_format(
          output, {Format::text, Format::csv, Format::json, Format::jsonl, Format::bfile, Format::npy},
          "a table")),
      key_(key),
      name_(std::move(name)),
      type_(type),
      between_(format_ == Format::csv ? "," : " "),
      after_("\n") {
  if (!is_json(format_)) return;
  const std::string quote = element_size(type_) >= 8 ? "\"" : "";  // it can pass 2^53
  before_ = formatted("{{\"{}\":\"", key_);
  between_ = formatted("\",\"{}\":{}", name_, quote);
  after_ = quote + "}\n";
}

u64 ValueRows::row_bytes(u64 last, u64 value_digits) const {
  if (format_ == Format::npy) return element_size(type_);
  return before_.size() + std::to_string(last).size() + between_.size() + value_digits + after_.size();
}

Layout ValueRows::layout(const std::string& job, Range range, u64 value_digits) const {
  Layout layout{format_, formatted("{} as {}", job, journal_name_of(format_)),
                saturating_mul(range.size(), row_bytes(range.last, value_digits))};
  if (format_ == Format::csv) layout.header = formatted("{},{}\n", key_, name_);
  if (format_ == Format::npy) {
    layout.header =
        npy_header(std::visit([]<class T>(std::span<T>) { return npy_type<T>(); }, type_), range.size());
  }
  layout.estimate = saturating_add(layout.estimate, layout.header.size());
  return layout;
}

std::vector<u32> ValueRows::read_back(std::string_view rows) const {
  std::vector<u32> values(format_ == Format::npy ? rows.size() / sizeof(u32) : 0);
  if (!values.empty()) std::memcpy(values.data(), rows.data(), values.size() * sizeof(u32));
  for (size_t at = 0; format_ != Format::npy && (at = rows.find(between_, at)) != std::string_view::npos;) {
    at += between_.size();
    std::from_chars(rows.data() + at, rows.data() + rows.size(), values.emplace_back());
  }
  return values;
}

void ValueRows::append(Bytes& bytes, u64 first, const IntegerSpan& values) const {
  if (format_ == Format::npy) {
    const size_t count = size_of(values);
    char* const out = bytes.room(count * element_size(type_));  // aligned: all that came before is of this type
    const auto place = [&]<class T>(std::span<T>) -> IntegerSpan {
      return std::span(reinterpret_cast<T*>(out), count);
    };
    convert(values, std::visit(place, type_), name_, first);
    return bytes.keep(out + count * element_size(type_));
  }
  DecimalCounter counter(first);
  const u64 most = row_bytes(kMax64, kMaxDigits) + 4;
  const auto write = [&]<class T>(std::span<T> span) {
    for (const T value : span) {
      char* out = put(counter.write(put(bytes.room(most), before_)), between_);
      if constexpr (sizeof(T) == 16) {
        out = value <= kMax64 ? put(out, static_cast<u64>(value)) : put(out, to_string(value));
      } else {
        out = std::to_chars(out, out + kMaxDigits, value).ptr;
      }
      bytes.keep(put(out, after_));
    }
  };
  std::visit(write, values);
}

}  // namespace sievekit::detail
