#include "io/text/text_input.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/errors.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "io/text/utf16.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

constexpr size_t kFirstPartBytes = size_t{4} << 10;  // most inputs are tiny
constexpr size_t kPartBytes = size_t{128} << 10;

constexpr std::string_view kUtf16Hint = "UTF-16 is read only if it begins with its byte order mark";

// In UTF-8: the no-break space, the narrow one, the byte order mark, and the end-of-file mark of DOS.
constexpr std::array<std::string_view, 4> kOtherSpaces{"\xC2\xA0", "\xE2\x80\xAF", "\xEF\xBB\xBF", "\x1A"};

// False for ASCII whose lines end in LF or CRLF, which is nearly all text. The loop has no branch, so that it
// is vectorised.
bool may_need_normalising(std::string_view text) {
  const auto is_unusual = [](char c, char next) {
    return static_cast<u8>(static_cast<u8>(static_cast<signed char>(c) <= 0) | static_cast<u8>(c == '\x1A') |
                           (static_cast<u8>(c == '\r') & static_cast<u8>(next != '\n')));
  };
  if (text.empty()) return false;
  u8 found = is_unusual(text.back(), '\0');
  for (size_t i = 0; i + 1 < text.size(); ++i) found |= is_unusual(text[i], text[i + 1]);
  return found != 0;
}

}  // namespace

TextInput::TextInput(ByteSource source, const std::string& name)
    : source_(without_utf16(std::move(source), name)), name_(name) {}

// A full part ends with its last whole line where it can, which suits the readers' fast paths. No part ends
// inside one of the other spaces.
size_t TextInput::bytes_to_hold_back(bool is_full) const {
  constexpr size_t kMaxHeldLine = 64;
  const std::string_view fresh(&buffer_[end_], filled_ - end_);
  const std::string_view tail = fresh.substr(fresh.size() - std::min(fresh.size(), kMaxHeldLine));
  if (const size_t line_end = tail.rfind('\n'); is_full && line_end != std::string_view::npos)
    return tail.size() - line_end - 1;
  for (const std::string_view space : kOtherSpaces) {
    for (size_t begun = 1; begun < space.size(); ++begun) {
      if (tail.ends_with(space.substr(0, begun))) return begun;
    }
  }
  return 0;
}

// Every replacement keeps the length, so an offset in the text is also one in the source.
void TextInput::normalise(size_t from) {
  const auto replace = [&](size_t at, size_t count, char c) {
    std::fill_n(&buffer_[at], count, c);
    altered_until_ = buffer_offset_ + at + count;
  };
  if (from == end_) return;
  if (ended_in_return_ && buffer_[from] == '\n') replace(from, 1, ' ');
  ended_in_return_ = buffer_[end_ - 1] == '\r';
  if (!may_need_normalising({&buffer_[from], end_ - from})) return;

  for (size_t at = from; at < end_; ++at) {
    const std::string_view rest(&buffer_[at], end_ - at);
    if (rest[0] >= ' ' && rest[0] <= '~') continue;
    if (rest[0] == '\r' && !rest.starts_with("\r\n")) replace(at, 1, '\n');
    for (const std::string_view space : kOtherSpaces) {
      if (rest.starts_with(space)) replace(at, space.size(), ' ');
    }
    if (rest[0] == '\0' && forbids_nul_) {
      const u64 line = line_ + std::count(&buffer_[at_], &buffer_[at], '\n');
      refuse_at(
          line,
          formatted("there is a NUL, so this is not text; raw integers need --from u32 or --from u64, and {}",
                    kUtf16Hint));
    }
  }
}

// Drops the text that has been taken, and reads once.
void TextInput::read_part() {
  std::copy(&buffer_[at_], &buffer_[filled_], buffer_.data());
  buffer_offset_ += at_;
  end_ -= at_;
  filled_ -= at_;
  at_ = 0;

  const size_t room = buffer_offset_ + filled_ < kFirstPartBytes ? kFirstPartBytes : kPartBytes;
  if (buffer_.size() < filled_ + room) buffer_.resize(filled_ + room);
  const size_t got = source_({&buffer_[filled_], room});
  filled_ += got;
  if (got == 0) source_ = nullptr;

  const size_t fresh = end_;
  end_ = filled_ - (got == 0 ? 0 : bytes_to_hold_back(got == room));
  normalise(fresh);
}

bool TextInput::refill() { return !look_ahead(1).empty(); }

std::string_view TextInput::look_ahead(size_t bytes) {
  while (end_ - at_ < bytes && source_) read_part();
  return waiting();
}

void TextInput::skip_line() {
  while (peek() != kEnd && peek() != '\n') skip();
}

void TextInput::refuse_if_spreadsheet_error(std::string_view text, u64 line) const {
  for (const std::string_view error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (text.starts_with(error))
      refuse_at(line, formatted("{} is a spreadsheet's error, not a number", quote(error)));
  }
}

void TextInput::skip_comment() {
  if (peek() != '#') return;
  refuse_if_spreadsheet_error(take_part([](char) { return false; }), line_);
  skip_line();
}

bool TextInput::has_word_waiting() {
  for (; at_ < end_; skip()) {
    if (is_space(buffer_[at_])) {
      in_long_word_ = false;
    } else if (!in_long_word_) {
      return true;
    }
  }
  return false;
}

bool TextInput::has_word() {
  while (!has_word_waiting()) {
    if (!refill()) return false;
  }
  return true;
}

std::string_view TextInput::word() { return has_word() ? take_until(is_space) : std::string_view(); }

template <class Word>
Word TextInput::parsed(std::string_view word, Word (*parse)(std::string_view)) const {
  u64 value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error == std::errc{} && end == word.data() + word.size()) return value;
  if (word.find('\0') != std::string_view::npos)
    refuse(formatted("{} has a NUL in it; {}", quote(word), kUtf16Hint));
  try {
    return parse(word);
  } catch (const Error& cause) {
    refuse(cause.what());
  }
}

u64 TextInput::number(std::string_view word) const { return parsed(word, parse_number); }

u128 TextInput::wide_number(std::string_view word) const { return parsed(word, parse_wide_number); }

void TextInput::refuse_long_word() {
  in_long_word_ = true;
  refuse(formatted("a word has over {} characters", kMaxWordBytes));
}

void TextInput::refuse_at(u64 line, const std::string& cause) const {
  fail(ErrorKind::bad_data, "{}, line {}: {}", name_, line, cause);
}

}  // namespace sievekit::detail::inline io_layer
