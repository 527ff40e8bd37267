#include "io/rows/integer_spans.hpp"

#include "base/errors.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

template <class Signed, class Unsigned>
IntegerSpan span_with_sign(bool is_signed, void* memory, size_t count) {
  if (is_signed) return std::span(static_cast<Signed*>(memory), count);
  return std::span(static_cast<Unsigned*>(memory), count);
}

}  // namespace

WordType word_type_of(const IntegerSpan& values) {
  return std::visit([]<class T>(std::span<T>) { return WordType::of<T>(); }, values);
}

IntegerSpan span_of_words(WordType type, void* memory, size_t count) {
  if (type.bytes == sizeof(u8)) return span_with_sign<i8, u8>(type.is_signed, memory, count);
  if (type.bytes == sizeof(u32)) return span_with_sign<std::int32_t, u32>(type.is_signed, memory, count);
  assert(type.bytes == sizeof(u64));
  return span_with_sign<i64, u64>(type.is_signed, memory, count);
}

size_t size_of(const IntegerSpan& values) {
  return std::visit([](auto span) { return span.size(); }, values);
}

IntegerSpan part_of(const IntegerSpan& values, size_t offset, size_t count) {
  return std::visit([&](auto span) -> IntegerSpan { return span.subspan(offset, count); }, values);
}

IntegerSpan span_like(const IntegerSpan& type, size_t count, Buffer<u128>& memory) {
  void* const room = memory.room(ceil_div(count * word_type_of(type).bytes, sizeof(u128)));
  return std::visit(
      [&]<class T>(std::span<T>) -> IntegerSpan { return std::span(static_cast<T*>(room), count); }, type);
}

void convert(const IntegerSpan& from, const IntegerSpan& to, std::string_view name, u64 first) {
  // The index of the first value that does not fit, or the size.
  const auto copy = []<class From, class To>(std::span<From> source, std::span<To> target) {
    u8 lost = 0;
    for (size_t i = 0; i < source.size(); ++i) {
      lost |= static_cast<u8>(!fits_in<To>(source[i]));
      target[i] = static_cast<To>(source[i]);  // NOLINT(bugprone-signed-char-misuse): a number, not a character
    }
    size_t at = lost == 0 ? source.size() : 0;
    while (at < source.size() && fits_in<To>(source[at])) ++at;
    return at;
  };
  const size_t at = std::visit(copy, from, to);
  if (at == size_of(from)) return;
  const i128 value = std::visit([at](auto source) { return static_cast<i128>(source[at]); }, from);

  fail(ErrorKind::overflow, "{}({}) is {}, which does not fit {}{}", name, first + at, to_string(value),
       word_type_of(to).is_signed ? "int" : "uint", 8 * word_type_of(to).bytes);
}

}  // namespace sievekit::detail::inline io_layer
