// Tables of one or more values for each number, as "N VALUE" rows or as a .npy array.
#pragma once

#include "base/range.hpp"
#include "io/output/sink.hpp"
#include "machine/buffer.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::detail {

size_t size_of(const IntegerSpan& values);
IntegerSpan part_of(const IntegerSpan& values, size_t offset, size_t count);

// An empty span stands for its type. Gives `count` of that type, in `memory`.
IntegerSpan span_like(const IntegerSpan& type, size_t count, Buffer<u128>& memory);

// Copies between spans of one size. Throws ErrorKind::overflow, naming name(first + i), at a value that does
// not fit.
void convert(const IntegerSpan& from, const IntegerSpan& to, std::string_view name, u64 first);

// Counts upwards in decimal text, which costs an increment of the last digit where formatting costs divisions.
class DecimalCounter {
 public:
  explicit DecimalCounter(u64 first);

  // Writes the number, in room for 24 characters, and moves on to the next.
  char* write(char* out);

 private:
  std::array<char, 24> digits_{};
  size_t size_;
};

class ValueRows {
 public:
  struct Column {
    std::string name;
    IntegerSpan type;  // in a .npy array that has only this column
  };

  // `key` names the numbers, as "n" does.
  ValueRows(const Output& output, const char* key, std::vector<Column> columns);

  [[nodiscard]] Format format() const { return format_; }

  // The most that a row takes, for values of up to so many characters together.
  [[nodiscard]] u64 row_bytes(u64 last, u64 value_digits) const;
  [[nodiscard]] Layout layout(const std::string& job, Range range, u64 value_digits) const;

  void append(Bytes& bytes, u64 first, std::span<const IntegerSpan> columns) const;

  // The values in rows that `append` wrote, for one column of u32.
  [[nodiscard]] std::vector<u32> read_back(std::string_view rows) const;

 private:
  void append_words(Bytes& bytes, u64 first, std::span<const IntegerSpan> columns) const;

  Format format_;
  std::string key_;
  std::vector<Column> columns_;
  IntegerSpan type_;  // of a .npy array
  std::string before_;
  std::vector<std::string> between_;  // before each value
  std::string after_;
};

}  // namespace sievekit::detail
