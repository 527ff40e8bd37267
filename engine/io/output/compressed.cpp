// A frame's journal record tells of the last chunk that ended within the frames so far. A resumed job goes on
// after that chunk, and drops the bytes that the frames hold already.
//
// A rare match's rows may take days to fill a frame. So when a chunk asks for it, the open frame is kept as it
// is after the last closed one, and a summary says how far it has come.
#include <utility>

#include "io/output/compressed.hpp"

#include "base/errors.hpp"
#include "io/compression/codecs.hpp"
#include "parallel/turns.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

constexpr u64 kFrameBytes = kMiB;

// That summary's words. The first tells it from a job's own.
enum OpenFrameWord : size_t {
  open_mark,
  closed_frames,
  rows_so_far,
  bytes_so_far,
  open_bytes,
  open_checksum,
  open_words
};
constexpr u64 kOpenFrameMark = 0x656D'6172'666E'6570;

class CompressedSink final : public Sink {
 public:
  CompressedSink(std::unique_ptr<Sink> packed, const Layout& layout)
      : packed_(std::move(packed)),
        kind_(layout.form.compression),
        header_bytes_(layout.header.size()),
        row_bytes_(layout.form.edition == Edition::first ? 1 : layout.row_bytes),
        frames_(packed_->at().chunks),
        is_catching_up_(frames_ != 0) {
    const Checkpoint& kept = packed_->at();
    if (kept.plain_bytes != 0) resume_at({kept.covered, kept.rows, kept.plain_bytes, 0, true});
    if (frames_ == 0) open_frame_ = layout.header;
    summary_ = packed_->take_summary();
    if (summary_ && summary_->words.size() == open_words && summary_->words[open_mark] == kOpenFrameMark) {
      reopen_frame(*summary_);
      summary_.reset();
    }
  }

  [[nodiscard]] bool keeps_summaries() const override { return packed_->keeps_summaries(); }
  void keep_summary(const SavedSummary& summary) override { packed_->keep_summary(summary); }
  std::optional<SavedSummary> take_summary() override { return std::move(summary_); }

  void finish(std::string_view /*late_header*/) override {
    if (!open_frame_.empty() || frames_ == 0) packed_->write_ending(compress_frame(kind_, open_frame_));
    packed_->finish({});
  }

  void abandon() override { packed_->abandon(); }

 private:
  // Some bytes of the output, and where they begin in it.
  struct Stretch {
    std::string_view bytes;
    u64 offset;
  };

  // If frame number `frame`, from 1, ends in the stretch: removes the bytes up to there, and returns them.
  std::optional<std::string_view> take_end_of_frame(u64 frame, Stretch& rest) const {
    const u64 least_end = frame * kFrameBytes;
    size_t size = 0;
    if (row_bytes_ != 0) {
      size = saturating_sub(header_bytes_ + round_up(least_end - header_bytes_, row_bytes_), rest.offset);
      if (size > rest.bytes.size()) return std::nullopt;
    } else {
      const size_t line_break = rest.bytes.find('\n', saturating_sub(least_end - 1, rest.offset));
      if (line_break == std::string_view::npos) return std::nullopt;
      size = line_break + 1;
    }
    const std::string_view taken = rest.bytes.substr(0, size);
    rest = {rest.bytes.substr(size), rest.offset + size};
    return taken;
  }

  Write keep_open_frame(const Checkpoint& reached) {
    const Words words{kOpenFrameMark,       frames_, reached.rows, reached.body_bytes, open_frame_.size(),
                      checksum(open_frame_)};
    return Write([this, words, bytes = open_frame_, covered = reached.covered, turn = turn_++] {
      turns_.take(
          turn, [] {},
          [&] {
            packed_->keep_tail(bytes);
            packed_->keep_summary({covered, packed_->at().rows, words});
          });
    });
  }

  // A later frame may have been closed, or begun to be written over it.
  void reopen_frame(const SavedSummary& summary) {
    const Words& words = summary.words;
    std::string bytes = packed_->read_tail(words[open_bytes]);
    if (words[closed_frames] != frames_ || checksum(bytes) != words[open_checksum]) return;
    open_frame_ = std::move(bytes);
    is_catching_up_ = false;
    resume_at({summary.covered, words[rows_so_far], words[bytes_so_far], 0, true});
  }

  Write place(std::span<const Chunk> chunks) override {
    Stretch rest{body_of(chunks), header_bytes_ + at().body_bytes};
    if (is_catching_up_) is_catching_up_ = !take_end_of_frame(frames_, rest);
    if (is_catching_up_) return {};
    std::vector<std::string_view> ends;
    while (const auto end = take_end_of_frame(frames_ + 1, rest)) {
      ends.push_back(*end);
      ++frames_;
    }
    if (ends.empty()) {
      open_frame_ += rest.bytes;
      return chunks.back().keeps_progress ? keep_open_frame(chunks.back().after(at())) : Write();
    }
    std::string beginning = std::exchange(open_frame_, std::string(rest.bytes));
    return Write([this, first = std::move(beginning), ends, before = at(), turn = turn_++]() mutable {
      ends.front() = first += ends.front();
      write_frames(ends, before, turn);
    });
  }

  void write_frames(std::span<const std::string_view> plain, const Checkpoint& before, u64 turn) {
    std::vector<std::string> frames;
    const auto compress = [&] {
      for (const std::string_view bytes : plain) frames.push_back(compress_frame(kind_, bytes));
    };
    turns_.take(turn, compress, [&] {
      for (const std::string& frame : frames) {
        packed_->write({.body = frame,
                        .body_checksum = packed_->checksum_of(frame),
                        .covered = before.covered,
                        .rows = before.rows - packed_->at().rows,
                        .plain_bytes = before.body_bytes});
      }
    });
  }

  std::unique_ptr<Sink> packed_;
  Compression kind_;
  u64 header_bytes_;
  u64 row_bytes_;
  u64 frames_;           // that are closed
  bool is_catching_up_;  // with the frames of an earlier run
  std::string open_frame_;
  std::optional<SavedSummary> summary_;  // the job's own
  Turns turns_;
  u64 turn_ = 0;
};

}  // namespace

Layout compressed_layout(const Layout& layout, const std::string& path) {
  const Compression kind = layout.form.compression;
  if (kind != Compression::gzip && kind != Compression::zstd)
    reject("sievekit compresses only as .gz and .zst; choose another name for {}", path);
  if (layout.late_header)
    reject(
        "this output cannot be compressed in the {} format, whose header is written last; choose u64 or text",
        name_of(layout.form.format));
  compress_frame(kind, {});  // fails now in a build without compression
  const auto in_frames = [kind](const std::string& job) {
    return job.empty() ? job : formatted("{} in {} frames", job, kind == Compression::gzip ? "gzip" : "zstd");
  };
  // Nothing that we write shrinks much below a tenth, and free space is checked against the least.
  return {.form = layout.form,
          .job = in_frames(layout.job),
          .estimate = layout.estimate / 10,
          .resumable = layout.resumable,
          .compressed = true,
          .outdated_job = in_frames(layout.outdated_job)};
}

std::unique_ptr<Sink> open_compressed(std::unique_ptr<Sink> packed, const Layout& layout) {
  return std::make_unique<CompressedSink>(std::move(packed), layout);
}

}  // namespace sievekit::detail::inline io_layer
