// Where encoded output goes: a callback, a device, or a file that is safe to interrupt.
//
// An output is a header, an index and a body, in that order. The first two have sizes known beforehand, and
// most formats have neither. Body and index grow a chunk at a time. Only finding a chunk's place has to go in
// order; in a file, the workers then write their chunks themselves.
#pragma once

#include <cassert>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "base/range.hpp"
#include "io/format.hpp"
#include "io/words.hpp"

namespace sievekit::detail::inline io_layer {

struct Layout {
  Form form;
  std::string job;   // all that decides the bytes, in words: only the same job can resume a file
  u64 estimate = 0;  // of the whole size
  std::string header{};
  bool late_header = false;  // `header` only holds the place until `finish`, so the output cannot be a stream
  u64 index_bytes = 0;
  u64 row_bytes = 0;        // if every row has this size; otherwise a line break ends a row
  bool resumable = true;    // if not, no message suggests it
  bool compressed = false;  // the chunks are frames of another output

  // Other headings that a journal of the first edition can have for this job. Under the first it is continued.
  // Under the second it had other bytes, and so it starts over.
  std::string former_job{};
  std::string outdated_job{};

  // While an uncompressed file is being resumed, this sees each chunk that is kept.
  std::function<void(u64 first_row, std::string_view body)> on_resumed{};
};

// How far an output has come.
struct Checkpoint {
  u64 covered = 0;  // the last number that is dealt with, if `started`
  u64 rows = 0;
  u64 body_bytes = 0;
  u64 index_bytes = 0;
  bool started = false;
  u64 chunks = 0;
  u64 plain_bytes = 0;  // as in Chunk
};

// All that a job's rows depend on, once it has covered so much and found so many of them.
struct SavedSummary {
  u64 covered;
  u64 rows;
  Words words;
};

struct Chunk {
  std::string_view body;
  u64 body_checksum;  // from Sink::checksum_of, which workers call so that the writer need not
  u64 covered;
  u64 rows;
  std::string_view index{};
  u64 plain_bytes = 0;  // of a compressed frame: the size of the body up to `covered`, before compression
  bool keeps_progress =
      false;  // a resumed job must go on after this chunk, even if it is empty or closes no frame

  [[nodiscard]] Checkpoint after(const Checkpoint& at) const {
    return {covered,       at.rows + rows, at.body_bytes + body.size(), at.index_bytes + index.size(), true,
            at.chunks + 1, plain_bytes};
  }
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

  // What is left to do once chunks have their place. Calling it a second time does nothing.
  class Write {
   public:
    Write() = default;
    explicit Write(std::function<void()> action) : action_(std::move(action)) {}
    void operator()() {
      std::function<void()> action;
      action.swap(action_);
      if (action) action();
    }

   private:
    std::function<void()> action_;
  };

  // If so, any thread may reserve, one at a time, and run the Writes, which must begin in order. If not,
  // `reserve` does all the writing, and belongs on the calling thread.
  [[nodiscard]] virtual bool writes_later() const { return true; }

  // Gives the next place to chunks whose bodies lie end to end in memory, and stay there until the Write has
  // run.
  [[nodiscard]] Write reserve(std::span<const Chunk> chunks) {
    assert(!chunks.empty());
    Write rest = place(chunks);
    for (const Chunk& chunk : chunks) at_ = chunk.after(at_);
    return rest;
  }
  [[nodiscard]] Write reserve(const Chunk& chunk) { return reserve({&chunk, 1}); }
  void write(const Chunk& chunk) { reserve(chunk)(); }

  // Writes bytes that no more may follow. They get a wrong checksum, so that a resumed job writes them again.
  void write_ending(std::string_view bytes) { write({bytes, ~checksum_of(bytes), 0, 0}); }

  // A sink with a journal keeps summaries there. After a resume, it has the last one whose rows are all in the
  // file. No Write may be running meanwhile.
  [[nodiscard]] virtual bool keeps_summaries() const { return false; }
  virtual void keep_summary(const SavedSummary& /*summary*/) {}
  virtual std::optional<SavedSummary> take_summary() { return std::nullopt; }

  // Such a sink also keeps bytes after the body's end, until the next chunk takes their place.
  virtual void keep_tail(std::string_view /*bytes*/) {}
  [[nodiscard]] virtual std::string read_tail(u64 /*size*/) const { return {}; }

  virtual void finish(std::string_view late_header) = 0;

  // For a job that can never finish: leaves nothing behind to resume.
  virtual void abandon() {}

  // Abandons the output if `work` meets faulty input, or a value that the format cannot hold.
  template <class Work>
  void abandon_if_hopeless(const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::overflow || error.kind() == ErrorKind::bad_data) abandon();
      throw;
    }
  }

 protected:
  virtual Write place(std::span<const Chunk> chunks) = 0;  // at() is still where they begin
  void resume_at(const Checkpoint& checkpoint) { at_ = checkpoint; }

 private:
  Checkpoint at_;
};

// The bodies of chunks that lie end to end, and their parts of the index.
std::string_view body_of(std::span<const Chunk> chunks);
std::string index_of(std::span<const Chunk> chunks);

// Whether the path is a device, a FIFO or an open descriptor, beside which no other file belongs.
bool is_written_in_place(const std::string& path);

// Refuses output of this size if the path's file system has no room for it.
void check_free_space(const std::string& path, u64 bytes);

}  // namespace sievekit::detail::inline io_layer
