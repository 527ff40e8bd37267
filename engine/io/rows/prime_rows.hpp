// Primes, or the members of matches, as rows of any format but .primes.
#pragma once

#include "base/frame.hpp"
#include "io/output/sink.hpp"
#include "kernels/kernels.hpp"
#include "machine/buffer.hpp"

namespace sievekit::detail {

// What stands before a row's first member, between two members, and after the last.
struct Punctuation {
  std::string_view before;
  std::string_view between;
  std::string_view after;
};

Punctuation punctuation(Format format, size_t columns);

// Those of the header of a CSV.
std::vector<std::string> column_names(size_t columns);

class PrimeRows {
 public:
  // The pattern must outlive it. A binary format needs the origin 0, and members that fit its words.
  PrimeRows(const Kernels& kernels, Format format, const Pattern& pattern, Frame frame, u64 first_index)
      : kernels_(kernels),
        format_(format),
        columns_(pattern.members()),
        forms_(pattern.forms()),
        frame_(frame),
        first_index_(first_index),
        max_row_bytes_(row_bytes(frame.is_wide() || pattern.has_forms() ? kMax128 : kMax64)) {}

  [[nodiscard]] size_t columns() const { return columns_; }

  // A b-file numbers its rows, so a run cannot be encoded until those before it are counted.
  [[nodiscard]] bool numbered() const { return format_ == Format::bfile; }

  // The most that a row takes, where no number is above `largest`.
  [[nodiscard]] u64 row_bytes(u128 largest) const;

  [[nodiscard]] Layout layout(std::string job, u64 expected_rows, u128 largest) const;
  [[nodiscard]] std::string late_header(u64 rows) const;

  // Appends whole rows of offsets, which come after `rows_before` others.
  void append(Bytes& bytes, std::span<const u64> numbers, u64 rows_before) const;

  // The first `rows` of the encoded ones.
  [[nodiscard]] std::string_view first_rows(std::string_view bytes, u64 rows) const;

 private:
  [[nodiscard]] char* text_rows(char* out, std::span<const u64> numbers, u64 rows_before) const;

  const Kernels& kernels_;
  Format format_;
  size_t columns_;
  std::span<const LinearForm> forms_;
  Frame frame_;
  u64 first_index_;
  u64 max_row_bytes_;
};

}  // namespace sievekit::detail
