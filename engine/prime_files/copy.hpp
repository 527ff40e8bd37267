// From files of primes to an Output, through the same encoders as the sieve's primes.
#pragma once

#include "prime_files/list_writer.hpp"
#include "prime_files/stored.hpp"

namespace sievekit::detail::inline prime_files_layer {

// The rows that some files have in the range `stored`, as the first of a list of the range `whole`.
class Copy {
 public:
  // Plans the copy. Both ranges are in the job's frame, and the output must outlive it.
  Copy(Job& job, Readers readers, Range stored, Range whole, const Output& output);

  [[nodiscard]] const ListEncoding& encoding() const { return encoding_; }

  // A journal names its inputs by their contents, so this may read them through.
  [[nodiscard]] Layout layout() const;

  // Appends the stored rows that the writer lacks.
  void run(ListWriter& writer);

 private:
  [[nodiscard]] Range firsts() const;
  [[nodiscard]] Layout layout_named(u64 identity) const;
  [[nodiscard]] bool is_trusted() const;
  void measure();
  void plan(Range rest);
  void copy_rows(RowWriter& writer);
  void copy_blocks(BlockWriter& writer);
  void compare_blocks(BlockWriter& writer);

  Job& job_;
  Readers readers_;
  const Pattern& pattern_;
  Frame frame_;
  Range stored_;
  Range whole_;
  const Output& output_;
  ListEncoding encoding_;
  u64 expected_rows_ = 0;
  u128 largest_ = 0;

  Range planned_ = Range::none();
  Stage stage_;
  std::optional<SieveRun> sieve_;  // in place of the stage, if the sieve must vouch for the rows
};

// Writes the rows that lie in `range`.
void copy_rows(Readers readers, WideRange range, const Output& output, const Options& options);

}  // namespace sievekit::detail::inline prime_files_layer
