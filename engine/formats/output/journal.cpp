#include "formats/output/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <utility>

#include "base/errors.hpp"

namespace sievekit::detail {
namespace {

constexpr std::string_view kJournalMagic = "sievekit journal 1: ";
constexpr size_t kLongestHeading = 4096;
constexpr size_t kRecordBytes = sizeof(Journal::Record) + 8;

std::string heading(const std::string& job) { return formatted("{}{}\n", kJournalMagic, job); }

File open_locked(const std::string& path, const std::string& guarded) {
  make_writable(path);
  for (;;) {
    File file(path, O_RDWR | O_CREAT | O_NOFOLLOW);
    if (!file.try_lock()) fail(ErrorKind::io, "another process is writing {}", guarded);
    // The last holder may have removed the file between our opening and our locking it.
    if (const auto named = status_of(path); named && named->st_ino == file.status().st_ino) return file;
  }
}

}  // namespace

Journal::Journal(const std::string& path, const std::string& guarded) : file_(open_locked(path, guarded)) {}

std::optional<std::string> Journal::job() const {
  const std::string text = file_.read_at(0, kLongestHeading);
  const size_t end = text.find('\n');
  if (text.starts_with(kJournalMagic) && end != std::string::npos)
    return text.substr(kJournalMagic.size(), end - kJournalMagic.size());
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
  end_ = heading(job).size();
}

bool Journal::take_up(const std::string& job, bool resume, bool force, const std::string& what) {
  const std::optional<std::string> found = this->job();
  if (!found || (force && !resume)) return false;
  if (!resume) throw OutputError(ErrorKind::io, Cause::unfinished, formatted("{} is unfinished", what));
  if (found != job)
    fail(ErrorKind::bad_data, "{} belongs to a different job ({}), not to {}", path(), printable(*found), job);
  rewind(job);
  return true;
}

void Journal::replay(FunctionRef<bool(const Record&)> believe) {
  for (;; end_ += kRecordBytes) {
    const auto record = unseal<std::tuple_size_v<Record>>(file_.read_at(end_, kRecordBytes), seed_ + end_);
    if (!record || !believe(*record)) return;
  }
}

void Journal::append(std::span<const Record> records) {
  if (!std::exchange(trimmed_, true)) file_.truncate(end_);
  std::string bytes;
  for (const Record& record : records) bytes += seal(record, seed_ + end_ + bytes.size());
  file_.write_at(end_, bytes);
  end_ += bytes.size();
}

void Journal::remove() const {
  if (unlink(file_.path().c_str()) != 0) fail_system("remove", file_.path());
}

}  // namespace sievekit::detail
