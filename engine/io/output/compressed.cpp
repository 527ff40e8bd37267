// A frame's journal record tells of the last chunk that ended within the frames so far. A resumed job goes on
// after that chunk, and drops the bytes that the frames hold already.
#include "io/output/compressed.hpp"

#include "base/errors.hpp"
#include "io/compression/codecs.hpp"
#include "parallel/turns.hpp"

namespace sievekit::detail {
namespace {

constexpr u64 kFrameBytes = kMiB;

class CompressedSink final : public Sink {
 public:
  CompressedSink(std::unique_ptr<Sink> packed, const Layout& layout, Compression kind)
      : packed_(std::move(packed)),
        kind_(kind),
        header_bytes_(layout.header.size()),
        frames_(packed_->at().chunks) {
    const Checkpoint& kept = packed_->at();
    if (kept.plain_bytes != 0) resume_at({kept.covered, kept.rows, kept.plain_bytes, 0, true});
    if (frames_ == 0) open_frame_ = layout.header;
  }

  void finish(std::string_view /*late_header*/) override {
    if (!open_frame_.empty() || frames_ == 0) packed_->write_ending(compress_frame(kind_, open_frame_));
    packed_->finish({});
  }

  void abandon() override { packed_->abandon(); }

 private:
  Write place(std::span<const Chunk> chunks) override {
    std::string_view body = body_of(chunks);
    body.remove_prefix(
        std::min<u64>(body.size(), saturating_sub(frames_ * kFrameBytes, header_bytes_ + at().body_bytes)));
    if (open_frame_.size() + body.size() < kFrameBytes) {
      open_frame_ += body;
      return {};
    }
    const size_t to_close = kFrameBytes - open_frame_.size();
    const std::string_view whole = body.substr(to_close, round_down(body.size() - to_close, kFrameBytes));
    std::string first = std::move(open_frame_);
    open_frame_ = body.substr(to_close + whole.size());
    frames_ += 1 + whole.size() / kFrameBytes;
    return Write([this, first = std::move(first), closing = body.substr(0, to_close), whole, before = at(),
                  turn = turn_++]() mutable {
      std::vector<std::string> frames;
      const auto compress = [&] {
        frames.push_back(compress_frame(kind_, first += closing));
        for (size_t at = 0; at < whole.size(); at += kFrameBytes)
          frames.push_back(compress_frame(kind_, whole.substr(at, kFrameBytes)));
      };
      turns_.take(turn, compress, [&] {
        for (const std::string& frame : frames)
          packed_->write({frame,
                          packed_->checksum_of(frame),
                          before.covered,
                          before.rows - packed_->at().rows,
                          {},
                          before.body_bytes});
      });
    });
  }

  std::unique_ptr<Sink> packed_;
  Compression kind_;
  u64 header_bytes_;
  u64 frames_;  // that are closed
  std::string open_frame_;
  Turns turns_;
  u64 turn_ = 0;
};

}  // namespace

Layout compressed_layout(const Layout& layout, Compression kind, const std::string& path) {
  if (kind != Compression::gzip && kind != Compression::zstd)
    reject("sievekit compresses only as .gz and .zst; choose another name for {}", path);
  if (layout.late_header)
    reject(
        "this output cannot be compressed in the {} format, whose header is written last; choose u64 or text",
        name_of(layout.format));
  compress_frame(kind, {});  // fails now in a build without compression
  const auto in_frames = [kind](const std::string& job) {
    return job.empty() ? job : formatted("{} in {} frames", job, kind == Compression::gzip ? "gzip" : "zstd");
  };
  // Nothing that we write shrinks much below a tenth, and free space is checked against the least.
  return {.format = layout.format,
          .job = in_frames(layout.job),
          .estimate = layout.estimate / 10,
          .resumable = layout.resumable,
          .compressed = true,
          .outdated_job = in_frames(layout.outdated_job)};
}

std::unique_ptr<Sink> open_compressed(std::unique_ptr<Sink> packed, const Layout& layout, Compression kind) {
  return std::make_unique<CompressedSink>(std::move(packed), layout, kind);
}

}  // namespace sievekit::detail
