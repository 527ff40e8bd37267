#pragma once

#include "games/rule.hpp"
#include "games/value_table.hpp"

namespace sievekit::detail::inline games_layer {

// Whether a finite table can ever prove a period of this game.
inline bool can_prove_period(const RuleData& rule) { return !rule.named && !rule.unequal_parts; }

// The period that the table proves, if any. Moves above `most_take` are taken to be out of play.
std::optional<Period> prove_period(const RuleData& rule, const ValueTable& table, u64 most_take);

}  // namespace sievekit::detail::inline games_layer
