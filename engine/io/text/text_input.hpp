// Text as people save it: UTF-8, or UTF-16 with its byte order mark, and with any line ending.
// It is read in parts, so memory does not grow with the input, nor with one endless line.
//
// Every line ends in '\n', and a '\r' before that is white space. No-break spaces, byte order marks and the
// end-of-file mark of DOS become spaces.
#pragma once

#include <string>
#include <string_view>

#include "io/byte_source.hpp"

namespace sievekit::detail::inline io_layer {

class TextInput {
 public:
  static constexpr int kEnd = -1;
  static constexpr size_t kMaxWordBytes = 4096;

  // `name` is for messages.
  TextInput(ByteSource source, const std::string& name);

  // Borrows the descriptor.
  TextInput(int descriptor, const std::string& name) : TextInput(source_of(descriptor, name), name) {}

  // From now on a NUL anywhere is refused. Otherwise it spoils only the number that it is in.
  void forbid_nul() { forbids_nul_ = true; }

  // The next byte, or kEnd.
  int peek() { return at_ < end_ || refill() ? static_cast<u8>(buffer_[at_]) : kEnd; }
  void skip() { line_ += buffer_[at_++] == '\n' ? 1 : 0; }
  void skip_line();     // up to its '\n'
  void skip_comment();  // the same if a '#' is next

  // A spreadsheet's error, such as #N/A, looks like a comment or a remark, but stands for a missing number.
  void refuse_if_spreadsheet_error(std::string_view text, u64 line) const;

  // The bytes up to the line's end, or to the next one that `stops`. They are valid until the next call.
  // A longer run than kMaxWordBytes is cut off one byte later.
  template <class Stops>
  std::string_view take_part(const Stops& stops) {
    word_.clear();
    while (word_.size() <= kMaxWordBytes && peek() != kEnd) {
      const size_t start = at_;
      const size_t limit = std::min(end_, start + kMaxWordBytes + 1 - word_.size());
      size_t at = start;
      while (at < limit && buffer_[at] != '\n' && !stops(buffer_[at])) ++at;
      at_ = at;
      const std::string_view part(&buffer_[start], at - start);
      if (at < limit && word_.empty()) return part;
      word_ += part;
      if (at < limit) break;
    }
    return word_;
  }

  // The same, but a longer run is refused.
  template <class Stops>
  std::string_view take_until(const Stops& stops) {
    const std::string_view word = take_part(stops);
    if (word.size() > kMaxWordBytes) refuse_long_word();
    return word;
  }

  // Skips white space, and says whether a word follows. After a word that was refused for its length, it first
  // skips the rest of that.
  bool has_word();

  // Whether a word has begun to arrive, so that has_word() would not wait for input.
  bool has_word_waiting();

  // The next run of bytes that are not white space; empty at the end.
  std::string_view word();

  // A word as a number in the command line's syntax.
  [[nodiscard]] u64 number(std::string_view word) const;
  [[nodiscard]] u128 wide_number(std::string_view word) const;

  // For readers with a faster way: the text that has been read and not yet taken.
  [[nodiscard]] std::string_view waiting() const { return {buffer_.data() + at_, end_ - at_}; }
  void skip(size_t bytes, u64 lines) {
    at_ += bytes;
    line_ += lines;
  }

  // The same, once it has this many bytes or all that there are.
  std::string_view look_ahead(size_t bytes);

  // How many bytes of UTF-8 have been taken, and whether those that wait are just as the source gave them.
  [[nodiscard]] u64 offset() const { return buffer_offset_ + at_; }
  [[nodiscard]] bool is_verbatim() const { return altered_until_ <= offset(); }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] u64 line() const { return line_; }

  // Throws ErrorKind::bad_data: "NAME, line N: cause".
  [[noreturn]] void refuse(const std::string& cause) const { refuse_at(line_, cause); }
  [[noreturn]] void refuse_at(u64 line, const std::string& cause) const;

 private:
  template <class Word>
  Word parsed(std::string_view word, Word (*parse)(std::string_view)) const;
  bool refill();
  void read_part();
  [[nodiscard]] size_t bytes_to_hold_back(bool is_full) const;
  void normalise(size_t from);
  [[noreturn]] void refuse_long_word();

  ByteSource source_;  // null once it has ended
  std::string name_;
  std::string word_;

  // The buffer has taken text up to `at_`, waiting text up to `end_`, and bytes held back up to `filled_`.
  std::string buffer_;
  size_t at_ = 0;
  size_t end_ = 0;
  size_t filled_ = 0;
  u64 buffer_offset_ = 0;
  u64 altered_until_ = 0;  // the offset after the last byte that was replaced

  u64 line_ = 1;
  bool ended_in_return_ = false;  // the last part did, so a '\n' that comes next belongs to that line ending
  bool in_long_word_ = false;
  bool forbids_nul_ = false;
};

}  // namespace sievekit::detail::inline io_layer
