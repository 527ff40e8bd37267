// The one way out for rows: it takes them in order to a callback, a pipe or a file.
//
// A job gives its rows in one of two ways.
//
//   - Tasks encode batches in parallel (`write`). No row depends on an earlier one, so a resumed job goes on
//     after the last batch that its file has.
//   - One thread adds rows as it finds them (`add`). Now and then the journal gets a summary of all that the
//     next rows depend on (`pause`). A resumed job goes on from the last summary, or else from the start, and
//     the rows that its file already has are dropped.
#pragma once

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "io/rows/row_format.hpp"
#include "parallel/turns.hpp"

namespace sievekit::detail::inline io_layer {

class RowWriter {
 public:
  // Whole rows, on their way out.
  struct Batch {
    Bytes bytes;
    u64 rows = 0;
    std::optional<u64> covered;  // the job is done up to here once these are written

    Appender<u64> unnumbered;  // room for a b-file's values, until their indices are known
    u64 checksum = 0;
    Sink::Write write;
  };

  // Opens the output, which ends after `max_rows`.
  RowWriter(RowFormat format, const Output& output, const Layout& layout, u64 max_rows = kMax64);
  RowWriter(const RowWriter&) = delete;
  RowWriter& operator=(const RowWriter&) = delete;
  ~RowWriter();

  [[nodiscard]] const RowFormat& format() const { return format_; }
  [[nodiscard]] const Checkpoint& at() const { return sink_->at(); }

  // The part of the job's range that no batch has covered.
  [[nodiscard]] Range rest(Range range) const { return sink_->rest(range); }

  // Calls encode(task, batch) for each task, in parallel. `tasks` has an in_order, as StageTasks has.
  template <class Tasks, class Encode>
  void write(Tasks&& tasks, const Encode& encode) {
    const auto produce = [&](auto& task, Batch& batch) {
      clear(batch);
      encode(task, batch);
      batch.checksum = sink_->checksum_of(view(batch.bytes));
    };
    const auto consume = [&](Batch& batch) { return place(batch); };
    turns_.emplace();
    rows_numbered_ = at().rows;
    sink_->abandon_if_hopeless(
        [&] { tasks.template in_order<Batch>(produce, consume, sink_->writes_later()); });
  }

  // For tasks that number their rows: counts the rows of this one, and returns how many come before them. Every
  // task of a `write` must call it, or none.
  u64 rows_before(u64 task, FunctionRef<u64()> count_rows);

  // The summary from which a job that adds its rows goes on. It must ask before its first row.
  std::optional<SavedSummary> take_summary();

  // For a job that goes on by adding rows after its batches, and has no summary yet.
  void add_after_batches() { rows_added_ = at().rows; }

  void add(std::span<const WideSum> cells);
  void add(std::initializer_list<WideSum> cells) { add(std::span(cells)); }
  // A row that the caller appends to the bytes, given the number of rows before it.
  void add_row(FunctionRef<void(Bytes& bytes, u64 rows_before)> append);
  void add_line(std::string_view line);

  // Bytes that are no whole row, for output that cannot be resumed.
  void add_text(std::string_view text);

  // Lets the rows so far out, so that a reader gets them as they are found.
  void flush();

  // The same, and says that all rows up to `covered` have been added.
  void pause(u64 covered, FunctionRef<Words()> summary);

  void finish();

  // For a job that can never finish: leaves nothing behind to resume.
  void abandon() { sink_->abandon(); }

 private:
  static void clear(Batch& batch);

  // Gives the batch its place, and leaves batch.write to be run. Returns false once the output is full.
  bool place(Batch& batch);
  void flush_if_full();

  RowFormat format_;
  std::unique_ptr<Sink> sink_;
  bool is_resumable_;
  bool has_late_header_;
  bool is_finishing_ = false;
  u64 max_rows_;

  std::optional<Turns> turns_;
  u64 rows_numbered_ = 0;

  Batch waiting_;
  u64 rows_added_ = 0;  // since the job's start, with those that were dropped
  u64 rows_kept_;       // from an earlier run
  Stopwatch since_progress_;
  Stopwatch since_summary_;
  u64 body_bytes_at_summary_ = 0;
  u64 summary_bytes_ = 0;  // of the last
};

}  // namespace sievekit::detail::inline io_layer
