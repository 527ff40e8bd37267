#include "io/output/finished_file.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/compression/codecs.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

// The first edition's arrays are unsigned where they could be signed, and have the same bytes.
std::string with_unsigned_words(std::string npy_header) {
  const size_t type = npy_header.find("'<i8'");
  return type == std::string::npos ? npy_header : npy_header.replace(type, 5, "'<u8'");
}

class FinishedFile final : public Sink {
 public:
  FinishedFile(const std::string& path, const Layout& layout)
      : file_(path, OpenMode::read),
        source_(source_of(file_.descriptor(), path)),
        is_json_(is_json(layout.form.format)),
        index_at_(layout.header.size()) {
    const Compression kind = layout.form.compression;
    if (kind != Compression::none && compression_of_bytes(peek(source_, kCompressionMagicBytes)) == kind) {
      source_ = decompress(kind, std::move(source_), path);
    } else if (kind != Compression::none && !may_hold_plain_text(path)) {
      refuse();
    }
    while (header_.size() < layout.header.size()) header_ += next_byte();
    if (!layout.late_header) compare_header(layout.header);
    for (u64 left = layout.index_bytes; left > 0; --left) next_byte();
  }

  [[nodiscard]] bool writes_later() const override { return false; }

  void finish(std::string_view late_header) override {
    if (!late_header.empty()) compare_header(std::string(late_header));
    if (has_bytes()) refuse();
  }

 private:
  Write place(std::span<const Chunk> chunks) override {
    const std::string index = index_of(chunks);
    if (!index.empty() && file_.read_at(index_at_ + at().index_bytes, index.size()) != index) refuse();
    for (std::string_view own = body_of(chunks); !own.empty();) {
      if (!has_bytes()) refuse();
      const size_t size = std::min(own.size(), waiting_.size());
      if (!is_in_added_quotes_ && own.substr(0, size) == waiting_.substr(0, size)) {
        waiting_.remove_prefix(size);
        last_ = own[size - 1];
      } else {
        for (const char c : own.substr(0, size)) compare_byte(c);
      }
      own.remove_prefix(size);
    }
    return {};
  }

  void compare_header(const std::string& own) const {
    if (header_ != own && header_ != with_unsigned_words(own)) refuse();
  }

  // The first edition's JSON has quotes around more of its numbers.
  void compare_byte(char own) {
    const bool opens_number = (is_digit(own) || own == '-') && (last_ == ':' || last_ == ',' || last_ == '[');
    char stored = next_byte();
    if (is_in_added_quotes_ && !is_digit(own)) {
      if (stored != '"') refuse();
      is_in_added_quotes_ = false;
      stored = next_byte();
    } else if (is_json_ && opens_number && stored == '"') {
      is_in_added_quotes_ = true;
      stored = next_byte();
    }
    if (stored != own) refuse();
    last_ = own;
  }

  bool has_bytes() {
    try {
      if (waiting_.empty()) waiting_ = {buffer_.data(), source_(buffer_)};
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::bad_data) refuse();
      throw;
    }
    return !waiting_.empty();
  }

  char next_byte() {
    if (!has_bytes()) refuse();
    const char byte = waiting_.front();
    waiting_.remove_prefix(1);
    return byte;
  }

  [[noreturn]] void refuse() const {
    throw OutputError(ErrorKind::io, Cause::exists,
                      formatted("{} exists, and is not what this job writes", file_.path()), EEXIST);
  }

  File file_;
  ByteSource source_;
  bool is_json_;
  u64 index_at_;
  std::string header_;
  std::array<char, 64 * kKiB> buffer_{};
  std::string_view waiting_;  // in the buffer
  char last_ = '\0';          // of our own bytes
  bool is_in_added_quotes_ = false;
};

}  // namespace

std::unique_ptr<Sink> open_finished_file(const std::string& path, const Layout& layout) {
  return std::make_unique<FinishedFile>(path, layout);
}

}  // namespace sievekit::detail::inline io_layer
