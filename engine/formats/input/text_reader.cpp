// Text is parsed once, when it is opened, and what is kept lets any chunk be loaded again. A chunk of plain
// lines in a regular file is kept as its place and its checksum. Any other is kept as its gaps, a byte or so
// for each number, in memory at first and then in a temporary file.
#include <cstring>

#include "base/errors.hpp"
#include "formats/input/list_parser.hpp"
#include "formats/input/plain_lines.hpp"
#include "formats/input/reader.hpp"
#include "formats/words.hpp"

namespace sievekit::detail {
namespace {

// Bytes that are appended, and later read by any thread.
class Spool {
 public:
  [[nodiscard]] u64 size() const { return stored_ + tail_.size(); }

  void append(std::string_view bytes) {
    tail_ += bytes;
    if (tail_.size() < kMiB / 2) return;
    if (!file_) file_.emplace(File::temporary());
    file_->write_at(stored_, tail_);
    stored_ += std::exchange(tail_, {}).size();
  }

  // Reads what one call appended.
  void read(u64 offset, std::span<char> out) const {
    if (offset >= stored_) return static_cast<void>(tail_.copy(out.data(), out.size(), offset - stored_));
    if (file_->read_at(offset, out) != out.size()) fail(ErrorKind::io, "{} has been cut short", file_->path());
  }

 private:
  std::optional<File> file_;
  u64 stored_ = 0;
  std::string tail_;
};

class TextReader final : public PrimeReader {
 public:
  TextReader(Origin origin, const Input& request, ByteSource source, std::shared_ptr<const File> file)
      : PrimeReader(std::move(origin)), file_(std::move(file)) {
    origin_.plain_bytes = 0;
    TextInput input(
        [&](std::span<char> buffer) {
          const size_t size = source(buffer);
          origin_.plain_bytes += size;
          sum_.add({buffer.data(), size});
          return size;
        },
        origin_.path);
    ListParser parser(input, request, origin_.format == Format::bfile);
    origin_.first_index = parser.first_index();
    std::vector<u64> members;
    Appender<u64> plain;
    do {
      while (parser.is_at_plain_line() && input.peek() != TextInput::kEnd) {
        plain.clear();
        const std::string_view text =
            input.waiting().substr(0, parse_plain_lines(input.waiting(), parser.previous(), plain));
        if (text.empty()) break;
        if (const auto offset = input.source_offset(); file_ && offset && text.size() >= kMinPlainBytes) {
          keep_gaps(members);
          add({*offset, text.size(), checksum(text), plain.span().front(), rows_, 1}, plain.size());
        } else {
          members.insert(members.end(), plain.span().begin(), plain.span().end());
          if (members.size() >= kChunkMembers) keep_gaps(members);
        }
        parser.resume_after(plain.span().back(), plain.size());
        input.skip(text.size(), plain.size());
      }
      if (members.size() >= kChunkMembers) keep_gaps(members);
    } while (parser.next(members));
    keep_gaps(members);
  }

  [[nodiscard]] u64 chunks() const override { return index_.size() / sizeof(Entry); }
  [[nodiscard]] u64 rows_before(u64 chunk) const override {
    return chunk == chunks() ? rows_ : entry(chunk).rows_before;
  }
  [[nodiscard]] u64 start_of(u64 chunk) const override { return entry(chunk).first; }

  // It is that of all the text.
  [[nodiscard]] u64 fingerprint(Job& /*job*/) const override { return sum_.value(); }

  void load(u64 chunk, LoadedChunk& loaded) const override {
    const Entry own = entry(chunk);
    const std::span bytes(loaded.bytes.room(own.size), own.size);
    const std::string_view text(bytes.data(), bytes.size());
    loaded.members.clear();
    if (own.is_plain != 0) {
      if (file_->read_at(own.offset, bytes) != own.size || checksum(text) != own.checksum)
        refuse("has changed since it was opened");
      parse_plain_lines(text, 0, loaded.members);
      return;
    }
    gaps_.read(own.offset, bytes);
    u64* const first = loaded.members.room(own.size);
    u64* out = first;
    for (size_t at = 0; at < text.size(); ++out) {
      u64 gap = 0;
      for (u32 shift = 0; shift == 0 || static_cast<u8>(text[at - 1]) >= 0x80; shift += 7)
        gap |= u64{static_cast<u8>(text[at++]) & 0x7FU} << shift;
      *out = gap + (static_cast<size_t>(out - first) < columns() ? 0 : *(out - columns()));
    }
    loaded.members.keep(out);
  }

 private:
  static constexpr size_t kChunkMembers = 32768;
  static constexpr size_t kMinPlainBytes = 16 * kKiB;

  struct Entry {
    u64 offset;  // in the file if it is plain, and otherwise in `gaps_`
    u64 size;
    u64 checksum;
    u64 first;
    u64 rows_before;
    u64 is_plain;
  };

  [[nodiscard]] Entry entry(u64 chunk) const {
    Entry found{};
    index_.read(chunk * sizeof found, {reinterpret_cast<char*>(&found), sizeof found});
    return found;
  }

  void add(const Entry& added, u64 rows) {
    index_.append({reinterpret_cast<const char*>(&added), sizeof added});
    rows_ += rows;
  }

  // Each member less the one above it in its column, seven bits to a byte.
  void keep_gaps(std::vector<u64>& members) {
    if (members.empty()) return;
    std::string bytes;
    for (size_t i = 0; i < members.size(); ++i) {
      u64 gap = members[i] - (i < columns() ? 0 : members[i - columns()]);
      for (; gap >= 0x80; gap >>= 7) bytes += static_cast<char>(gap | 0x80U);
      bytes += static_cast<char>(gap);
    }
    add({gaps_.size(), bytes.size(), 0, members[0], rows_, 0}, members.size() / columns());
    gaps_.append(bytes);
    members.clear();
  }

  std::shared_ptr<const File> file_;
  Spool index_;
  Spool gaps_;
  u64 rows_ = 0;
  RunningChecksum sum_;
};

}  // namespace

std::unique_ptr<PrimeReader> open_text_reader(PrimeReader::Origin origin, const Input& input, ByteSource source,
                                              std::shared_ptr<const File> file) {
  return std::make_unique<TextReader>(std::move(origin), input, std::move(source), std::move(file));
}

}  // namespace sievekit::detail
