// Reading, checking and joining files of primes. Damage throws ErrorKind::bad_data, and names its place.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sievekit/output.hpp"

namespace sievekit {

namespace detail {
class PrimeReader;
}

/// What a file holds, where the file itself cannot tell.
struct Input {
  /// As Output::format. If empty, it shows in the file's first bytes or else its extension.
  std::string format{};
  /// For a table in which several columns could be the list: the name of one, or its number from 1. In JSON, a
  /// key.
  std::string column{};
  /// For a list of matches, or of the primes in a residue class. Counts and numbers are then those of matches.
  Pattern pattern{};
};

struct FileInfo {
  std::string format;
  std::uint64_t bytes;
  std::uint64_t count;
  std::uint64_t first;  ///< The first and last prime; 0 if there is none.
  std::uint64_t last;
  std::uint64_t start;  ///< The range: stored in a .primes file, and otherwise first to last.
  std::uint64_t stop;
  bool range_is_stored;
  std::uint64_t lines_passed_over;  ///< In text: titles, remarks and comments.
};

/// A query that reaches outside the file's range throws ErrorKind::not_found. In formats that store no range it
/// may reach as far as no prime is missed. Text, a compressed file or a pipe is read through once, on opening.
class SIEVEKIT_API PrimeFile {
 public:
  explicit PrimeFile(const std::string& path, const Input& input = {}, const Options& options = {});

  /// Short for an Input that has only a format.
  template <std::convertible_to<std::string> Format>
  PrimeFile(const std::string& path, const Format& format, const Options& options = {})
      : PrimeFile(path, Input{format}, options) {}

  [[nodiscard]] const FileInfo& info() const { return info_; }

  [[nodiscard]] std::uint64_t count(std::uint64_t start, std::uint64_t stop, const Options& options = {}) const;

  /// From 1, at the file's first prime.
  [[nodiscard]] std::uint64_t nth(std::uint64_t n, const Options& options = {}) const;

  /// The least prime above n, the greatest below it, and whether n is prime, by the file's own word.
  [[nodiscard]] std::uint64_t next_prime(std::uint64_t n) const;
  [[nodiscard]] std::uint64_t prev_prime(std::uint64_t n) const;
  [[nodiscard]] bool is_prime(std::uint64_t n) const;

  [[nodiscard]] std::vector<std::uint64_t> primes(std::uint64_t start, std::uint64_t stop,
                                                  const Options& options = {}) const;
  void for_each_block(std::uint64_t start, std::uint64_t stop, const BlockVisitor& visit,
                      const Options& options = {}) const;

  /// The bytes are those that write_primes gives for the same primes.
  void write(std::uint64_t start, std::uint64_t stop, const Output& output, const Options& options = {}) const;

  /// Reads the whole file, and checks its structure, order and checksums.
  void check(const Options& options = {}) const;

  /// check(), and then that the file holds exactly the primes from start to stop, by sieving them again.
  void verify(std::uint64_t start, std::uint64_t stop, const Options& options = {}) const;

  [[nodiscard]] Planned<void> plan_verify(std::uint64_t start, std::uint64_t stop,
                                          const Options& options = {}) const;

  /// Replaces a file that sievekit wrote by the one that it would write up to `stop`, sieving only what is new.
  /// The old file stays until the new one is whole. An interrupted call goes on when it is repeated.
  /// Afterwards this object is the new file.
  void extend(std::uint64_t stop, const Options& options = {});

  /// Joins files, given in any order. Refuses overlaps and gaps.
  static void merge(std::span<const PrimeFile> files, const Output& output, const Options& options = {});

  /// The same for files by name, of which there may be more than the process can have open.
  static void merge(std::span<const std::string> paths, const Input& input, const Output& output,
                    const Options& options = {});

 private:
  explicit PrimeFile(std::shared_ptr<const detail::PrimeReader> reader);

  std::shared_ptr<const detail::PrimeReader> reader_;
  FileInfo info_;
};

}  // namespace sievekit
