// The cost model, by which the planner makes every choice: what a way to sieve a stage takes in time and
// memory.
#pragma once

#include "sieve/eratosthenes/blocking.hpp"
#include "sieve/eratosthenes/planes.hpp"
#include "sieve/sieve.hpp"

namespace sievekit::detail::inline sieve_layer {

// One way to sieve one stage.
struct Candidate {
  const Query* query;
  std::span<const Progression> shapes;  // that are sieved: the pattern's, or the one of all primes
  bool filtered;
  Range terms;
  u64 root;  // of the largest member
  double result_density;
  bool mixed_cores;
  bool counts_classes = false;  // as planes
  Blocking blocking{};
  std::array<u64, kMaxPlaneShapes> planes_by_shape{1, 1};
  unsigned workers = 1;
  double nanoseconds = 0;  // on one worker

  [[nodiscard]] u128 largest() const { return shapes[0].largest_member(shapes[0].number(terms.last)); }
  [[nodiscard]] u64 rows() const { return rows_of(terms, blocking.wheel).size(); }
  [[nodiscard]] bool is_thinned() const {
    return shapes[0].is_plain() && blocking.wheel == 30 && blocking.planes < 8;
  }
  [[nodiscard]] bool counts_planes() const { return counts_classes || (query->only_counts() && !filtered); }
  // Only the members of forms differ much in this.
  [[nodiscard]] u64 root_of(size_t member) const {
    return shapes[0].forms.empty() ? root : shapes[0].root_of(member, shapes[0].number(terms.last));
  }
};

// In nanoseconds.
struct Cost {
  double serial;
  double parallel;  // over all workers
};

// How many times the length of one task it takes the workers to do so many equal ones.
double task_times(const Candidate& candidate, u64 tasks);

// What it costs to start on a plane, as the rows that could be sieved in that time.
double task_overhead_rows(const Candidate& candidate);

// Whether the L2 tier's arrays outgrow the caches, so that its multiples are sooner found afresh than kept.
bool is_keeping_slower(const Candidate& candidate, const Tuning& tuning);

// What the query says that its reader will take.
double reading_cost(const Candidate& candidate);

Cost cost_of(const Candidate& candidate, const Tuning& tuning);
Footprint footprint_of(const Candidate& candidate, const Tuning& tuning);

}  // namespace sievekit::detail::inline sieve_layer
