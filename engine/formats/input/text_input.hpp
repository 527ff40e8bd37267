// Text as people save it: UTF-8 or UTF-16, with or without a byte-order mark, and with any line ending.
// It is read in parts, so memory does not grow with the input, nor with one endless line.
#pragma once

#include <string>
#include <string_view>

#include "formats/file.hpp"

namespace sievekit::detail {

class TextInput {
 public:
  static constexpr int kEnd = -1;

  // Borrows the descriptor. `name` is for messages.
  TextInput(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}

  // From the start of a regular file, whose position it leaves alone.
  explicit TextInput(const File& file) : descriptor_(file.descriptor()), file_(&file), name_(file.path()) {}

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
      if (word_.size() + part.size() > kLongestWord)
        refuse(formatted("a word has over {} characters", kLongestWord));
      word_ += part;
      if (at_ < text_.size()) break;
    }
    return word_;
  }

  // The next run of bytes that are not white space; empty at the end.
  std::string_view word();

  void skip_line();

  // Whether another word can be had without waiting for input.
  bool word_waiting();

  [[nodiscard]] u64 bytes_read() const { return bytes_read_; }
  [[nodiscard]] u64 line() const { return line_; }

  // Throws ErrorKind::bad_data: "NAME, line N: cause".
  [[noreturn]] void refuse(const std::string& cause) const { refuse_at(line_, cause); }
  [[noreturn]] void refuse_at(u64 line, const std::string& cause) const;

  // A word as a number in the command line's syntax.
  [[nodiscard]] u64 number(std::string_view word) const;

 private:
  static constexpr size_t kLongestWord = 4096;
  enum class Encoding { unknown, utf8, utf16_little, utf16_big };

  bool refill();
  bool read_more();
  void detect();
  void decode(bool at_end);
  void put(u32 code);

  int descriptor_ = -1;
  const File* file_ = nullptr;
  u64 bytes_read_ = 0;
  std::string name_;
  Encoding encoding_ = Encoding::unknown;
  std::string raw_;
  std::string text_;
  std::string word_;
  size_t at_ = 0;
  u64 line_ = 1;
  bool after_return_ = false;
};

}  // namespace sievekit::detail
