// A record of finished work that survives a kill: a heading that names the job, then fixed-size records, each
// with a checksum, so that a torn or damaged one ends the journal and is never believed.
#pragma once

#include "base/function_ref.hpp"
#include "io/file.hpp"
#include "io/words.hpp"

namespace sievekit::detail::inline io_layer {

// The job in the journal beside this output, if there is one. It takes no lock.
std::optional<std::string> unfinished_job(const std::string& output_path);

class Journal {
 public:
  using Record = std::array<u64, 5>;

  // Creates the file if need be, and holds its lock. Fails if another process has it; `guarded` names what
  // that process is then writing.
  Journal(const std::string& path, const std::string& guarded);

  // A journal with no name, for work that need not outlive the process.
  Journal();

  // The job in the heading; nothing if there is no whole heading. Refuses a file that is not a journal.
  [[nodiscard]] std::optional<std::string> job() const;

  // Forgets everything, and begins this job.
  void start(const std::string& job);

  // The one rule for unfinished work. With `resume` it is continued, if it is this job's, and the result is
  // true. With `force` it is to be started over. With neither it is refused, under the name `what`. Another
  // job's work is forgotten once the file `leftover` is removed.
  bool take_up(const std::string& job, bool resume, bool force, const std::string& what,
               const std::string& leftover);

  // After that, visits the records until one is damaged or `believe` returns false. Appending drops the rest.
  void replay(FunctionRef<bool(const Record&)> believe);

  // Then, drops so many of the records that were believed.
  void step_back(u64 records);

  // The number of records so far, and a visit to some of them, which must be whole.
  [[nodiscard]] u64 size() const;
  void read(u64 first, u64 count, FunctionRef<void(const Record&)> visit) const;

  // After take_up, the record that was appended last, if it is whole.
  [[nodiscard]] std::optional<Record> last_record() const;

  void append(std::span<const Record> records);
  void append(const Record& record) { append(std::span(&record, 1)); }

  [[nodiscard]] const std::string& path() const { return file_.path(); }
  void remove() const;

 private:
  void rewind(const std::string& job);

  // Visits the whole records from `offset` on, for as long as `believe` returns true. Returns where it stopped.
  u64 scan(u64 offset, FunctionRef<bool(const Record&)> believe) const;

  File file_;
  u64 seed_ = 0;
  u64 start_ = 0;
  u64 end_ = 0;
  bool trimmed_ = false;
};

}  // namespace sievekit::detail::inline io_layer
