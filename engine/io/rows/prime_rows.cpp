#include "io/rows/prime_rows.hpp"

#include "base/formatted.hpp"
#include "base/text.hpp"
#include "io/rows/cells.hpp"

namespace sievekit::detail::inline io_layer {

RowFormat prime_row_format(Form form, size_t members, u128 largest) {
  if (members == 1) return {form, {{"prime", largest}}};
  std::vector<RowColumn> columns;
  for (size_t member = 1; member <= members; ++member) columns.push_back({formatted("p{}", member), largest});
  return {form, columns, "primes"};
}

PrimeRows::PrimeRows(const Kernels& kernels, RowFormat format, const Pattern& pattern, Frame frame,
                     u64 first_index)
    : kernels_(kernels),
      format_(std::move(format)),
      members_(pattern.members()),
      forms_(pattern.forms()),
      frame_(frame),
      first_index_(first_index),
      max_row_bytes_(row_bytes(frame.is_wide() || pattern.has_forms() ? kMax128 : kMax64)) {}

u64 PrimeRows::digits(u128 largest) const {
  const u64 max_rows = static_cast<u64>(std::min<u128>(largest, kMax64));
  const u64 last_index = saturating_add(max_rows, saturating_sub(first_index_, 1));
  return members_ * digits_in(largest) + (format_.is_numbered() ? digits_in(last_index) : 0);
}

u64 PrimeRows::batch_bytes_per_row(u128 largest) const {
  return row_bytes(largest) + (format_.is_numbered() ? sizeof(u64) : 0);
}

Layout PrimeRows::layout(const std::string& job, u64 expected_rows, u128 largest) const {
  Layout layout = format_.layout(job, expected_rows, digits(largest));
  if (first_index_ != 1) layout.job += formatted(" from index {}", first_index_);
  return layout;
}

void PrimeRows::encode(RowWriter& writer, u64 task, FunctionRef<void(RunVisitor)> read,
                       RowWriter::Batch& batch) const {
  const bool is_numbered = format_.is_numbered();
  const auto read_rows = [&] {
    read([&](std::span<const u64> run) {
      is_numbered ? batch.unnumbered.append(run) : append(batch.bytes, run, 0);
      batch.rows += run.size() / members_;
      batch.covered = run[run.size() - members_];
    });
    return batch.rows;
  };
  if (!is_numbered) {
    read_rows();
    return;
  }
  const u64 rows_before = writer.rows_before(task, read_rows);
  append(batch.bytes, batch.unnumbered.span(), rows_before);
}

char* PrimeRows::put_text_rows(char* out, std::span<const u64> offsets, u64 rows_before) const {
  const bool is_numbered = format_.is_numbered();
  for (size_t at = 0; at < offsets.size(); at += members_) {
    if (is_numbered) out = put(put_cell(out, first_index_ + rows_before++), " ");
    for (size_t column = 0; column < members_; ++column) {
      const u128 member = forms_.empty() ? frame_.origin + offsets[at + column]
                                         : value_of(forms_[column], frame_.origin + offsets[at]);
      out = put_cell(put(out, format_.before(column)), member);
    }
    out = put(out, format_.after());
  }
  return out;
}

void PrimeRows::append(Bytes& bytes, std::span<const u64> offsets, u64 rows_before) const {
  char* out = bytes.room(offsets.size() / members_ * max_row_bytes_ + kOverrun);
  const bool has_bare_lines = members_ == 1 && format_.before(0).empty() && !format_.is_numbered();
  if (format_.word().bytes == sizeof(u32)) {
    for (const u64 number : offsets) {
      const auto narrow = static_cast<u32>(number);
      std::memcpy(out, &narrow, sizeof narrow);
      out += sizeof narrow;
    }
  } else if (is_binary(format_.format())) {
    out = std::copy_n(reinterpret_cast<const char*>(offsets.data()), offsets.size_bytes(), out);
  } else if (has_bare_lines && !frame_.is_wide()) {
    out = kernels_.format_lines(offsets, out);
  } else {
    out = put_text_rows(out, offsets, rows_before);
  }
  bytes.keep(out);
}

}  // namespace sievekit::detail::inline io_layer
