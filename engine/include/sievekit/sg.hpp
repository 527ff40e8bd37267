// Sprague-Grundy values of heap games, in normal play.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "sievekit/games.hpp"
#include "sievekit/output.hpp"

namespace sievekit {

namespace detail {
struct RuleData;
}

/// What a move may do to a heap.
class SIEVEKIT_API Rule {
 public:
  /// A move set ("1,3,4", "1..100", "@file"), a named set (squares, cubes, primes, fibonacci, factorials,
  /// powers:2), an octal code (".77", "4.07"), or "grundy".
  explicit Rule(std::string_view text);

  /// A subtraction game with these moves, in any order; none is 0.
  static Rule subtraction(std::span<const std::uint64_t> moves);

 private:
  friend struct detail::RuleData;
  Rule() = default;
  std::shared_ptr<const detail::RuleData> data_;
};

/// G(n + period) = G(n) for all n >= preperiod, and both are least.
struct Period {
  std::uint64_t preperiod;
  std::uint64_t period;

  bool operator==(const Period&) const = default;
};

struct SgStats {
  std::uint32_t max;
  std::uint64_t max_at;         ///< The first heap with that value.
  std::vector<uint128> counts;  ///< How many heaps have each value from 0 to max.
};

inline constexpr std::uint64_t kDefaultPeriodLimit = 2'000'000;

/// The values of heaps 0 to `last`.
SIEVEKIT_API std::vector<std::uint32_t> sg_table(const Rule& rule, std::uint64_t last,
                                                 const Options& options = {});

/// The same in blocks, visited in order on the calling thread as they are finished.
SIEVEKIT_API void for_each_sg_block(
    const Rule& rule, std::uint64_t last,
    const std::function<void(std::uint64_t first, std::span<const std::uint32_t> values)>& visit,
    const Options& options = {});

/// As text ("HEAP VALUE"), csv, json, bfile or npy.
SIEVEKIT_API void write_sg_table(const Rule& rule, std::uint64_t last, const Output& output,
                                 const Options& options = {});

SIEVEKIT_API std::uint32_t sg_value(const Rule& rule, std::uint64_t heap, const Options& options = {});
SIEVEKIT_API SgStats sg_stats(const Rule& rule, std::uint64_t last, const Options& options = {});

/// Proved from at most `limit` heaps. Throws ErrorKind::not_found if they prove nothing.
SIEVEKIT_API Period sg_period(const Rule& rule, std::uint64_t limit = kDefaultPeriodLimit,
                              const Options& options = {});

/// Several heaps; a move is made in one of them.
SIEVEKIT_API Outcome solve_sum(const Rule& rule, std::span<const std::uint64_t> heaps,
                               const Options& options = {});

}  // namespace sievekit
