#include "io/output/safe_file.hpp"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <deque>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "io/output/file_body.hpp"
#include "io/output/journal.hpp"
#include "machine/paths.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

// No chunk comes near this; a journal that says otherwise is not believed.
constexpr u64 kLargestChunk = 256 * kMiB;

// The journal gets this record before the file is synced. If it is the last one, that sync may have failed.
// No chunk is so large, so it ends a replay.
constexpr Journal::Record kSyncBegun{0, 0, kMax64, 0, 0};

// A summary's record is {covered, rows, this, the number of its words}. The words fill the records after it.
constexpr u64 kSummaryMark = kMax64 - 1;

// Gathers the summaries of a journal as it is replayed. One can be recorded before its rows are.
class SummaryReplay {
 public:
  // Returns whether the record is part of a summary.
  bool take(const Journal::Record& record) {
    if (missing_words_ != 0) {
      const auto words = std::span(record).first(std::min<u64>(missing_words_, record.size()));
      waiting_.back().words.insert(waiting_.back().words.end(), words.begin(), words.end());
      missing_words_ -= words.size();
      return true;
    }
    if (record[2] != kSummaryMark) return false;
    waiting_.push_back({record[0], record[1], {}});
    missing_words_ = record[3];
    return true;
  }

  // Says that the file has so many rows.
  void confirm(u64 rows) {
    const size_t torn = missing_words_ != 0 ? 1 : 0;
    for (; waiting_.size() > torn && waiting_.front().rows <= rows; waiting_.pop_front())
      confirmed_ = std::move(waiting_.front());
  }

  // The records at the journal's end that belong to a summary which was cut short.
  [[nodiscard]] u64 torn_records() const {
    return missing_words_ == 0 ? 0 : 1 + waiting_.back().words.size() / std::tuple_size_v<Journal::Record>;
  }

  std::optional<SavedSummary> take_confirmed() { return std::move(confirmed_); }

 private:
  std::deque<SavedSummary> waiting_;
  u64 missing_words_ = 0;
  std::optional<SavedSummary> confirmed_;
};

class SafeFile final : public Sink {
 public:
  SafeFile(const Output& output, const Layout& layout)
      : force_(output.force),
        resumable_(layout.resumable),
        compressed_(layout.compressed),
        path_(resolve_links(output.path)),  // the link stays, and its target is replaced

        partial_path_(path_ + ".partial"),
        journal_(path_ + ".journal", path_),
        index_at_(layout.header.size()),
        body_at_(index_at_ + layout.index_bytes) {
    const std::optional<std::string> found = journal_.job();
    const bool unfinished = found.has_value() && status_of(partial_path_).has_value();
    const std::string own_job = layout.job + std::string(journal_ending_of(layout.form.edition));
    const std::string& job =
        !layout.former_job.empty() && found == layout.former_job ? layout.former_job : own_job;
    try {
      check_may_create(output, path_);  // again, now that no other writer can finish first
      if (status_of(partial_path_) && !output.force && !(unfinished && resumable_)) {
        throw OutputError(ErrorKind::io, Cause::unresumable,
                          formatted("{} is in the way, and cannot be resumed", partial_path_));
      }
      const bool starts_over = output.resume && found == layout.outdated_job;
      if (unfinished && !starts_over &&
          journal_.take_up(job, output.resume, output.force, partial_path_, partial_path_)) {
        resume(layout);
      } else {
        begin(own_job, layout);
      }
      partial_->write_at(0, layout.header);
      // The compressor is slower than the cache, and has the memory that is set aside for the output.
      body_.emplace(*partial_, body_at_ + at().body_bytes, compressed_ ? 0 : layout.estimate);
    } catch (const Error&) {
      if (!unfinished) discard(partial_.has_value());
      throw;
    }
  }

  ~SafeFile() override {
    if (!closed_ && !has_work_ && partial_->is_at_its_path()) discard(true);  // nothing is lost
  }

  [[nodiscard]] u64 checksum_of(std::string_view body) const override { return checksum(body); }

  [[nodiscard]] bool keeps_summaries() const override { return true; }
  std::optional<SavedSummary> take_summary() override { return std::move(summary_); }

  void keep_summary(const SavedSummary& summary) override {
    std::vector<Journal::Record> records{{summary.covered, summary.rows, kSummaryMark, summary.words.size()}};
    for (std::span<const u64> rest = summary.words; !rest.empty();) {
      Journal::Record& record = records.emplace_back();
      const size_t count = std::min(rest.size(), record.size());
      std::copy_n(rest.begin(), count, record.begin());
      rest = rest.subspan(count);
    }
    keeping_work([&] { journal_.append(records); });
    has_work_ = true;
  }

  void keep_tail(std::string_view bytes) override {
    keeping_work([&] { partial_->write_at(body_at_ + at().body_bytes, bytes); });
  }

  [[nodiscard]] std::string read_tail(u64 size) const override {
    return partial_->read_at(body_at_ + at().body_bytes, std::min(size, kLargestChunk));
  }

  void finish(std::string_view late_header) override {
    keeping_work([&] { body_->finish(); });
    partial_->write_at(0, late_header);
    partial_->truncate(body_at_ + at().body_bytes);
    platform::copy_permissions(path_, partial_->descriptor(), false);
    keeping_work([&] {
      journal_.append(kSyncBegun);
      partial_->sync();
    });
    publish();
    closed_ = true;
    platform::remove_file(manifest_path(path_));  // it told of the file that had this name
    if (!platform::sync_folder(folder_of(path_))) fail_system("sync", folder_of(path_));
    journal_.remove();
  }

