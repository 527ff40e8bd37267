// The count of every residue class.
#pragma once

#include "base/array.hpp"
#include "parallel/planned.hpp"
#include "primes/classes.hpp"
#include "sievekit/patterns.hpp"

namespace sievekit::detail::inline primes_layer {

// The summary: a count for each class. As words, it is a residue and a count for each class that has matches.
class ClassCounts {
 public:
  explicit ClassCounts(const Classes& classes) : classes_(classes), counts_(classes.count()) {}

  static u64 bytes(const Classes& classes) { return saturating_mul(classes.count(), sizeof(u64)); }

  std::span<u64> by_index() { return counts_; }

  void merge(const ClassCounts& other);
  void merge(std::span<const u64> words);

  // Visits the classes that have matches, in the order of their residues.
  void for_each(FunctionRef<void(u64 residue, u64 count)> visit) const;

 private:
  Classes classes_;
  Array<u64> counts_;
};

struct ClassCountsQuestion {
  const Pattern& pattern;
  Range range;  // in the job's frame
  u64 modulus;
};

// By the formula, if the algorithm allows it and it is cheaper.
Work<ClassCounts> plan_class_counts(Job& job, const ClassCountsQuestion& question);

// From one pass of the sieve.
Work<ClassCounts> plan_class_counts_by_sieve(Job& job, const ClassCountsQuestion& question);

}  // namespace sievekit::detail::inline primes_layer
