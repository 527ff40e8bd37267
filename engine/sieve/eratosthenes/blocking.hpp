// What the planner decides for one stage of the blocked sieve. docs/architecture.md defines the terms.
#pragma once

#include <algorithm>
#include <optional>

#include "kernels/types.hpp"

namespace sievekit::detail::inline sieve_layer {

// Each sieving prime belongs to the first tier whose limit it does not pass. The limits ascend.
struct Tiers {
  u64 presieve;  // laid down from pre-sieve buffers
  u64 tile;      // crossed off in each L1 tile
  u64 block;     // ... in each L2 block
  u64 l3;        // ... in each L3 block
  u64 sieving;   // ... through buckets. If this is below the square root, the survivors are tested.

  // Whether the first multiples of the L2 tier are found afresh for each block, as those of the L3 tier are for
  // each plane. Keeping them takes over a megabyte in each worker. It is up to a twentieth faster on Zen 3, and
  // up to an eighth slower on Ice Lake, whose L3 is slow.
  bool keeps_little = false;
};

struct Blocking {
  u32 wheel_primes = 0;  // the first so many primes are in the wheel, unless they divide the modulus
  u32 wheel = 1;         // their product, times more of them if each plane is to lie in one class
  u64 planes = 1;        // over all the shapes of a pattern
  Tiers tiers{};
  u64 segment_rows = 0;
  u64 planes_per_task = 1;

  // With windows, each round sieves one window whole and keeps it, and its segments are read from there.
  u64 window_rows = 0;    // whole segments; 0 if each segment is sieved by the task that reads it
  u64 task_rows = 0;      // the rows of a plane that one task sieves: from part of an L3 block up to four
  u64 bucket_passes = 0;  // how often the buckets are filled and emptied
  u64 bucket_sets = 1;    // with two, one is filled while the other is emptied

  [[nodiscard]] bool has_windows() const { return window_rows != 0; }
  [[nodiscard]] u64 window_bytes() const { return window_rows * planes / 8; }
};

// What a phase does to a window before its segments are read. Its filling tasks come first, because they are
// the longest.
//
//   one set of buckets   sieve and fill 0; empty 0; fill 1; empty 1; ...
//   two sets             sieve; fill 1 and empty 0; fill 2 and empty 1; ...
//
// With two sets, the pass after a window's last is pass 0 of the next window. Only the first window has its
// pass 0 filled beside its own sieving.
struct WindowPhase {
  std::optional<u64> fill;
  std::optional<u64> empty;

  static u64 count(const Blocking& blocking) {
    return blocking.bucket_sets == 2 ? blocking.bucket_passes + 1
                                     : std::max<u64>(2 * blocking.bucket_passes, 1);
  }

  static WindowPhase of(const Blocking& blocking, u64 phase) {
    if (blocking.bucket_passes == 0) return {};
    if (blocking.bucket_sets == 2) return {phase, phase == 0 ? std::nullopt : std::optional(phase - 1)};
    return phase % 2 == 0 ? WindowPhase{phase / 2, std::nullopt} : WindowPhase{std::nullopt, phase / 2};
  }
};

}  // namespace sievekit::detail::inline sieve_layer
