// Keeps a list that was parsed from text, so that any chunk of it can be loaded again.
//
// A chunk of plain lines in a regular file is kept as its place and its checksum. Any other is kept as its
// gaps, a byte or so for each number, in memory at first and then in a temporary file.
#pragma once

#include "prime_files/reading/reader.hpp"

namespace sievekit::detail::inline prime_files_layer {

class ListStore {
 public:
  // `file` is there if the text can be read from it again.
  ListStore(size_t columns, std::optional<StoredBytes> file, std::shared_ptr<Spool> gaps)
      : columns_(columns), file_(std::move(file)), gaps_(std::move(gaps)) {}

  // Appends whole rows, modulo 2^64.
  void append(std::span<const u64> members);

  // The same for numbers that parse_plain_lines found in `text`, which the source has at `offset`.
  void append_lines(std::span<const u64> numbers, std::string_view text, u64 offset);

  // Rows can be loaded only once their chunk has ended.
  void end_chunk();
  void finish();
  void drop_first_chunk();
  void set_first(u128 member) { first_ = member; }

  // As in PrimeReader.
  [[nodiscard]] u64 chunks() const { return index_.size() / sizeof(Entry) - dropped_chunks_; }
  [[nodiscard]] u64 rows_before(u64 chunk) const;
  [[nodiscard]] u128 start_of(u64 chunk) const {
    return first_ + (entry(chunk).first - static_cast<u64>(first_));
  }
  void load(u64 chunk, LoadedChunk& loaded) const;

 private:
  struct Entry {
    u64 offset;  // in the file if it is plain, and otherwise in `gaps_`
    u64 size;
    u64 checksum;
    u64 first;
    u64 rows_before;
    u64 is_plain;
  };

  [[nodiscard]] Entry entry(u64 chunk) const;
  void add_entry(const Entry& added, u64 rows);

  size_t columns_;
  std::optional<StoredBytes> file_;
  std::shared_ptr<Spool> gaps_;
  std::vector<u64> open_chunk_;
  Bytes encoded_;
  Spool index_;

  u128 first_ = 0;
  u64 rows_ = 0;
  u64 dropped_chunks_ = 0;
  u64 dropped_rows_ = 0;
};

}  // namespace sievekit::detail::inline prime_files_layer
