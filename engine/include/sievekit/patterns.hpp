// Prime tuplets, other constellations, and primes in a residue class.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "sievekit/plan.hpp"
#include "sievekit/primes.hpp"

namespace sievekit {

/// The number multiplier * n + addend.
struct LinearForm {
  std::uint64_t multiplier;
  std::int64_t addend;

  bool operator==(const LinearForm&) const = default;
};

/// For an n at which it lies from 0 to 2^128 - 1.
constexpr uint128 value_of(const LinearForm& form, uint128 n) {
  return n * form.multiplier + static_cast<uint128>(int128{form.addend});
}

/// Reads forms such as "2n+1,4n-3".
SIEVEKIT_API std::vector<LinearForm> parse_forms(std::string_view text);

/// Matches n, n + offsets[1], ... where all are prime. A match belongs to a range if all its members do.
class SIEVEKIT_API Pattern {
 public:
  static constexpr std::size_t kMaxMembers = 32;

  /// Every prime.
  Pattern() = default;

  /// The offsets start at 0 and ascend.
  explicit Pattern(std::vector<std::uint64_t> offsets);

  /// All the densest admissible shapes of 2 to 32 members. Triplets have two: 0,2,6 and 0,4,6.
  static Pattern tuplet(std::size_t members);

  /// Matches n and each form of it, where all are prime. Such a match belongs to a range if n does. The
  /// functions that return members reject a range in which a form would pass 2^64 - 1.
  static Pattern with_forms(std::span<const LinearForm> forms);

  /// The same pattern, for first members congruent to `residue` only. It replaces any earlier congruence.
  [[nodiscard]] Pattern congruent(checked::Whole residue, checked::Whole modulus) const;

  /// The same pattern, for the matches that have no other prime between their members. It must have no forms.
  [[nodiscard]] Pattern consecutive() const;

  [[nodiscard]] std::size_t members() const { return shapes_.front().size(); }
  /// From the first member to the last, which is the same in every shape. It is 0 with forms.
  [[nodiscard]] std::uint64_t span() const { return shapes_.front().back(); }
  /// The offsets of each of its shapes. With forms they are all 0.
  [[nodiscard]] const std::vector<std::vector<std::uint64_t>>& shapes() const { return shapes_; }
  [[nodiscard]] bool is_consecutive() const { return is_consecutive_; }
  [[nodiscard]] bool has_forms() const { return !forms_.empty(); }
  /// The form of each member, beginning with n itself; none for a pattern of offsets.
  [[nodiscard]] const std::vector<LinearForm>& forms() const { return forms_; }
  /// No member of a match in a range that ends at `stop` is larger. Throws if a form would pass 2^128 - 1.
  [[nodiscard]] uint128 largest_member(checked::WideLimit stop) const;
  [[nodiscard]] std::uint64_t modulus() const { return modulus_; }
  [[nodiscard]] std::uint64_t residue() const { return residue_; }

 private:
  std::vector<std::vector<std::uint64_t>> shapes_{{0}};
  std::vector<LinearForm> forms_;
  std::uint64_t modulus_ = 1;
  std::uint64_t residue_ = 0;
  bool is_consecutive_ = false;
};

SIEVEKIT_API std::uint64_t count_matches(const Pattern& pattern, checked::Whole start, checked::Limit stop,
                                         const Options& options = {});

/// The sum of their first members.
SIEVEKIT_API uint128 sum_matches(const Pattern& pattern, checked::Whole start, checked::Limit stop,
                                 const Options& options = {});

SIEVEKIT_API Planned<std::uint64_t> plan_count_matches(const Pattern& pattern, checked::Whole start,
                                                       checked::Limit stop, const Options& options = {});
SIEVEKIT_API Planned<uint128> plan_sum_matches(const Pattern& pattern, checked::Whole start,
                                               checked::Limit stop, const Options& options = {});

/// Takes a key and the number of matches for it. Keys come in order, on the calling thread.
using CountVisitor = std::function<void(std::uint64_t key, std::uint64_t count)>;

/// In one pass, the count for each residue of the first member that has any matches.
SIEVEKIT_API void count_by_residue(const Pattern& pattern, checked::Whole start, checked::Limit stop,
                                   checked::Whole modulus, const CountVisitor& visit,
                                   const Options& options = {});

/// In one pass, the count from `start` to each positive multiple of `step` in the range, and to `stop`.
SIEVEKIT_API void count_every(const Pattern& pattern, checked::Whole start, checked::Limit stop,
                              checked::Whole step, const CountVisitor& visit, const Options& options = {});

/// The members of every match, one match after another, in order of their first members.
SIEVEKIT_API std::vector<std::uint64_t> matches(const Pattern& pattern, checked::Whole start,
                                                checked::Limit stop, const Options& options = {});

/// The same in blocks of whole matches: found in parallel, visited in order on the calling thread.
SIEVEKIT_API void for_each_match_block(const Pattern& pattern, checked::Whole start, checked::Limit stop,
                                       const BlockVisitor& visit, const Options& options = {});

}  // namespace sievekit
