// A list of primes or matches on its way out: as rows of any format, or as the blocks of a .primes file.
#pragma once

#include "io/rows/prime_rows.hpp"
#include "prime_files/blocks/block_writer.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit::detail::inline prime_files_layer {

// What can be said of a list's bytes before its output is opened. Ranges are in the job's frame.
class ListEncoding {
 public:
  // No member of the list, or of any other shard of its job, is above `bound`. The pattern must outlive it.
  ListEncoding(const Job& job, Form form, const Pattern& pattern, u128 bound, u64 first_index);

  [[nodiscard]] const Form& form() const { return rows_.format().form(); }
  [[nodiscard]] bool has_blocks() const { return form().format == Format::primes; }
  [[nodiscard]] const PrimeRows& rows() const { return rows_; }

  // For about so many rows in the range, with no member above `largest`.
  [[nodiscard]] Layout layout(const std::string& job, Range range, u64 expected_rows, u128 largest) const;

  // What to ask of the sieve for the matches in a range.
  [[nodiscard]] Query query(Range range) const;

 private:
  Frame frame_;
  const Pattern& pattern_;
  PrimeRows rows_;
};

class ListWriter {
 public:
  // Opens the output for the list of `range`. Rows end after `max_rows`.
  ListWriter(const Job& job, const ListEncoding& encoding, const Output& output, const Layout& layout,
             Range range, u64 max_rows = kMax64);

  // The part of the range that the output lacks, and the rows that it has.
  [[nodiscard]] Range rest() const;
  [[nodiscard]] u64 count() const;

  // Runs one of the encoding's queries, and appends its matches.
  void write(SieveRun& sieve);

  // For other sources. Only the one that the encoding has may be called.
  RowWriter& rows() { return std::get<RowWriter>(writer_); }
  BlockWriter& blocks() { return std::get<BlockWriter>(writer_); }

  void finish();
  void abandon();

 private:
  using Writer = std::variant<RowWriter, BlockWriter>;

  const ListEncoding& encoding_;
  Range range_;
  Writer writer_;
};

}  // namespace sievekit::detail::inline prime_files_layer
