// Prime tuplets, other constellations, and primes in a residue class.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sievekit/primes.hpp"

namespace sievekit {

/// Matches n, n + offsets[1], ... where all are prime. A match belongs to a range if all its members do.
class SIEVEKIT_API Pattern {
 public:
  static constexpr std::size_t kMaxMembers = 32;

  /// Every prime.
  Pattern() = default;

  /// The offsets start at 0 and ascend.
  explicit Pattern(std::vector<std::uint64_t> offsets);

  /// The densest admissible patterns of 2 to 6 members. Triplets and quintuplets have two shapes.
  static Pattern tuplet(std::size_t members);

  /// The same pattern, for first members congruent to `residue` only. It replaces any earlier congruence.
  [[nodiscard]] Pattern congruent(std::uint64_t residue, std::uint64_t modulus) const;

  [[nodiscard]] std::size_t members() const { return shapes_.front().size(); }
  /// From the first member to the last, which is the same in every shape.
  [[nodiscard]] std::uint64_t span() const { return shapes_.front().back(); }
  [[nodiscard]] const std::vector<std::vector<std::uint64_t>>& shapes() const { return shapes_; }
  [[nodiscard]] std::uint64_t modulus() const { return modulus_; }
  [[nodiscard]] std::uint64_t residue() const { return residue_; }

 private:
  std::vector<std::vector<std::uint64_t>> shapes_{{0}};
  std::uint64_t modulus_ = 1;
  std::uint64_t residue_ = 0;
};

SIEVEKIT_API std::uint64_t count_matches(const Pattern& pattern, std::uint64_t start, std::uint64_t stop,
                                         const Options& options = {});

/// The members of every match, one match after another, in order of their first members.
SIEVEKIT_API std::vector<std::uint64_t> matches(const Pattern& pattern, std::uint64_t start, std::uint64_t stop,
                                                const Options& options = {});

/// The same in blocks of whole matches: found in parallel, visited in order on the calling thread.
SIEVEKIT_API void for_each_match_block(const Pattern& pattern, std::uint64_t start, std::uint64_t stop,
                                       const BlockVisitor& visit, const Options& options = {});

}  // namespace sievekit
