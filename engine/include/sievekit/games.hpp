// The classic impartial games, solved exactly for all 64-bit heaps.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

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
SIEVEKIT_API Outcome solve_bash(std::uint64_t heap, std::uint64_t most, Play play = Play::normal);

/// Two heaps; a move takes any amount from one, or the same from both.
SIEVEKIT_API Outcome solve_wythoff(std::uint64_t a, std::uint64_t b);

/// A move takes any amount from one heap.
SIEVEKIT_API Outcome solve_nim(std::span<const std::uint64_t> heaps, Play play = Play::normal);

}  // namespace sievekit
