#include "formats/input/text_input.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/errors.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "formats/file.hpp"

namespace sievekit::detail {
namespace {

constexpr size_t kPart = size_t{64} << 10;
constexpr u32 kNoBreakSpace = 0xA0;
constexpr u32 kByteOrderMark = 0xFEFF;
constexpr char kEndOfFileMark = 0x1A;  // from DOS

}  // namespace

bool TextInput::read_more() {
  if (descriptor_ < 0) return false;
  const size_t kept = raw_.size();
  raw_.resize(kept + kPart);
  const std::span<char> room(&raw_[kept], kPart);
  raw_.resize(kept +
              (file_ != nullptr ? file_->read_at(bytes_read_, room) : read_some(descriptor_, room, name_)));
  bytes_read_ += raw_.size() - kept;
  if (raw_.size() == kept) descriptor_ = -1;
  return raw_.size() > kept;
}

// Without a mark, UTF-16 shows by the zero in its first character.
void TextInput::detect() {
  if (raw_.size() == 1) read_more();
  const std::string_view start = std::string_view(raw_).substr(0, 2);
  encoding_ = Encoding::utf8;
  if (start.size() < 2 || start == std::string_view("\0\0", 2)) return;
  if (start == "\xFF\xFE" || start[1] == 0) encoding_ = Encoding::utf16_little;
  if (start == "\xFE\xFF" || start[0] == 0) encoding_ = Encoding::utf16_big;
}

void TextInput::put(u32 code) {
  const bool after_return = std::exchange(after_return_, code == '\r');
  if (code == kByteOrderMark || code == kEndOfFileMark || (code == '\n' && after_return)) return;
  if (code < 0x80) {
    text_ += code == '\r' ? '\n' : static_cast<char>(code);
  } else if (code == kNoBreakSpace) {
    text_ += ' ';
  } else if (encoding_ == Encoding::utf8) {
    text_ += static_cast<char>(code);
  } else {  // only ever shown in messages, so surrogates need no joining
    text_ += {static_cast<char>(0xE0 | code >> 12), static_cast<char>(0x80 | (code >> 6 & 0x3F)),
              static_cast<char>(0x80 | (code & 0x3F))};
  }
}

// Leaves in `raw_` the start of any character that the part cuts in two.
void TextInput::decode(bool at_end) {
  size_t i = 0;
  const auto byte = [&](size_t at) -> u32 { return static_cast<u8>(raw_[at]); };
  if (encoding_ != Encoding::utf8) {
    const size_t high = encoding_ == Encoding::utf16_big ? 0 : 1;
    for (; i + 2 <= raw_.size(); i += 2) put(byte(i + high) << 8 | byte(i + 1 - high));
    if (at_end && text_.empty() && i < raw_.size()) refuse("the text ends in the middle of a UTF-16 character");
  } else {
    u8 special = 0;
    for (const char c : raw_)
      special |= static_cast<u8>(c == '\r' || c == kEndOfFileMark || static_cast<u8>(c) >= 0x80);
    if (special == 0 && !after_return_) return text_.swap(raw_);
    for (; i < raw_.size(); ++i) {
      const std::string_view rest = std::string_view(raw_).substr(i);
      if (byte(i) >= 0xC0 && rest.size() < 3 && !at_end && !rest.ends_with('\n')) break;
      if (rest.starts_with("\xEF\xBB\xBF")) {
        i += 2;
      } else if (!rest.starts_with("\xC2\xA0")) {
        put(byte(i));
      }
    }
  }
  raw_.erase(0, i);
}

bool TextInput::refill() {
  text_.clear();
  at_ = 0;
  for (bool more = true; text_.empty() && more;) {
    more = read_more();
    if (encoding_ == Encoding::unknown) detect();
    decode(!more);
  }
  return !text_.empty();
}

std::string_view TextInput::word() {
  while (peek() != kEnd && is_space(text_[at_])) skip();
  return take_until(is_space);
}

bool TextInput::word_waiting() {
  while (at_ < text_.size() && is_space(text_[at_])) skip();
  return at_ < text_.size();
}

void TextInput::skip_line() {
  while (peek() != kEnd && peek() != '\n') skip();
}

void TextInput::refuse_at(u64 line, const std::string& cause) const {
  fail(ErrorKind::bad_data, "{}, line {}: {}", name_, line, cause);
}

u64 TextInput::number(std::string_view word) const {
  u64 value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error == std::errc{} && end == word.data() + word.size()) return value;
  try {
    return parse_number(word);
  } catch (const Error& cause) {
    refuse(cause.what());
  }
}

}  // namespace sievekit::detail
