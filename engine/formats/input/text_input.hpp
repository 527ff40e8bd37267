// Text as people save it: UTF-8 or UTF-16, with or without a byte-order mark, and with any line ending.
// It is read in parts, so memory does not grow with the input, nor with one endless line.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/formatted.hpp"
#include "formats/compression.hpp"
#include "formats/file.hpp"

namespace sievekit::detail {

class TextInput {
 public:
  static constexpr int kEnd = -1;

  // `name` is for messages.
  TextInput(ByteSource source, std::string name) : source_(std::move(source)), name_(std::move(name)) {}

  // Borrows the descriptor.
  TextInput(int descriptor, const std::string& name)
      : TextInput([=](std::span<char> buffer) { return read_some(descriptor, buffer, name); }, name) {}

  // The next byte, as UTF-8 would have it, or kEnd. Every line ends in '\n', and a no-break space is a space.
  int peek() { return at_ < text_.size() || refill() ? static_cast<u8>(text_[at_]) : kEnd; }
  void skip() { line_ += text_[at_++] == '\n' ? 1 : 0; }

  // The bytes up to the next one of a kind that `stops`, at most kLongestWord of them. Valid until the next
  // call.
  template <class Stops>
  std::string_view take_until(const Stops& stops) {
    word_.clear();
    while (peek() != kEnd) {
      const size_t start = at_;
      while (at_ < text_.size() && text_[at_] != '\n' && !stops(text_[at_])) ++at_;
      const std::string_view part = std::string_view(text_).substr(start, at_ - start);
      if (at_ < text_.size() && word_.empty() && part.size() <= kLongestWord) return part;
      word_ += part.substr(0, kLongestWord + 1 - word_.size());
      if (at_ < text_.size() || word_.size() > kLongestWord) break;
    }
    if (word_.size() > kLongestWord) refuse(formatted("a word has over {} characters", kLongestWord));
    return word_;
  }

  // The next run of bytes that are not white space; empty at the end.
  std::string_view word();

  void skip_line();

  // Whether another word can be had without waiting for input.
  bool word_waiting();

  // For readers with a faster way: the text that has been decoded and not yet taken, and where the source has
  // these very bytes, if it has.
  [[nodiscard]] std::string_view waiting() const { return std::string_view(text_).substr(at_); }
  [[nodiscard]] std::optional<u64> source_offset() const {
    return text_offset_ ? std::optional(*text_offset_ + at_) : std::nullopt;
  }
  void skip(size_t bytes, u64 lines) {
    at_ += bytes;
    line_ += lines;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] u64 line() const { return line_; }

  // Throws ErrorKind::bad_data: "NAME, line N: cause".
  [[noreturn]] void refuse(const std::string& cause) const { refuse_at(line_, cause); }
  [[noreturn]] void refuse_at(u64 line, const std::string& cause) const;

  // A word as a number in the command line's syntax.
  [[nodiscard]] u64 number(std::string_view word) const;

 private:
  static constexpr size_t kLongestWord = 4096;

  bool refill();
  bool read_more();
  void detect_utf16();
  void from_utf16(bool at_end);
  void normalise(bool at_end);

  ByteSource source_;  // null once it has ended
  std::string name_;
  u64 bytes_read_ = 0;
  std::shared_ptr<void> converter_;  // from iconv, if the text is UTF-16
  std::string utf16_;
  std::string raw_;  // UTF-8
  std::optional<u64> text_offset_;
  std::string text_;
  std::string word_;
  size_t at_ = 0;
  u64 line_ = 1;
  char last_ = '\n';  // the last byte of the source that stood for a character
  bool after_mark_ = false;
};

}  // namespace sievekit::detail
