#include "io/output/journal.hpp"

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "base/text.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

constexpr std::string_view kJournalMagic = "sievekit journal 1: ";
constexpr size_t kLongestHeading = 4096;
constexpr size_t kRecordBytes = sizeof(Journal::Record) + 8;

std::string heading(const std::string& job) { return formatted("{}{}\n", kJournalMagic, job); }

File open_locked(const std::string& path, const std::string& guarded) {
  platform::make_writable(path);
  for (;;) {
    File file(path, OpenMode::update_or_create_own);
    file.lock(formatted("another process is writing {}", guarded));
    if (file.is_at_its_path()) return file;  // the last holder may have removed it before we had the lock
  }
}

std::optional<std::string> job_in(std::string_view text) {
  const size_t end = text.find('\n');
  if (!text.starts_with(kJournalMagic) || end == std::string_view::npos) return std::nullopt;
  return std::string(text.substr(kJournalMagic.size(), end - kJournalMagic.size()));
}

// A heading without its defaults and checksums, which leaves about what the user typed.
std::string job_in_words(const std::string& heading) {
  std::string words = heading + " ";
  for (const std::string_view unsaid :
       {"pattern 0 ", "residue 0 mod 1 ", "numbered on ", "in gzip frames ", "in zstd frames ", "edition 2 "})
    boost::erase_first(words, unsaid);
  for (const std::string_view before_number : {" of files ", " of ", " from "}) {
    const size_t start = words.find(before_number);
    if (start != std::string::npos) words.erase(start, words.find(' ', start + before_number.size()) - start);
  }
  boost::replace_first(words, " as json ", " as jsonl ");
  boost::replace_first(words, " as json-array ", " as json ");
  return std::string(trim(words));
}

}  // namespace

std::optional<std::string> unfinished_job(const std::string& output_path) {
  const std::string path = resolve_links(output_path) + ".journal";
  const auto status = status_of(path);
  if (!status || !status->is_regular()) return std::nullopt;
  return job_in(File(path, OpenMode::read).read_at(0, kLongestHeading));
}

Journal::Journal(const std::string& path, const std::string& guarded) : file_(open_locked(path, guarded)) {}

Journal::Journal() : file_(File::temporary()) {}

std::optional<std::string> Journal::job() const {
  const std::string text = file_.read_at(0, kLongestHeading);
  if (auto found = job_in(text)) return found;
  // A crash can leave part of the heading, or zeros where it was to go.
  if (text.starts_with(kJournalMagic) || kJournalMagic.starts_with(text) ||
      text.find_first_not_of('\0') == std::string::npos) {
    return std::nullopt;
  }
  fail(ErrorKind::bad_data, "{} is not a journal that this version can read; move it away", file_.path());
}

void Journal::start(const std::string& job) {
  file_.truncate(0);
  file_.write_at(0, heading(job));
  rewind(job);
}

void Journal::rewind(const std::string& job) {
  seed_ = checksum(job);
  start_ = heading(job).size();
  end_ = start_;
}

bool Journal::take_up(const std::string& job, bool resume, bool force, const std::string& what,
                      const std::string& leftover) {
  const std::optional<std::string> found = this->job();
  if (!found || (force && !resume)) return false;
  if (!resume) throw OutputError(ErrorKind::io, Cause::unfinished, formatted("{} is unfinished", what));
  if (found != job) {
    const std::string begun = job_in_words(*found);
    fail(ErrorKind::bad_data,
         "{} belongs to a different job: {}{}; repeat that job to finish it, or remove {} to start over", what,
         printable(begun), begun == job_in_words(job) ? ", with other input files or options" : "", leftover);
  }
  rewind(job);
  return true;
}

u64 Journal::scan(u64 offset, FunctionRef<bool(const Record&)> believe) const {
  constexpr size_t kRecordsAtOnce = 1024;
  for (;;) {
    const std::string bytes = file_.read_at(offset, kRecordsAtOnce * kRecordBytes);
    for (size_t i = 0; i < kRecordsAtOnce; ++i) {
      const std::string_view sealed = std::string_view(bytes).substr(i * kRecordBytes);
      const auto record = unseal<std::tuple_size_v<Record>>(sealed, seed_ + offset);
      if (!record || !believe(*record)) return offset;
      offset += kRecordBytes;
    }
  }
}

void Journal::replay(FunctionRef<bool(const Record&)> believe) { end_ = scan(end_, believe); }

void Journal::step_back(u64 records) { end_ -= records * kRecordBytes; }

u64 Journal::size() const { return (end_ - start_) / kRecordBytes; }

void Journal::read(u64 first, u64 count, FunctionRef<void(const Record&)> visit) const {
  if (count == 0) return;
  scan(start_ + first * kRecordBytes, [&](const Record& record) {
    visit(record);
    return --count != 0;
  });
  if (count != 0) fail(ErrorKind::bad_data, "{} has been damaged while it was in use", path());
}

std::optional<Journal::Record> Journal::last_record() const {
  const u64 records = saturating_sub(file_.size(), end_) / kRecordBytes;
  if (records == 0) return std::nullopt;
  const u64 offset = end_ + (records - 1) * kRecordBytes;
  return unseal<std::tuple_size_v<Record>>(file_.read_at(offset, kRecordBytes), seed_ + offset);
}

void Journal::append(std::span<const Record> records) {
  if (!trimmed_) file_.truncate(end_);
  trimmed_ = true;
  std::string bytes;
  for (const Record& record : records) bytes += seal(record, seed_ + end_ + bytes.size());
  file_.write_at(end_, bytes);
  end_ += bytes.size();
}

void Journal::remove() const {
  if (!platform::remove_file(file_.path())) fail_system("remove", file_.path());
}

}  // namespace sievekit::detail::inline io_layer
