#include "io/output/sink.hpp"

#include "base/errors.hpp"
#include "base/math.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "io/output/compressed.hpp"
#include "io/output/finished_file.hpp"
#include "io/output/safe_file.hpp"
#include "kernels/floating_point.hpp"
#include "machine/terminal.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

using Writer = std::function<void(std::string_view)>;

class StreamSink final : public Sink {
 public:
  StreamSink(Writer writer, const Layout& layout) : writer_(std::move(writer)), header_(layout.header) {
    if (layout.late_header) {
      reject(
          "this output cannot be streamed in the {} format, whose header is written last; name a file, or "
          "choose u64 or text",
          name_of(layout.form.format));
    }
  }

  void finish(std::string_view /*late_header*/) override { send({}); }
  [[nodiscard]] bool writes_later() const override { return false; }

 private:
  Write place(std::span<const Chunk> chunks) override {
    send(body_of(chunks));
    return {};
  }

  // The header waits for the first results, so that a job refused before then has printed nothing.
  void send(std::string_view body) {
    if (!header_.empty()) writer_(header_);
    header_.clear();
    if (!body.empty()) writer_(body);
  }

  Writer writer_;
  std::string header_;
};

// A device that can seek, such as /dev/null or a disk.
class DeviceSink final : public Sink {
 public:
  DeviceSink(File file, const Layout& layout)
      : file_(std::move(file)), index_at_(layout.header.size()), body_at_(index_at_ + layout.index_bytes) {}

  void finish(std::string_view late_header) override {
    file_.write_at(0, late_header);
    file_.sync();
  }

 private:
  Write place(std::span<const Chunk> chunks) override {
    return Write([this, start = at(), body = body_of(chunks), index = index_of(chunks)] {
      file_.write_at(body_at_ + start.body_bytes, body);
      file_.write_at(index_at_ + start.index_bytes, index);
    });
  }

  File file_;
  u64 index_at_;
  u64 body_at_;
};

bool names_descriptor(const std::string& path) { return descriptor_named(path).has_value(); }

std::unique_ptr<Sink> open_in_place(const Output& output, const Layout& layout) {
  if (output.resume) reject("only a regular file can be resumed, and {} is not one", output.path);
  File file(output.path, OpenMode::write);
  if (is_binary(layout.form.format) && platform::is_terminal(file.descriptor())) {
    reject("binary output is not written to a terminal, and {} is one", output.path);
  }
  if (layout.late_header && !names_descriptor(output.path) && platform::can_seek(file.descriptor())) {
    return std::make_unique<DeviceSink>(std::move(file), layout);
  }
  platform::widen_pipe(file.descriptor());
  const auto writer = [shared = std::make_shared<File>(std::move(file))](std::string_view bytes) {
    write_all(shared->descriptor(), bytes, shared->path());
  };
  return std::make_unique<StreamSink>(writer, layout);
}

}  // namespace

std::string_view body_of(std::span<const Chunk> chunks) {
  return {chunks.front().body.data(), chunks.back().body.data() + chunks.back().body.size()};
}

std::string index_of(std::span<const Chunk> chunks) {
  std::string index;
  for (const Chunk& chunk : chunks) index += chunk.index;
  return index;
}

void check_free_space(const std::string& path, u64 bytes) {
  std::error_code error;
  const std::filesystem::space_info space =
      std::filesystem::space(platform::system_path(folder_of(path)), error);
  if (error || space.capacity == 0) return;  // the file system cannot say
  if (bytes > space.available) {
    fail(ErrorKind::io, "{} needs about {}, but its file system has only {} free", path, size_text(bytes),
         size_text(space.available));
  }
}

bool is_written_in_place(const std::string& path) {
  const auto status = status_of(path);
  return status && (!status->is_regular() || names_descriptor(path));
}

std::unique_ptr<Sink> Sink::open(const Output& output, const Layout& layout) {
  if (output.split != 0) reject("only a list of primes that goes to a named file can be split");
  if (output.path.empty()) {
    if (output.resume) reject("only output to a named file can be resumed");
    if (!output.writer) reject("the output's path is empty");
    return std::make_unique<StreamSink>(
        [writer = output.writer](std::string_view bytes) { in_host_mode(writer)(bytes); }, layout);
  }
  const auto status = status_of(output.path);
  if (status && status->is_folder()) fail(ErrorKind::io, "{} is a folder; name a file", output.path);
  const bool is_compressed = layout.form.compression != Compression::none;
  const Layout stored = is_compressed ? compressed_layout(layout, output.path) : layout;
  const bool is_in_place = is_written_in_place(output.path);
  if (status && output.resume && !output.force && !is_in_place) return open_finished_file(output.path, layout);
  std::unique_ptr<Sink> file = is_in_place ? open_in_place(output, stored) : open_safe_file(output, stored);
  return is_compressed ? open_compressed(std::move(file), layout) : std::move(file);
}

}  // namespace sievekit::detail::inline io_layer
