// Turns tables of one or more values for each number into "N VALUE" rows, or into a .npy array.
#pragma once

#include "io/rows/integer_spans.hpp"
#include "io/rows/row_writer.hpp"

namespace sievekit::detail::inline io_layer {

class ValueRows {
 public:
  // `key` names the numbers, as "n" does, and none of them is above `largest`.
  ValueRows(const Output& output, const char* key, u64 largest, std::vector<RowColumn> values);

  [[nodiscard]] const RowFormat& format() const { return format_; }

  // For values of up to so many characters together.
  [[nodiscard]] u64 row_bytes(u64 last, u64 value_digits) const;
  [[nodiscard]] Layout layout(const std::string& job, Range range, u64 value_digits) const;

  // Fills a batch with the rows of these numbers.
  void encode(Range numbers, std::span<const IntegerSpan> columns, RowWriter::Batch& batch) const;

  // The values in rows that `encode` wrote, for one column of u32.
  [[nodiscard]] std::vector<u32> read_back(std::string_view rows) const;

 private:
  void append_words(Bytes& bytes, u64 first, std::span<const IntegerSpan> columns) const;
  void append_text(Bytes& bytes, u64 first, std::span<const IntegerSpan> columns) const;

  RowFormat format_;
};

}  // namespace sievekit::detail::inline io_layer
