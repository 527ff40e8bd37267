// Sprague-Grundy values of games of one heap or of two.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sievekit/games.hpp"
#include "sievekit/output.hpp"

namespace sievekit {

namespace detail::inline games_layer {
struct RuleData;
}

/// What a move may do to a heap.
class SIEVEKIT_API Rule {
 public:
  /// A move set ("1,3,4", "1..100", "@file"), a named set (squares, cubes, primes, fibonacci, factorials,
  /// powers:2), an octal code (".77", "4.07"), or a named game (grundy, kayles, dawson, dawsons-kayles,
  /// officers, treblecross). For two heaps: moves such as "1:0,0:1,1:1+", or wythoff.
  /// A file of moves is read within the options' memory.
  explicit Rule(std::string_view text, const Options& options = {});

  /// A subtraction game with these moves, in any order; none is 0.
  static Rule subtraction(std::span<const std::uint64_t> moves);

  /// The same game, for jobs that keep their values in this file as they go, and start from those that it has.
  [[nodiscard]] Rule with_checkpoint(std::string path) const;

  /// The same game in normal or misere play. The latter has only cold positions, and sums of one position.
  [[nodiscard]] Rule with_play(Play play) const;

  /// 1 or 2. In a list of positions, each takes so many numbers in a row.
  [[nodiscard]] std::size_t heaps() const;

 private:
  friend struct detail::RuleData;
  Rule() = default;
  std::shared_ptr<const detail::RuleData> data_;
};

/// Where a table ends: at a heap or, in a game of two heaps, at {A, B}. There, one number N means {N, N}.
struct Extent {
  template <std::convertible_to<checked::Limit> Number>
  Extent(Number last) : first(checked::Limit(last)) {}  // NOLINT(google-explicit-constructor)
  Extent(checked::Limit a, checked::Limit b) : first(a), second(std::uint64_t{b}) {}

  std::uint64_t first;
  std::optional<std::uint64_t> second;
};

/// G(n + period) = G(n) for all n >= preperiod, and both are least.
struct Period {
  std::uint64_t preperiod;
  std::uint64_t period;

  bool operator==(const Period&) const = default;
};

/// Heap n is rare if popcount(G(n) & mask) is even or, with a parity t, if it has the parity of n - t.
struct RareHeaps {
  std::uint32_t mask;  ///< The one that leaves the fewest heaps rare.
  std::optional<std::uint32_t> parity;
  uint128 count;  ///< From heap 0.
  std::optional<std::uint64_t> last;
};

struct SgStats {
  std::uint32_t max;
  std::uint64_t max_at;                          ///< The first heap with that value.
  std::vector<uint128> counts;                   ///< How many heaps have each value from 0 to max.
  std::optional<RareHeaps> rare{};               ///< For a game that can split a heap.
  std::optional<std::uint64_t> max_at_second{};  ///< In a game of two heaps, the second.
};

inline constexpr std::uint64_t kDefaultPeriodLimit = 2'000'000;

/// The values of heaps 0 to `last`. With two heaps, they are in the order of the first and then of the second.
SIEVEKIT_API std::vector<std::uint32_t> sg_table(const Rule& rule, Extent last, const Options& options = {});

/// The same in blocks, visited in order on the calling thread as they are finished.
SIEVEKIT_API void for_each_sg_block(
    const Rule& rule, Extent last,
    const std::function<void(std::uint64_t first, std::span<const std::uint32_t> values)>& visit,
    const Options& options = {});

/// As text ("HEAP VALUE"), csv, json, jsonl, bfile or npy. A game of two heaps has png in place of bfile.
SIEVEKIT_API void write_sg_table(const Rule& rule, Extent last, const Output& output,
                                 const Options& options = {});

/// Throws ErrorKind::overflow if the value does not fit.
SIEVEKIT_API std::uint32_t sg_value(const Rule& rule, checked::Whole heap, const Options& options = {});

/// The same in a game of two heaps.
SIEVEKIT_API std::uint32_t sg_value(const Rule& rule, const std::array<std::uint64_t, 2>& heaps,
                                    const Options& options = {});

/// The values of several heaps, from one table.
SIEVEKIT_API std::vector<std::uint32_t> sg_values(const Rule& rule, std::span<const std::uint64_t> heaps,
                                                  const Options& options = {});

/// The same for games such as 1..1e10, whose values can pass 32 bits.
SIEVEKIT_API std::vector<std::uint64_t> wide_sg_values(const Rule& rule, std::span<const std::uint64_t> heaps,
                                                       const Options& options = {});

SIEVEKIT_API SgStats sg_stats(const Rule& rule, Extent last, const Options& options = {});

/// The cold heaps, those of value 0, up to `last`. Blocks are visited in order on the calling thread.
SIEVEKIT_API void for_each_cold_block(const Rule& rule, Extent last,
                                      const std::function<void(std::span<const std::uint64_t> heaps)>& visit,
                                      const Options& options = {});
SIEVEKIT_API uint128 count_cold_heaps(const Rule& rule, Extent last, const Options& options = {});

/// From a closed form, or proved from at most `limit` heaps. Throws ErrorKind::not_found if they prove nothing.
SIEVEKIT_API Period sg_period(const Rule& rule, checked::Limit limit = kDefaultPeriodLimit,
                              const Options& options = {});

/// Several heaps; a move is made in one of them.
SIEVEKIT_API Outcome solve_sum(const Rule& rule, std::span<const std::uint64_t> heaps,
                               const Options& options = {});

/// Every winning move in such a sum, the least list first, and their number.
SIEVEKIT_API void for_each_sum_move(const Rule& rule, std::span<const std::uint64_t> heaps,
                                    const MoveVisitor& visit, const Options& options = {});
SIEVEKIT_API uint128 count_sum_moves(const Rule& rule, std::span<const std::uint64_t> heaps,
                                     const Options& options = {});

/// The plans of the functions above. That of a game which may have a period rests on its first few thousand
/// values.
SIEVEKIT_API Planned<void> plan_write_sg_table(const Rule& rule, Extent last, const Output& output,
                                               const Options& options = {});
SIEVEKIT_API Planned<std::vector<std::uint64_t>> plan_wide_sg_values(const Rule& rule,
                                                                     std::span<const std::uint64_t> heaps,
                                                                     const Options& options = {});
SIEVEKIT_API Planned<SgStats> plan_sg_stats(const Rule& rule, Extent last, const Options& options = {});
SIEVEKIT_API Planned<uint128> plan_count_cold_heaps(const Rule& rule, Extent last, const Options& options = {});
SIEVEKIT_API Planned<Period> plan_sg_period(const Rule& rule, checked::Limit limit = kDefaultPeriodLimit,
                                            const Options& options = {});
SIEVEKIT_API Planned<Outcome> plan_solve_sum(const Rule& rule, std::span<const std::uint64_t> heaps,
                                             const Options& options = {});
SIEVEKIT_API Planned<void> plan_for_each_sum_move(const Rule& rule, std::span<const std::uint64_t> heaps,
                                                  const MoveVisitor& visit, const Options& options = {});
SIEVEKIT_API Planned<uint128> plan_count_sum_moves(const Rule& rule, std::span<const std::uint64_t> heaps,
                                                   const Options& options = {});

/// The cold heaps, as rows of text, csv, tsv, json, jsonl or bfile.
SIEVEKIT_API void write_cold_heaps(const Rule& rule, Extent last, const Output& output,
                                   const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_cold_heaps(const Rule& rule, Extent last, const Output& output,
                                                 const Options& options = {});

}  // namespace sievekit
