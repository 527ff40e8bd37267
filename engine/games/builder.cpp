#include "games/builder.hpp"

#include "base/array.hpp"
#include "base/named.hpp"

namespace sievekit {
namespace detail::inline games_layer {
namespace {

std::unique_ptr<SgBuilder> open_auto_sg(Job& job, const RuleData& rule) {
  return rule.is_subtraction() ? open_subtraction_sg(job, rule) : open_octal_sg(job, rule);
}

constexpr std::array kAlgorithms{
    SgAlgorithm{.name = "auto",
                .summary = "vectorised, parallel over positions; stops at a proved period",
                .open = open_auto_sg,
                .open_board = open_board_sieve,
                .uses_periods = true,
                .threaded = true},
    SgAlgorithm{.name = "baseline",
                .summary = "the classic table: mark every option, take the mex",
                .open = open_baseline_sg,
                .open_board = open_baseline_board,
                .uses_periods = false,
                .threaded = false},
    SgAlgorithm{.name = "dfs",
                .summary = "memoised depth-first search",
                .open = open_search_sg,
                .open_board = open_search_board,
                .uses_periods = false,
                .threaded = false},
    SgAlgorithm{.name = "rare-baseline",
                .summary = "the scalar rare-value method, for octal games and Grundy's",
                .open = open_rare_baseline_sg,
                .open_board = nullptr,
                .uses_periods = false,
                .threaded = false},
};

}  // namespace

std::span<const SgAlgorithm> sg_registry() { return kAlgorithms; }

const SgAlgorithm& sg_algorithm_named(std::string_view name) {
  return find_named(kAlgorithms, name, "Sprague-Grundy algorithm");
}

Array<u32> table_moves(const RuleData& rule, size_t size) {
  const std::vector<u64> moves = rule.moves_up_to(size - 1);
  return {moves.begin(), moves.end()};
}

}  // namespace detail::inline games_layer

std::vector<Algorithm> sg_algorithms() {
  return detail::describe(detail::sg_registry(), [](const auto& /*any*/) { return true; });
}

}  // namespace sievekit
