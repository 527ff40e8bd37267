#include "io/text/utf16.hpp"

#include <iconv.h>

#include <memory>

#include "base/errors.hpp"

namespace sievekit::detail {
namespace {

class Utf16Decoder {
 public:
  Utf16Decoder(ByteSource source, std::string name) : source_(std::move(source)), name_(std::move(name)) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) fail_system("decode the UTF-16 of", name_);
  }
  Utf16Decoder(const Utf16Decoder&) = delete;
  Utf16Decoder& operator=(const Utf16Decoder&) = delete;
  ~Utf16Decoder() { iconv_close(converter_); }

  // `out` has room for at least one character.
  size_t read(std::span<char> out) {
    for (;;) {
      char* next_in = waiting_.data();
      size_t in_left = waiting_.size();
      char* next_out = out.data();
      size_t out_left = out.size();
      const bool has_stopped =
          iconv(converter_, &next_in, &in_left, &next_out, &out_left) == static_cast<size_t>(-1);
      const bool is_invalid = has_stopped && errno == EILSEQ;
      waiting_.erase(0, waiting_.size() - in_left);
      if (out_left != out.size()) return out.size() - out_left;
      if (is_invalid) fail(ErrorKind::bad_data, "{} has the mark of UTF-16, but is not valid UTF-16", name_);
      if (read_more()) continue;
      if (!waiting_.empty()) fail(ErrorKind::bad_data, "{} ends in the middle of a UTF-16 character", name_);
      return 0;
    }
  }

 private:
  bool read_more() {
    const size_t kept = waiting_.size();
    waiting_.resize(kept + (size_t{64} << 10));
    waiting_.resize(kept + source_(std::span(waiting_).subspan(kept)));
    return waiting_.size() > kept;
  }

  ByteSource source_;
  std::string name_;
  std::string waiting_;
  iconv_t converter_ = iconv_open("UTF-8", "UTF-16");  // it takes the byte order from the mark
};

}  // namespace

bool has_utf16_mark(std::string_view start) {
  return start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
}

ByteSource without_utf16(ByteSource source, const std::string& name) {
  const std::string first = peek(source, 1);
  if ((first != "\xFF" && first != "\xFE") || !has_utf16_mark(peek(source, 2))) return source;
  const auto decoder = std::make_shared<Utf16Decoder>(std::move(source), name);
  return [decoder](std::span<char> out) { return decoder->read(out); };
}

}  // namespace sievekit::detail
