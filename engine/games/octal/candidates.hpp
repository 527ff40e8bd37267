// Runs ahead through a game with splits, giving each heap its common candidate (see sparse_space.hpp).
// While no rare heap turns up, the splits with a rare part are a fixed set of moves, as in a subtraction game.
#pragma once

#include "games/octal/sparse_space.hpp"

namespace sievekit::detail::inline games_layer {

// Fills `heaps`, which lie beyond the last rare heap by more than any move takes. Returns the first heap that
// it has not filled: it stops at one whose candidate is the bound.
u64 write_candidates(Job& job, const RuleData& rule, const SparseSpace& space, u16* table, Range heaps,
                     unsigned max_workers);

}  // namespace sievekit::detail::inline games_layer
