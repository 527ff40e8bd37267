// A record of finished work that survives a kill: a heading that names the job, then fixed-size records, each
// with a checksum, so that a torn or damaged one ends the journal and is never believed.
#pragma once

#include "formats/file.hpp"
#include "formats/words.hpp"

namespace sievekit::detail {

class Journal {
 public:
  using Record = std::array<u64, 5>;

  // Creates the file if need be, and holds its lock. Fails if another process has it; `guarded` names what
  // that process is then writing.
  Journal(const std::string& path, const std::string& guarded);

  // The job in the heading; nothing if there is no whole heading. Refuses a file that is not a journal.
  [[nodiscard]] std::optional<std::string> job() const;

  // Forgets everything, and begins this job.
  void start(const std::string& job);

  // Refuses another job's journal. Then `next` reads from the first record.
  void reopen(const std::string& job);

  // The next record, if it is whole. `accept` keeps it; `append` drops every record not accepted.
  [[nodiscard]] std::optional<Record> next() const;
  void accept();
  void append(const Record& record);

  [[nodiscard]] const std::string& path() const { return file_.path(); }
  void remove() const;

 private:
  File file_;
  u64 seed_ = 0;
  u64 end_ = 0;
  bool trimmed_ = false;
};

// For work that a journal shows to be unfinished, when the user has said neither to resume nor to start over.
[[noreturn]] void refuse_unfinished(const std::string& path);

}  // namespace sievekit::detail
