// One interface to every format that holds a list of primes or matches. The list is cut into chunks, any of
// which can be loaded by itself. A reader keeps no position, so workers may share it.
#pragma once

#include <memory>
#include <optional>

#include "io/file.hpp"
#include "io/format.hpp"
#include "parallel/job.hpp"
#include "prime_files/manifest.hpp"
#include "prime_files/reading/stored_bytes.hpp"
#include "primes/parts.hpp"
#include "sieve/segment.hpp"
#include "sievekit/files.hpp"

namespace sievekit::detail::inline prime_files_layer {

// A worker's copy of one chunk.
struct LoadedChunk {
  Appender<u64> members;  // row by row, modulo 2^64; a list is narrower than that, so its start gives the rest
  Bytes bytes;
  Buffer<u8> bitmap;
};

inline void add_to_each(std::span<u64> words, u64 added) {
  for (u64& word : words) word += added;
}

class PrimeReader {
 public:
  // No chunk has more members, unless it is a block of a .primes file that is full of non-primes.
  static constexpr u64 kMaxChunkMembers = 80'000;

  struct Origin {
    std::string path;
    FileStatus status;
    Format format;
    Pattern pattern;
    u64 plain_bytes;            // after any decompression
    std::string first_bytes{};  // of those
    std::optional<WideRange> stored_range{};
    std::optional<u64> first_index{};  // of a b-file
    u64 lines_passed_over = 0;         // of text
  };

  explicit PrimeReader(Origin origin) : origin_(std::move(origin)) {}
  PrimeReader(const PrimeReader&) = delete;
  PrimeReader& operator=(const PrimeReader&) = delete;
  virtual ~PrimeReader() = default;

  [[nodiscard]] const Origin& origin() const { return origin_; }
  // The manifest beside the file, if there is one and it fits. One that does not has a fault.
  void find_manifest();
  [[nodiscard]] const std::optional<Manifest>& manifest() const { return manifest_; }
  void refuse_if_manifest_has_fault() const;

  [[nodiscard]] size_t columns() const { return origin_.pattern.members(); }

  [[nodiscard]] virtual u64 chunks() const = 0;
  [[nodiscard]] virtual u64 rows_before(u64 chunk) const = 0;  // for chunks() too

  // The rows of this chunk begin at this number or above, and those of the chunks before it below.
  [[nodiscard]] virtual u128 start_of(u64 chunk) const = 0;

  // Checks the chunk as far as its format allows. Loading them all checks the whole file.
  virtual void load(u64 chunk, LoadedChunk& loaded) const = 0;

  // A checksum that changes with the list. It may read the whole file.
  [[nodiscard]] virtual u64 fingerprint(Job& job) const = 0;

  // In these a range is one of first members, and rows are counted from 0.
  [[nodiscard]] u64 rows() const { return rows_before(chunks()); }
  [[nodiscard]] u64 rows_below(u128 n) const;
  [[nodiscard]] u64 count(WideRange range) const;
  [[nodiscard]] std::vector<u128> row(u64 index) const;
  [[nodiscard]] Range chunks_in(WideRange range) const;
  std::span<u64> load(u64 chunk, WideRange range, LoadedChunk& loaded) const;

  [[noreturn]] void refuse(const std::string& cause) const;

 protected:
  void require_size(u64 size, u64 expected) const;
  [[nodiscard]] u64 checksum_of(Job& job, const StoredBytes& file, u64 bytes) const;

  Origin origin_;

 private:
  [[nodiscard]] std::string misfit_of(const Manifest& manifest) const;

  std::optional<Manifest> manifest_;
  std::string manifest_fault_;
};

// A list of something else seldom begins with so many primes, and testing them takes under a millisecond.
inline constexpr u64 kTestedMembers = 1000;

// Why this row cannot follow one that begins with `previous` (0 at the start); empty if it can.
std::string row_fault(u128 previous, std::span<const u128> row, const Pattern& pattern);

// Text, and whatever comes compressed or through a pipe, is read through now.
std::unique_ptr<PrimeReader> open_reader(const std::string& path, const Input& input, const Options& options,
                                         const Storage& storage = {});

std::unique_ptr<PrimeReader> open_block_reader(PrimeReader::Origin origin, StoredBytes file);
std::unique_ptr<PrimeReader> open_array_reader(PrimeReader::Origin origin, StoredBytes file);

// `file` is there if the source's bytes can be read from it again.
std::unique_ptr<PrimeReader> open_text_reader(PrimeReader::Origin origin, const Input& input,
                                              const ByteSource& source, std::optional<StoredBytes> file,
                                              const Storage& storage);

}  // namespace sievekit::detail::inline prime_files_layer
