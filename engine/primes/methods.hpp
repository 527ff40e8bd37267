// The registry for questions about primes: the sieves, the formula, and `auto`, which takes the cheaper.
#pragma once

#include "primes/formula/formula.hpp"
#include "sieve/sieve.hpp"

namespace sievekit::detail {

struct PrimeMethod {
  const char* name;
  const char* summary;
  bool threaded;
  const Variant* sieve;  // null if it cannot visit the primes
  bool has_formula;      // for the count and the sum of all the primes in a range
};

std::span<const PrimeMethod> prime_methods();

// These reject an unknown name. The second also rejects a method that has no sieve.
const PrimeMethod& prime_method_named(std::string_view name);
const Variant& variant_named(std::string_view name);

// Whether the job's method finds this total by the formula: because it has no sieve, or because the formula is
// cheaper. It would be worked out for so many `points` in the range.
bool takes_formula(const Job& job, Total total, Range range, const Pattern* pattern, u64 points = 1);

}  // namespace sievekit::detail
