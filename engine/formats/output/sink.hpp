// Where encoded output goes: a callback, a device, or a file that is safe to interrupt.
//
// An output is a header, an index and a body, in that order. The first two have sizes known beforehand, and
// most formats have neither. Body and index grow a chunk at a time.
#pragma once

#include <memory>
#include <string>

#include "base/range.hpp"
#include "formats/format.hpp"
#include "formats/words.hpp"

namespace sievekit::detail {

struct Layout {
  Format format;
  std::string job;  // all that decides the bytes, in words: only the same job can resume a file
  u64 estimate;     // of the whole size
  std::string header{};
  bool late_header = false;  // `header` only holds the place until `finish`, so the output cannot be a stream
  u64 index_bytes = 0;
  bool resumable = true;  // if not, no message suggests it
};

// How far an output has come.
struct Checkpoint {
  u64 covered = 0;  // the last number that is dealt with, if `started`
  u64 rows = 0;
  u64 body_bytes = 0;
  u64 index_bytes = 0;
  bool started = false;
};

struct Chunk {
  std::string_view body;
  u64 body_checksum;  // from Sink::checksum_of, which workers call so that the writer need not
  u64 covered;
  u64 rows;
  std::string_view index{};
};

class Sink {
 public:
  // Makes every check that can be made before any work is done.
  static std::unique_ptr<Sink> open(const Output& output, const Layout& layout);

  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  // After a resume, this starts where the file ends.
  [[nodiscard]] const Checkpoint& at() const { return at_; }

  // The part of the job's range that is still to be written.
  [[nodiscard]] Range rest(Range range) const { return at_.started ? range.above(at_.covered) : range; }

  [[nodiscard]] virtual u64 checksum_of(std::string_view /*body*/) const { return 0; }

  void write(const Chunk& chunk) {
    const Checkpoint next{chunk.covered, at_.rows + chunk.rows, at_.body_bytes + chunk.body.size(),
                          at_.index_bytes + chunk.index.size(), true};
    put(chunk, next);
    at_ = next;
  }

  virtual void finish(std::string_view late_header) = 0;

  // For a job that can never finish: leaves nothing behind to resume.
  virtual void abandon() {}

 protected:
  virtual void put(const Chunk& chunk, const Checkpoint& next) = 0;
  void resume_at(const Checkpoint& checkpoint) { at_ = checkpoint; }

 private:
  Checkpoint at_;
};

// Whether the path is a device, a FIFO or an open descriptor, beside which no other file belongs.
bool is_written_in_place(const std::string& path);

// Refuses output of this size if the path's file system has no room for it.
void check_free_space(const std::string& path, u64 bytes);

}  // namespace sievekit::detail
