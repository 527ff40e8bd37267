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

namespace detail::inline prime_files_layer {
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

template <class Number>
struct BasicFileInfo {
  std::string format;
  std::uint64_t bytes;
  std::uint64_t count;
  Number first;  ///< The first and last prime; 0 if there is none.
  Number last;
  Number start;  ///< The range: stored in a .primes file or a part's manifest, and otherwise first to last.
  Number stop;
  bool range_is_stored;
  std::uint64_t lines_passed_over;  ///< In text: titles, remarks and comments.
  std::string part;                 ///< From its manifest, such as "part 2 of 4"; empty without one.
};

using FileInfo = BasicFileInfo<std::uint64_t>;

/// A query that reaches outside the file's range throws ErrorKind::not_found. In formats that store no range it
/// may reach as far as no prime is missed. Text, a compressed file or a pipe is read through once, on opening.
template <class Number>
class SIEVEKIT_API BasicPrimeFile {
 public:
  using Visitor = std::conditional_t<sizeof(Number) == sizeof(std::uint64_t), BlockVisitor, OffsetVisitor>;

  explicit BasicPrimeFile(const std::string& path, const Input& input = {}, const Options& options = {});

  /// Short for an Input that has only a format.
  template <std::convertible_to<std::string> Format>
  BasicPrimeFile(const std::string& path, const Format& format, const Options& options = {})
      : BasicPrimeFile(path, Input{format}, options) {}

  [[nodiscard]] const BasicFileInfo<Number>& info() const { return info_; }

  [[nodiscard]] std::uint64_t count(checked::BasicWhole<Number> start, checked::BasicLimit<Number> stop,
                                    const Options& options = {}) const;

  /// From 1, at the file's first prime.
  [[nodiscard]] Number nth(checked::Whole n, const Options& options = {}) const;

  /// The least prime above n, the greatest below it, and whether n is prime, by the file's own word.
  [[nodiscard]] Number next_prime(checked::BasicLimit<Number> n) const;
  [[nodiscard]] Number prev_prime(checked::BasicWhole<Number> n) const;
  [[nodiscard]] bool is_prime(checked::BasicWhole<Number> n) const;

  [[nodiscard]] std::vector<Number> primes(checked::BasicWhole<Number> start, checked::BasicLimit<Number> stop,
                                           const Options& options = {}) const;
  void for_each_block(checked::BasicWhole<Number> start, checked::BasicLimit<Number> stop, const Visitor& visit,
                      const Options& options = {}) const;

  /// The bytes are those that write_primes gives for the same primes.
  void write(checked::BasicWhole<Number> start, checked::BasicLimit<Number> stop, const Output& output,
             const Options& options = {}) const;

  /// Reads the whole file, and checks its structure, order and checksums.
  void check(const Options& options = {}) const;

  /// check(), and then that the file holds exactly the primes from start to stop, by sieving them again.
  void verify(checked::BasicWhole<Number> start, checked::BasicLimit<Number> stop,
              const Options& options = {}) const;

  [[nodiscard]] Planned<void> plan_verify(checked::BasicWhole<Number> start, checked::BasicLimit<Number> stop,
                                          const Options& options = {}) const;

  /// Replaces a file that sievekit wrote by the one that it would write up to `stop`. What it keeps is
  /// verified, or in a .primes file checked. The old file stays until the new one is whole. An interrupted call
  /// goes on when it is repeated. Afterwards this object is the new file.
  void extend(checked::BasicLimit<Number> stop, const Options& options = {});

  /// After this has run, the new file must be opened anew.
  [[nodiscard]] Planned<void> plan_extend(checked::BasicLimit<Number> stop, const Options& options = {}) const;

  /// Joins files, given in any order. Refuses overlaps and gaps, and a job's parts without all the others.
  static void merge(std::span<const BasicPrimeFile> files, const Output& output, const Options& options = {});

  /// The same for files by name, of which there may be more than the process can have open.
  static void merge(std::span<const std::string> paths, const Input& input, const Output& output,
                    const Options& options = {});

  /// These two join only the primes from start to stop, which the files must cover.
  static void merge(std::span<const BasicPrimeFile> files, checked::BasicWhole<Number> start,
                    checked::BasicLimit<Number> stop, const Output& output, const Options& options = {});
  static void merge(std::span<const std::string> paths, const Input& input, checked::BasicWhole<Number> start,
                    checked::BasicLimit<Number> stop, const Output& output, const Options& options = {});

 private:
  static std::vector<BasicPrimeFile> open_each(std::span<const std::string> paths, const Input& input,
                                               const Options& options);

  explicit BasicPrimeFile(std::shared_ptr<const detail::PrimeReader> reader);

  std::shared_ptr<const detail::PrimeReader> reader_;
  BasicFileInfo<Number> info_;
};

extern template class BasicPrimeFile<std::uint64_t>;
extern template class BasicPrimeFile<uint128>;

/// It throws ErrorKind::overflow for a file that has a number above 2^64 - 1.
using PrimeFile = BasicPrimeFile<std::uint64_t>;

}  // namespace sievekit
