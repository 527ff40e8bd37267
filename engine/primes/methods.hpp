// The registry for questions about primes. A method prices a question and plans it. An algorithm, which a user
// can name, is a list of methods, and the cheapest of those gets the question.
#pragma once

#include "primes/formula/formula.hpp"
#include "sieve/sieve.hpp"

namespace sievekit::detail::inline primes_layer {

struct TotalQuestion {
  Total total;
  Range range;                       // in the job's frame
  const Pattern* pattern = nullptr;  // null for every prime
};

// By the cheapest method of the job's algorithm.
Work<WideSum> plan_total(Job& job, const TotalQuestion& question);

// In nanoseconds on one thread, by a method that visits no primes. kNoOffer if the algorithm has none.
double price_without_sieve(const Options& options, Total total, u64 x);

// Whether the totals up to so many points of the range are sooner found one by one than from one pass over it.
bool is_cheaper_point_by_point(Job& job, const TotalQuestion& question, u64 points);

// The same for the totals of every class of a modulus, by plan_totals_by_formula.
bool takes_formula_for_classes(Job& job, const TotalQuestion& question, u64 modulus, u64 points);

// The sieve of an algorithm. Rejects an unknown name, and an algorithm that cannot visit the primes.
const Variant& variant_named(std::string_view name);

// For the short walk that follows a count: the same options, with an algorithm that can visit the primes.
Options for_walking(Options options);

}  // namespace sievekit::detail::inline primes_layer
