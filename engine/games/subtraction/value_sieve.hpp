// A subtraction game's table as a sieve, one value at a time.
//
// The heaps of value v are found as primes are. Walk up the heaps that have no value yet: one that is not
// crossed off gets v, and crosses off every heap a move above it. For the value 0 this is the sieve in
// Eppstein's "Faster evaluation of subtraction games" (2018).
//
// The heaps are cut into tiles, and the work
// for value v on a tile needs only that for v - 1 on the same tile and for v on the tile before. So the values
// are the rows of a wavefront, and the tiles its columns. Where the values are fewer than the workers, several
// tasks share the crossing off of a tile.
#pragma once

#include "base/range.hpp"
#include "games/value_table.hpp"
#include "parallel/job.hpp"

namespace sievekit::detail::inline games_layer {

// What is known of a game before it is sieved.
struct SieveRequest {
  Range heaps;        // those to be solved
  u64 moves;          // how many are in play
  u64 largest;        // of those moves
  u64 values;         // how many to expect
  u64 rows = values;  // how many to sieve
};

struct ValueSievePlan : Stage {
  size_t span_words = 0;  // the heaps that are walked at a time, over 64
  size_t part_words = 0;  // a whole number of spans
  double cycles_per_heap = 0;

  [[nodiscard]] u64 parts() const { return phases[0].wavefront.parts; }
  [[nodiscard]] size_t tile_words() const { return parts() * part_words; }
};

Footprint value_sieve_footprint(u64 last, u64 moves);

struct ValueSieveSizes {
  size_t span_words;
  u64 spans_in_part;
  u64 parts;  // of a tile
  u64 max_workers;
};

ValueSievePlan lay_out_value_sieve(const SieveRequest& request, const ValueSieveSizes& sizes);

// With the best sizes.
ValueSievePlan plan_value_sieve(const SieveRequest& request, const Tuning& tuning, unsigned max_workers);

// How many values a game has shows only as they are sieved, so the rows are planned a batch at a time.
using ValueSievePlanner = FunctionRef<ValueSievePlan(const SieveRequest& request)>;

// Fills the table's part of the request. Its earlier values are below `known_values`. Returns a bound on all.
u64 sieve_values(Job& job, SieveRequest request, std::span<const u32> moves, ValueSievePlanner planner,
                 u64 known_values, ValueTable& table);

// Calls `visit` with a bitmap of the heaps of value 0. No other value is worked out.
void sieve_cold_heaps(Job& job, std::span<const u32> moves, u64 last, ValueSievePlanner planner,
                      FunctionRef<void(std::span<const u64> bits)> visit);

}  // namespace sievekit::detail::inline games_layer
