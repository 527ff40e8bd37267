// What the planner decides for one stage of the blocked sieve. docs/architecture.md draws the terms.
#pragma once

#include "kernels/types.hpp"

namespace sievekit::detail {

// Each sieving prime belongs to the first tier whose limit it does not pass. The limits ascend.
struct Tiers {
  u64 presieve;  // laid down from pre-sieve buffers
  u64 tile;      // crossed off in each L1 tile
  u64 block;     // ... in each L2 block
  u64 l3;        // ... in each L3 block
  u64 sieving;   // ... through buckets. If this is below the square root, the survivors are tested.
};

struct Blocking {
  u32 wheel_primes = 0;  // the first so many primes are in the wheel, unless they divide the modulus
  u32 wheel = 1;
  u64 planes = 1;  // over all the shapes of a pattern
  Tiers tiers{};
  u64 segment_rows = 0;
  u64 planes_per_task = 1;

  // With windows, each round sieves one window whole and keeps it, and its segments are read from there.
  u64 window_rows = 0;    // whole segments; 0 if each segment is sieved by the task that reads it
  u64 task_rows = 0;      // the rows of a plane that one task sieves: from part of an L3 block up to four
  u64 bucket_passes = 0;  // how often the buckets are filled and emptied
};

}  // namespace sievekit::detail
