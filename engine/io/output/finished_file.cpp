#include "io/output/finished_file.hpp"

#include "base/errors.hpp"
#include "io/file.hpp"

namespace sievekit::detail {
namespace {

class FinishedFile final : public Sink {
 public:
  FinishedFile(const std::string& path, const Layout& layout)
      : file_(path, OpenMode::read), index_at_(layout.header.size()), body_at_(index_at_ + layout.index_bytes) {
    if (!layout.late_header) compare(0, layout.header);
  }

  void finish(std::string_view late_header) override {
    compare(0, late_header);
    if (file_.size() != body_at_ + at().body_bytes) refuse();
  }

 private:
  Write place(std::span<const Chunk> chunks) override {
    return Write([this, start = at(), body = body_of(chunks), index = index_of(chunks)] {
      compare(body_at_ + start.body_bytes, body);
      compare(index_at_ + start.index_bytes, index);
    });
  }

  void compare(u64 offset, std::string_view bytes) const {
    for (constexpr size_t kStep = 64 * kKiB; !bytes.empty(); offset += kStep) {
      const std::string_view part = bytes.substr(0, kStep);
      if (file_.read_at(offset, part.size()) != part) refuse();
      bytes.remove_prefix(part.size());
    }
  }

  [[noreturn]] void refuse() const {
    throw OutputError(ErrorKind::io, Cause::exists,
                      formatted("{} exists, and is not what this job writes", file_.path()), EEXIST);
  }

  File file_;
  u64 index_at_;
  u64 body_at_;
};

}  // namespace

std::unique_ptr<Sink> open_finished_file(const std::string& path, const Layout& layout) {
  return std::make_unique<FinishedFile>(path, layout);
}

}  // namespace sievekit::detail
