// Arrays of integers whose type is known only while the program runs.
#pragma once

#include "io/rows/npy.hpp"
#include "machine/buffer.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::detail::inline io_layer {

template <class T>
constexpr bool kSigned = static_cast<T>(-1) < 0;

template <class To, class From>
bool fits_in(From value) {
  const auto narrow = static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): a number, not a character
  if constexpr (kSigned<To> && !kSigned<From>) {
    if (narrow < 0) return false;
  } else if constexpr (kSigned<From> && !kSigned<To>) {
    if (value < 0) return false;
  }
  return static_cast<From>(narrow) == value;
}

size_t size_of(const IntegerSpan& values);
WordType word_type_of(const IntegerSpan& values);
IntegerSpan part_of(const IntegerSpan& values, size_t offset, size_t count);

// `count` integers of a type, at `memory`.
IntegerSpan span_of_words(WordType type, void* memory, size_t count);

// An empty span stands for its type. Gives `count` of that type, in `memory`.
IntegerSpan span_like(const IntegerSpan& type, size_t count, Buffer<u128>& memory);

// Copies between spans of one size. Throws ErrorKind::overflow, naming name(first + i), at a value that does
// not fit.
void convert(const IntegerSpan& from, const IntegerSpan& to, std::string_view name, u64 first);

}  // namespace sievekit::detail::inline io_layer
