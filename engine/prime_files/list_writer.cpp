#include "prime_files/list_writer.hpp"

namespace sievekit::detail::inline prime_files_layer {

ListEncoding::ListEncoding(const Job& job, Form form, const Pattern& pattern, u128 bound, u64 first_index)
    : frame_(job.frame()),
      pattern_(pattern),
      rows_(job.kernels(), prime_row_format(form, pattern.members(), bound), pattern, frame_, first_index) {}

Layout ListEncoding::layout(const std::string& job, Range range, u64 expected_rows, u128 largest) const {
  if (has_blocks()) return BlockWriter::layout(form(), frame_, range, job);
  return rows_.layout(job, expected_rows, largest);
}

Query ListEncoding::query(Range range) const {
  if (has_blocks()) {
    // Beside its blocks, each result buffer keeps the two fragments at the ends of its segment.
    return {.range = range,
            .memory = {.per_slot = 2 * blocks::kBitmapBytes},
            .result_bytes = [frame = frame_](Range part) { return blocks::likely_max_bytes(frame, part); }};
  }
  const auto bytes = [own = *this](Range offsets) {
    const WideRange part = own.frame_.numbers(offsets);
    const u64 per_row = own.rows_.batch_bytes_per_row(largest_member(own.pattern_, part.last));
    return saturating_mul(likely_matches(part, &own.pattern_), per_row);
  };
  return {.range = range, .pattern = &pattern_, .result_bytes = bytes};
}

ListWriter::ListWriter(const Job& job, const ListEncoding& encoding, const Output& output, const Layout& layout,
                       Range range, u64 max_rows)
    : encoding_(encoding),
      range_(range),
      writer_(encoding.has_blocks()
                  ? Writer(std::in_place_type<BlockWriter>, job.kernels(), Sink::open(output, layout),
                           job.frame(), range)
                  : Writer(std::in_place_type<RowWriter>, encoding.rows().format(), output, layout, max_rows)) {
}

Range ListWriter::rest() const {
  return std::visit([&](const auto& writer) { return writer.rest(range_); }, writer_);
}

u64 ListWriter::count() const {
  return std::visit([](const auto& writer) { return writer.at().rows; }, writer_);
}

void ListWriter::write(SieveRun& sieve) {
  if (encoding_.has_blocks()) {
    return blocks().write<BlockWriter::Encoded>(sieve, [&](const SieveTask& task, BlockWriter::Encoded& slot) {
      blocks().encode(task.segment(), slot);
    });
  }
  rows().write(sieve, [&](const SieveTask& task, RowWriter::Batch& batch) {
    const auto read = [&](NumbersVisitor visit) { task.read(visit); };
    encoding_.rows().encode(rows(), task.number, read, batch);
    batch.covered = task.numbers.last;
  });
}

void ListWriter::finish() {
  std::visit([](auto& writer) { writer.finish(); }, writer_);
}

void ListWriter::abandon() {
  std::visit([](auto& writer) { writer.abandon(); }, writer_);
}

}  // namespace sievekit::detail::inline prime_files_layer
