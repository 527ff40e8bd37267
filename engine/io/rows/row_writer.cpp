#include "io/rows/row_writer.hpp"

namespace sievekit::detail::inline io_layer {

namespace {

// The journal says how far a job has come at least this often.
constexpr double kSecondsWithoutRows = 2;

}  // namespace

RowWriter::RowWriter(RowFormat format, const Output& output, const Layout& layout, u64 max_rows)
    : format_(std::move(format)),
      sink_(Sink::open(output, layout)),
      is_resumable_(layout.resumable),
      has_late_header_(layout.late_header),
      max_rows_(max_rows),
      rows_kept_(at().rows) {}

// If only the naming of a whole file fails, the result stays as NAME.partial.
RowWriter::~RowWriter() {
  if (!is_resumable_ && !is_finishing_) sink_->abandon();
}

void RowWriter::clear(Batch& batch) {
  batch.bytes.clear();
  batch.unnumbered.clear();
  batch.rows = 0;
  batch.covered.reset();
}

bool RowWriter::place(Batch& batch) {
  const u64 room = max_rows_ - at().rows;
  // A search may go on for hours between its rows, and a kill must not lose that.
  const bool keeps_progress =
      batch.covered && sink_->keeps_summaries() && since_progress_.seconds() >= kSecondsWithoutRows;
  if ((batch.bytes.size() == 0 && !keeps_progress) || room == 0) return room != 0;
  if (keeps_progress) since_progress_ = {};
  Chunk chunk{.body = view(batch.bytes),
              .body_checksum = batch.checksum,
              .covered = batch.covered.value_or(0),
              .rows = batch.rows,
              .keeps_progress = keeps_progress && batch.rows <= room};
  const bool is_first = at().body_bytes == 0 && !chunk.body.empty();
  const bool is_cut = batch.rows > room;
  if (is_first) format_.open(batch.bytes.span());
  if (is_cut) {
    chunk.body = format_.first_rows(chunk.body, room);
    chunk.rows = room;
  }
  if (is_first || is_cut) chunk.body_checksum = sink_->checksum_of(chunk.body);
  batch.write = sink_->reserve(chunk);
  return batch.rows < room;
}

u64 RowWriter::rows_before(u64 task, FunctionRef<u64()> count_rows) {
  u64 own = 0;
  u64 before = 0;
  const auto count = [&] { own = count_rows(); };
  turns_->take(task, count, [&] {  // NOLINT(bugprone-unchecked-optional-access): `write` has made them
    before = rows_numbered_;
    rows_numbered_ += own;
  });
  return before;
}

std::optional<SavedSummary> RowWriter::take_summary() {
  std::optional<SavedSummary> summary = sink_->take_summary();
  if (summary) rows_added_ = summary->rows;
  return summary;
}

void RowWriter::add(std::span<const WideSum> cells) {
  add_row([&](Bytes& bytes, u64 rows_before) { format_.append(bytes, rows_before + 1, cells); });
}

void RowWriter::add_row(FunctionRef<void(Bytes& bytes, u64 rows_before)> append) {
  if (++rows_added_ <= rows_kept_) return;
  sink_->abandon_if_hopeless([&] { append(waiting_.bytes, rows_added_ - 1); });
  ++waiting_.rows;
  flush_if_full();
}

void RowWriter::add_line(std::string_view line) {
  format_.append_line(waiting_.bytes, line);
  flush_if_full();
}

void RowWriter::add_text(std::string_view text) {
  waiting_.bytes.append(text);
  flush_if_full();
}

void RowWriter::flush_if_full() {
  constexpr size_t kMaxWaitingBytes = 48 * kKiB;  // so that the buffer stays too small to be charged
  if (waiting_.bytes.size() >= kMaxWaitingBytes) flush();
}

void RowWriter::flush() {
  waiting_.checksum = sink_->checksum_of(view(waiting_.bytes));
  place(waiting_);
  waiting_.write();
  clear(waiting_);
}

// A summary is due once enough has been written since the last to make its own size of no account. Without rows
// it is due after a time, which is then the most work that a kill can cost.
void RowWriter::pause(u64 covered, FunctionRef<Words()> summary) {
  constexpr u64 kBodyBytesPerSummaryByte = 16;
  constexpr double kSummaryBytesPerSecond = 100e3;
  flush();
  const u64 bytes_since = at().body_bytes - body_bytes_at_summary_;
  const double patience = std::max(kSecondsWithoutRows, real(summary_bytes_) / kSummaryBytesPerSecond);
  const bool is_due =
      bytes_since >= kBodyBytesPerSummaryByte * summary_bytes_ || since_summary_.seconds() >= patience;
  if (!is_due || !sink_->keeps_summaries()) return;
  const SavedSummary saved{covered, rows_added_, summary()};
  sink_->keep_summary(saved);
  since_summary_ = {};
  body_bytes_at_summary_ = at().body_bytes;
  summary_bytes_ = sizeof saved + sizeof(u64) * saved.words.size();
}

void RowWriter::finish() {
  flush();
  const u64 rows = at().rows;
  const std::string_view ending = format_.ending(at().body_bytes != 0);
  if (!ending.empty()) sink_->write_ending(ending);
  is_finishing_ = true;
  sink_->finish(has_late_header_ ? format_.header(rows) : "");
}

}  // namespace sievekit::detail::inline io_layer
