#include "games/builder.hpp"

#include "base/named.hpp"

namespace sievekit {
namespace detail {
namespace {

std::unique_ptr<SgBuilder> open_auto_sg(Job& job, const RuleData& rule) {
  return rule.is_subtraction() ? open_subtraction_sg(job, rule) : open_octal_sg(job, rule);
}

constexpr std::array kAlgorithms{
    SgAlgorithm{"auto", "vectorised, parallel over positions; stops at a proved period", open_auto_sg, true,
                true},
    SgAlgorithm{"baseline", "the classic table: mark every option, take the mex", open_baseline_sg, false,
                false},
    SgAlgorithm{"dfs", "memoised depth-first search", open_search_sg, false, false},
    SgAlgorithm{"rare-baseline", "the scalar rare-value method, for octal games and Grundy's",
                open_rare_baseline_sg, false, false},
};

}  // namespace

std::span<const SgAlgorithm> sg_registry() { return kAlgorithms; }

const SgAlgorithm& sg_algorithm_named(std::string_view name) {
  return find_named(kAlgorithms, name, "Sprague-Grundy algorithm");
}

std::vector<u32> table_moves(const RuleData& rule, size_t size) {
  const std::vector<u64> moves = rule.moves_up_to(size - 1);
  return {moves.begin(), moves.end()};
}

}  // namespace detail

std::vector<Algorithm> sg_algorithms() {
  return detail::describe(detail::sg_registry(), [](const auto& /*any*/) { return true; });
}

}  // namespace sievekit
