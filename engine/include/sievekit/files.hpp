// Reading, checking and joining files of primes. Damage throws ErrorKind::bad_data, and names its place.
#pragma once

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

struct FileInfo {
  std::string format;
  std::uint64_t bytes;
  std::uint64_t count;
  std::uint64_t first;  ///< The first and last prime; 0 if there is none.
  std::uint64_t last;
  std::uint64_t start;  ///< The range: stored in a .primes file, and otherwise first to last.
  std::uint64_t stop;
  bool range_is_stored;
};

/// A query that reaches outside the file's range throws ErrorKind::not_found. In formats that store no range it
/// may reach as far as no prime is missed. A text file is read through for each query; the others are indexed.
class SIEVEKIT_API PrimeFile {
 public:
  /// The format shows in the file's first bytes or else its extension; `format` overrides that.
  explicit PrimeFile(const std::string& path, const std::string& format = "", const Options& options = {});

  [[nodiscard]] const FileInfo& info() const { return info_; }

  [[nodiscard]] std::uint64_t count(std::uint64_t start, std::uint64_t stop, const Options& options = {}) const;

  /// From 1, at the file's first prime.
  [[nodiscard]] std::uint64_t nth(std::uint64_t n, const Options& options = {}) const;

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

  /// Joins files, given in any order. Refuses overlaps and gaps.
  static void merge(std::span<const PrimeFile> files, const Output& output, const Options& options = {});

 private:
  std::shared_ptr<const detail::PrimeReader> reader_;
  FileInfo info_;
};

}  // namespace sievekit
