#include "formats/input/text_input.hpp"

#include <iconv.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <tuple>
#include <utility>

#include "base/errors.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "formats/file.hpp"

namespace sievekit::detail {
namespace {

constexpr size_t kPart = size_t{256} << 10;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr char kEndOfFileMark = 0x1A;  // from DOS

}  // namespace

bool TextInput::read_more() {
  if (!source_) return false;
  std::string& bytes = converter_ ? utf16_ : raw_;
  const size_t kept = bytes.size();
  const size_t room = bytes_read_ == 0 ? 4096 : kPart;  // most inputs are tiny
  bytes.resize(kept + room);
  bytes.resize(kept + source_({&bytes[kept], room}));
  bytes_read_ += bytes.size() - kept;
  if (bytes.size() == kept) source_ = nullptr;
  return bytes.size() > kept;
}

// Without a mark, UTF-16 shows by the zero in its first character.
void TextInput::detect_utf16() {
  if (raw_.size() == 1) read_more();
  const std::string_view start = std::string_view(raw_).substr(0, 2);
  if (start.size() < 2 || start == std::string_view("\0\0", 2)) return;
  const bool big = start == "\xFE\xFF" || start[0] == 0;
  if (!big && start != "\xFF\xFE" && start[1] != 0) return;
  iconv_t converter = iconv_open("UTF-8", big ? "UTF-16BE" : "UTF-16LE");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) fail_system("decode the UTF-16 of", name_);
  converter_ = std::shared_ptr<void>(converter, [](void* open) { iconv_close(static_cast<iconv_t>(open)); });
  utf16_.swap(raw_);
}

// Half of a surrogate pair becomes a question mark, so that it spoils no more than its own word.
void TextInput::from_utf16(bool at_end) {
  const size_t kept = raw_.size();
  raw_.resize(kept + 2 * utf16_.size());
  char* in = utf16_.data();
  char* out = raw_.data() + kept;
  size_t left = utf16_.size();
  size_t room = 2 * left;
  while (iconv(static_cast<iconv_t>(converter_.get()), &in, &left, &out, &room) == static_cast<size_t>(-1) &&
         left >= 2 && (errno == EILSEQ || at_end)) {
    *out++ = '?';
    std::tie(in, left, room) = std::tuple(in + 2, left - 2, room - 1);
  }
  raw_.resize(static_cast<size_t>(out - raw_.data()));
  utf16_.erase(0, utf16_.size() - left);
  if (at_end && raw_.empty() && left != 0) refuse("the text ends in the middle of a UTF-16 character");
}

// Leaves in `raw_` the start of any character that the part cuts in two, and of a line where that is short.
void TextInput::normalise(bool at_end) {
  u8 special = 0;
  for (const char c : raw_)
    special |= static_cast<u8>(c == '\r' || c == kEndOfFileMark || static_cast<u8>(c) >= 0x80);
  text_offset_.reset();
  if (special == 0 && last_ != '\r' && !after_mark_ && !raw_.empty()) {
    if (!converter_) text_offset_ = bytes_read_ - raw_.size();
    text_.swap(raw_);
    const size_t tail = text_.size() - 1 - text_.rfind('\n');
    raw_.assign(text_, text_.size() - (text_.size() >= kPart && tail < 64 ? tail : 0));
    text_.resize(text_.size() - raw_.size());
    last_ = text_.back();
    return;
  }
  size_t i = 0;
  for (; i < raw_.size(); ++i) {
    size_t ordinary = i;
    while (ordinary < raw_.size() && raw_[ordinary] >= ' ' && raw_[ordinary] <= '~') ++ordinary;
    if (ordinary > i + 1 && !after_mark_) {  // all but the last, which goes the long way and is remembered
      text_.append(raw_, i, ordinary - 1 - i);
      i = ordinary - 1;
    }
    const std::string_view rest = std::string_view(raw_).substr(i);
    if (static_cast<u8>(rest[0]) >= 0xC0 && rest.size() < 3 && !at_end && !rest.ends_with('\n')) break;
    if (rest[0] == kEndOfFileMark || rest.starts_with(kByteOrderMark)) {
      i += rest[0] == kEndOfFileMark ? 0 : 2;
      after_mark_ = true;
    } else if (!rest.starts_with("\xC2\xA0")) {
      const char c = rest[0] == '\xA0' ? ' ' : rest[0];
      // Dropping a mark from within a word would join two numbers into one.
      if (std::exchange(after_mark_, false) && std::isalnum(static_cast<u8>(last_)) != 0 &&
          std::isalnum(static_cast<u8>(c)) != 0)
        text_ += kEndOfFileMark;
      if (std::exchange(last_, c) != '\r' || c != '\n') text_ += c == '\r' ? '\n' : c;
    }
  }
  raw_.erase(0, i);
}

bool TextInput::refill() {
  at_ = 0;
  text_.clear();
  for (bool more = true; more;) {
    const bool is_start = bytes_read_ == 0;
    more = read_more();
    if (is_start) detect_utf16();
    if (converter_) from_utf16(!more);
    normalise(!more);
    if (!text_.empty()) return true;
  }
  return false;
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
