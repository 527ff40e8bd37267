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
  reopen(job);
}

void Journal::reopen(const std::string& job) {
  if (const auto found = this->job(); found != job) {
    fail(ErrorKind::bad_data, "{} belongs to a different job ({}), not to {}", file_.path(),
         printable(found.value_or("")), job);
  }
  seed_ = checksum(job);
  end_ = heading(job).size();
}

std::optional<Journal::Record> Journal::next() const {
  return unseal<std::tuple_size_v<Record>>(file_.read_at(end_, kRecordBytes), seed_ + end_);
}

void Journal::accept() { end_ += kRecordBytes; }

void Journal::append(const Record& record) {
  if (!std::exchange(trimmed_, true)) file_.truncate(end_);
  file_.write_at(end_, seal(record, seed_ + end_));
  accept();
}

void refuse_unfinished(const std::string& path) {
  throw OutputError(ErrorKind::io, Cause::unfinished, formatted("{} is unfinished", path));
}

void Journal::remove() const {
  if (unlink(file_.path().c_str()) != 0) fail_system("remove", file_.path());
}

}  // namespace sievekit::detail
