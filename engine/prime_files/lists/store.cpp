#include "prime_files/lists/store.hpp"

#include "base/errors.hpp"
#include "io/words.hpp"
#include "prime_files/lists/plain_lines.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

constexpr size_t kChunkMembers = 32768;

// Shorter runs of plain lines would make the index larger than their gaps.
constexpr size_t kMinPlainBytes = 16 * kKiB;

// A gap is stored seven bits to a byte, lowest first, with the high bit set in all bytes but the last.
constexpr u8 kMoreBytes = 0x80;
constexpr size_t kMaxGapBytes = 10;

char* put_gap(char* out, u64 gap) {
  for (; gap >= kMoreBytes; gap >>= 7) *out++ = static_cast<char>(gap | kMoreBytes);
  *out++ = static_cast<char>(gap);
  return out;
}

u64 take_gap(const char*& in) {
  u64 gap = 0;
  for (u32 shift = 0;; shift += 7) {
    const auto byte = static_cast<u8>(*in++);
    gap |= static_cast<u64>(byte % kMoreBytes) << shift;
    if (byte < kMoreBytes) return gap;
  }
}

}  // namespace

void ListStore::append(std::span<const u64> members) {
  open_chunk_.insert(open_chunk_.end(), members.begin(), members.end());
  if (open_chunk_.size() >= kChunkMembers) end_chunk();
}

void ListStore::append_lines(std::span<const u64> numbers, std::string_view text, u64 offset) {
  if (!file_ || text.size() < kMinPlainBytes) return append(numbers);
  end_chunk();
  add_entry({offset, text.size(), checksum(text), numbers.front(), rows_, 1}, numbers.size());
}

// A gap is a member less the one above it in its column.
void ListStore::end_chunk() {
  if (open_chunk_.empty()) return;
  const std::span<const u64> members = open_chunk_;
  const size_t columns = columns_;
  encoded_.clear();
  char* out = encoded_.room(members.size() * kMaxGapBytes);
  for (size_t i = 0; i < members.size(); ++i)
    out = put_gap(out, members[i] - (i < columns ? 0 : members[i - columns]));
  encoded_.keep(out);

  add_entry({gaps_->size(), encoded_.size(), 0, members[0], rows_, 0}, members.size() / columns);
  gaps_->append(view(encoded_));
  open_chunk_.clear();
}

void ListStore::finish() {
  end_chunk();
  open_chunk_ = {};
  open_chunk_.shrink_to_fit();
  encoded_ = {};
}

void ListStore::drop_first_chunk() {
  dropped_rows_ += rows_before(1);
  ++dropped_chunks_;
}

u64 ListStore::rows_before(u64 chunk) const {
  return (chunk == chunks() ? rows_ : entry(chunk).rows_before) - dropped_rows_;
}

void ListStore::load(u64 chunk, LoadedChunk& loaded) const {
  const Entry own = entry(chunk);
  const std::span bytes(loaded.bytes.room(own.size), own.size);
  loaded.members.clear();
  if (own.is_plain != 0) {
    const std::string_view text(bytes.data(), bytes.size());
    if (file_->read_at(own.offset, bytes) != own.size || checksum(text) != own.checksum)
      fail(ErrorKind::bad_data, "{} has changed since it was opened", file_->path());
    parse_plain_lines(text, 0, loaded.members);
    return;
  }
  gaps_->read(own.offset, bytes);
  u64* const members = loaded.members.room(own.size);
  size_t count = 0;
  for (const char* in = bytes.data(); in != bytes.data() + bytes.size(); ++count)
    members[count] = take_gap(in) + (count < columns_ ? 0 : members[count - columns_]);
  loaded.members.keep(members + count);
}

ListStore::Entry ListStore::entry(u64 chunk) const {
  Entry found{};
  index_.read((dropped_chunks_ + chunk) * sizeof found, {reinterpret_cast<char*>(&found), sizeof found});
  return found;
}

void ListStore::add_entry(const Entry& added, u64 rows) {
  index_.append({reinterpret_cast<const char*>(&added), sizeof added});
  rows_ += rows;
}

}  // namespace sievekit::detail::inline prime_files_layer
