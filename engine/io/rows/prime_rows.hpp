// Turns primes, or the members of matches, into rows of any format but .primes.
#pragma once

#include "base/frame.hpp"
#include "io/rows/row_writer.hpp"
#include "kernels/kernels.hpp"

namespace sievekit::detail::inline io_layer {

// No member is above `largest`.
RowFormat prime_row_format(Form form, size_t members, u128 largest);

class PrimeRows {
 public:
  using RunVisitor = FunctionRef<void(std::span<const u64> offsets)>;

  // The pattern must outlive it. A binary format needs the origin 0, and members that fit its words.
  PrimeRows(const Kernels& kernels, RowFormat format, const Pattern& pattern, Frame frame, u64 first_index);

  [[nodiscard]] const RowFormat& format() const { return format_; }

  // The most that a row takes where no member is above `largest`: in the output, and while it is encoded.
  [[nodiscard]] u64 row_bytes(u128 largest) const { return format_.row_bytes(digits(largest)); }
  [[nodiscard]] u64 batch_bytes_per_row(u128 largest) const;

  [[nodiscard]] Layout layout(const std::string& job, u64 expected_rows, u128 largest) const;

  // Fills the batch of a task in one of the writer's runs. `read` visits its offsets, in runs of whole rows.
  void encode(RowWriter& writer, u64 task, FunctionRef<void(RunVisitor)> read, RowWriter::Batch& batch) const;

  // Appends whole rows of offsets, which come after `rows_before` others.
  void append(Bytes& bytes, std::span<const u64> offsets, u64 rows_before) const;

 private:
  [[nodiscard]] u64 digits(u128 largest) const;
  [[nodiscard]] char* put_text_rows(char* out, std::span<const u64> offsets, u64 rows_before) const;

  const Kernels& kernels_;
  RowFormat format_;
  size_t members_;
  std::span<const LinearForm> forms_;
  Frame frame_;
  u64 first_index_;
  u64 max_row_bytes_;
};

}  // namespace sievekit::detail::inline io_layer