  void abandon() override {
    closed_ = true;
    if (partial_->is_at_its_path()) discard(true);
  }

 private:
  void discard(bool with_partial) const noexcept {  // on the way out with another error, which matters more
    if (with_partial) platform::remove_file(partial_path_);
    platform::remove_file(journal_.path());
  }

  void begin(const std::string& job, const Layout& layout) {
    const auto old = status_of(partial_path_);
    check_free_space(path_, saturating_sub(layout.estimate, old ? old->bytes_on_disk : 0));
    journal_.start(job);
    if (old && old->is_regular())
      platform::remove_file(partial_path_);  // another writer may still have it open
    partial_.emplace(partial_path_, OpenMode::create_own);
    platform::copy_permissions(path_, partial_->descriptor(), true);
  }

  void resume(const Layout& layout) {
    platform::make_writable(partial_path_);
    partial_.emplace(partial_path_, OpenMode::update_own);
    has_work_ = true;
    check_free_space(path_, saturating_sub(layout.estimate, partial_->size()));
    const bool must_write_again = journal_.last_record() == kSyncBegun;
    SummaryReplay summaries;
    journal_.replay([&](const Journal::Record& record) {
      summaries.confirm(at().rows);
      if (summaries.take(record)) return true;
      const auto [covered, rows, body_end, fourth, sum] = record;
      const u64 index_end = compressed_ ? 0 : fourth;
      const u64 body_size = body_end - at().body_bytes;
      const u64 index_size = index_end - at().index_bytes;
      if (body_size > kLargestChunk || index_size > kLargestChunk) return false;
      const std::string body = partial_->read_at(body_at_ + at().body_bytes, body_size);
      const std::string index = partial_->read_at(index_at_ + at().index_bytes, index_size);
      if (checksum(index, checksum(body)) != sum) return false;
      if (must_write_again) {
        partial_->write_at(body_at_ + at().body_bytes, body);
        partial_->write_at(index_at_ + at().index_bytes, index);
      }
      if (layout.on_resumed && !compressed_) layout.on_resumed(at().rows, body);
      resume_at({covered, rows, body_end, index_end, true, at().chunks + 1, compressed_ ? fourth : 0});
      return true;
    });
    summaries.confirm(at().rows);
    journal_.step_back(summaries.torn_records());
    summary_ = summaries.take_confirmed();
  }

  // A record may reach the journal before its bytes reach the file. Its checksum then fails, and so a resumed
  // job starts from the first chunk that is missing.
  Write place(std::span<const Chunk> chunks) override {
    std::vector<Journal::Record> records;
    Checkpoint next = at();
    for (const Chunk& chunk : chunks) {
      next = chunk.after(next);
      records.push_back({next.covered, next.rows, next.body_bytes,
                         compressed_ ? next.plain_bytes : next.index_bytes,
                         checksum(chunk.index, chunk.body_checksum)});
    }
    keeping_work([&] { journal_.append(records); });
    return Write([this, start = at(), write_body = body_->append(body_of(chunks)), index = index_of(chunks)] {
      keeping_work([&] {
        write_body();
        partial_->write_at(index_at_ + start.index_bytes, index);
      });
      if (!start.started) has_work_ = true;
    });
  }

  // If a write fails, the error says what can be resumed.
  void keeping_work(FunctionRef<void()> write) {
    try {
      write();
    } catch (const Error& error) {
      if (!has_work_ || !resumable_) throw;
      throw OutputError(error.kind(), Cause::interrupted, error.what(), error.error_number());
    }
  }

  // Without `force`, a file that has appeared meanwhile is not replaced.
  void publish() const {
    // Some network file systems grant a lock on each host. A writer on another has then made a file of its own.
    if (!partial_->is_at_its_path()) fail(ErrorKind::io, "another process has taken over {}", path_);
    if (platform::rename_if_free(partial_path_, path_)) return;
    if (!force_ && status_of(path_)) {
      const std::string fact = formatted("{} appeared while it was being written", path_);
      if (resumable_) throw OutputError(ErrorKind::io, Cause::appeared, fact);
      fail(ErrorKind::io, "{}; the result is in {}", fact, partial_path_);
    }
    if (!platform::rename_over(partial_path_, path_)) fail_system("rename", partial_path_);
  }

  bool force_;
  bool resumable_;
  bool compressed_;  // then there is no index, and a record has plain_bytes in place of its size
  std::string path_;
  std::string partial_path_;
  Journal journal_;
  std::optional<File> partial_;
  std::optional<FileBody> body_;
  std::optional<SavedSummary> summary_;
  u64 index_at_;
  u64 body_at_;
  std::atomic<bool> has_work_ = false;  // that a resumed job could keep
  bool closed_ = false;
};

}  // namespace

std::string manifest_path(const std::string& path) {
  const std::filesystem::path target = native_path(resolve_links(path));
  return path_text(target.parent_path() / native_path(formatted(".{}.manifest", path_text(target.filename()))));
}

void check_may_create(const Output& output, const std::string& path) {
  if (!output.force && status_of(path))
    throw OutputError(ErrorKind::io, Cause::exists, formatted("{} exists", path), EEXIST);
}

std::unique_ptr<Sink> open_safe_file(const Output& output, const Layout& layout) {
  check_may_create(output, output.path);
  return std::make_unique<SafeFile>(output, layout);
}

}  // namespace sievekit::detail::inline io_layer
