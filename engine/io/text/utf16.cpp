#include "io/text/utf16.hpp"

#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <memory>

#include "base/errors.hpp"
#include "base/math.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

class Utf16Decoder {
 public:
  Utf16Decoder(ByteSource source, std::string name, bool is_big_endian)
      : source_(std::move(source)), name_(std::move(name)), high_byte_(is_big_endian ? 0 : 1) {}

  size_t read(std::span<char> out) {
    while (decoded_.empty() && read_more()) decode();
    if (decoded_.empty() && !waiting_.empty())
      fail(ErrorKind::bad_data, "{} ends in the middle of a UTF-16 character", name_);
    const size_t size = decoded_.copy(out.data(), out.size());
    decoded_.erase(0, size);
    return size;
  }

 private:
  bool read_more() {
    const size_t kept = waiting_.size();
    waiting_.resize(kept + 64 * kKiB);
    waiting_.resize(kept + source_(std::span(waiting_).subspan(kept)));
    return waiting_.size() > kept;
  }

  // The first half of a pair waits for the second.
  void decode() {
    namespace conv = boost::locale::conv;
    std::u16string units(waiting_.size() / 2, 0);
    for (size_t i = 0; i < units.size(); ++i) {
      units[i] = static_cast<char16_t>(static_cast<u8>(waiting_[2 * i + high_byte_]) << 8 |
                                       static_cast<u8>(waiting_[2 * i + 1 - high_byte_]));
    }
    if (!units.empty() && boost::locale::utf::utf_traits<char16_t>::trail_length(units.back()) != 0)
      units.pop_back();
    waiting_.erase(0, 2 * units.size());
    try {
      decoded_ = conv::utf_to_utf<char>(units, conv::stop);
    } catch (const conv::conversion_error&) {
      fail(ErrorKind::bad_data, "{} has the mark of UTF-16, but is not valid UTF-16", name_);
    }
  }

  ByteSource source_;
  std::string name_;
  size_t high_byte_;  // its place in a unit
  std::string waiting_;
  std::string decoded_;
};

}  // namespace

bool has_utf16_mark(std::string_view start) {
  return start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
}

ByteSource without_utf16(ByteSource source, const std::string& name) {
  const std::string first = peek(source, 1);
  if ((first != "\xFF" && first != "\xFE") || !has_utf16_mark(peek(source, 2))) return source;
  std::array<char, 2> mark{};
  for (size_t taken = 0; taken < mark.size();) taken += source(std::span(mark).subspan(taken));
  const auto decoder = std::make_shared<Utf16Decoder>(std::move(source), name, first == "\xFE");
  return [decoder](std::span<char> out) { return decoder->read(out); };
}

}  // namespace sievekit::detail::inline io_layer
