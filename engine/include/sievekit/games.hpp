// The classic impartial games, solved exactly for all 64-bit heaps.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sievekit/checked.hpp"
#include "sievekit/error.hpp"

namespace sievekit {

/// Whether the player who makes the last move wins (normal) or loses (misere).
enum class Play { normal, misere };

struct Outcome {
  bool first_wins;
  /// The heaps after a winning move: the least such list, compared number by number, with an emptied heap as 0
  /// and a split heap as its two parts, smaller first. Empty if there is no winning move to make.
  std::vector<std::uint64_t> after;

  bool operator==(const Outcome&) const = default;
};

/// One heap; a move takes 1 to `most`, which is at least 1.
SIEVEKIT_API Outcome solve_bash(checked::Whole heap, checked::Whole most, Play play = Play::normal);

/// Two heaps; a move takes any amount from one, or the same from both.
SIEVEKIT_API Outcome solve_wythoff(checked::Whole a, checked::Whole b, Play play = Play::normal);

/// A move takes any amount from one heap.
SIEVEKIT_API Outcome solve_nim(std::span<const std::uint64_t> heaps, Play play = Play::normal);

/// Receives the heaps after a winning move, in the form of Outcome::after.
using MoveVisitor = std::function<void(std::span<const std::uint64_t> after)>;

/// These visit every winning move, the least list first. Bash's game never has more than one.
SIEVEKIT_API void for_each_wythoff_move(checked::Whole a, checked::Whole b, const MoveVisitor& visit,
                                        Play play = Play::normal);
SIEVEKIT_API void for_each_nim_move(std::span<const std::uint64_t> heaps, const MoveVisitor& visit,
                                    Play play = Play::normal);

}  // namespace sievekit
