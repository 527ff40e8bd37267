// Rows of a few numbers that a job finds one after another, such as gaps, counts and cold heaps: their encoder,
// and the stream that takes them to a sink.
#pragma once

#include <functional>
#include <vector>

#include "base/stopwatch.hpp"
#include "io/output/sink.hpp"
#include "machine/buffer.hpp"
#include "sievekit/gaps.hpp"

namespace sievekit::detail {

class NumberRows {
 public:
  enum class Kind {
    small,
    large,          // it can pass 2^53, so JSON has it as a string
    four_decimals,  // it is given in ten-thousandths
  };
  struct Column {
    std::string name;
    Kind kind = Kind::large;
  };

  // A .npy array is of uint64, or of int64 if values can be negative.
  NumberRows(Format format, const std::vector<Column>& columns, bool is_signed = false);

  [[nodiscard]] Format format() const { return format_; }

  [[nodiscard]] const std::string& header() const { return header_; }

  // `job` is without its format. No number is above `largest`.
  [[nodiscard]] Layout layout(const std::string& job, u64 expected_rows, u128 largest) const;
  [[nodiscard]] std::string late_header(u64 rows) const;

  // Numbers beyond the columns are left out. A b-file of one column needs the row's `index`, from 1.
  void append(Bytes& bytes, u64 index, std::span<const WideSum> numbers) const;

  // Visits the rows that `append` wrote. A negative number wraps, and one beyond 128 bits is missing.
  using RowVisitor = std::function<void(std::span<const std::optional<u128>> numbers)>;
  void read_back(std::string_view rows, const RowVisitor& visit) const;

 private:
  char* put_word(char* out, const WideSum& number) const;

  Format format_;
  bool is_signed_;
  std::string header_;
  std::vector<std::string> punctuation_;  // before each cell, and after the last
  size_t punctuation_bytes_ = 0;
  std::vector<Kind> kinds_;
};

// The output's format, among those that suit such rows.
Format number_rows_format(const Output& output, std::string_view what);

Format running_totals_format(const Output& output, size_t columns);

NumberRows gap_rows(const BasicGapListing<u128>& listing, const Output& output);

// In ten-thousandths; 0 unless the listing has merits.
u64 merit_of(const BasicGapListing<u128>& listing, const BasicGap<u128>& gap);

class RowStream {
 public:
  // Opens the output. If an uncompressed file is resumed, `on_kept_row` sees the numbers of its rows.
  RowStream(const NumberRows& encoder, const Output& output, Layout layout,
            const NumberRows::RowVisitor& on_kept_row = {});

  // For a job that goes on from where its file ends: how far that is, in the job's own terms.
  [[nodiscard]] std::optional<u64> covered_before() const { return covered_before_; }
  // Rows go out only once `cover` has said how far the job has come with them.
  void add(std::span<const WideSum> numbers);
  void add(std::initializer_list<WideSum> numbers) { add(std::span(numbers)); }
  void cover(u64 covered);

  // For a job that finds all its rows again: adds those that the file lacks.
  void add_unless_kept(std::initializer_list<WideSum> numbers);

  // Lets waiting rows out, so that a reader gets them as they are found. The second also says how far the job
  // has come without a row, which now and then goes to the journal.
  void flush();
  void reach(u64 covered);

  void finish();

 private:
  void write_chunk();

  const NumberRows& encoder_;
  std::unique_ptr<Sink> sink_;
  std::optional<u64> covered_before_;
  u64 rows_to_skip_ = 0;
  Bytes waiting_;
  u64 waiting_rows_ = 0;
  u64 covered_ = 0;
  Stopwatch since_chunk_;
};

}  // namespace sievekit::detail
